import sqlite3
from contextlib import closing

import pytest

from codeloupe import CodeloupeError, Workbench
from codeloupe.storage import database


def test_a_newer_format_is_refused_by_number(bench, home):
    with closing(sqlite3.connect(home / "catalog.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(CodeloupeError, match="has format 99"):
        Workbench(home)


def test_migrations_run_in_order_and_a_failed_one_changes_nothing(bench, home, monkeypatch):
    released = database.MIGRATIONS
    monkeypatch.setattr(database, "MIGRATIONS", (*released, ("CREATE TABLE added (a)", "nonsense")))
    with pytest.raises(CodeloupeError, match="syntax error"):
        database.Database(home)

    monkeypatch.setattr(database, "MIGRATIONS", (*released, ("CREATE TABLE added (a)",)))
    with database.Database(home).transaction() as connection:
        assert connection.execute("PRAGMA user_version").fetchone()[0] == len(released) + 1


def test_a_home_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(CodeloupeError, match="CODELOUPE_HOME"):
        Workbench(tmp_path / "file" / "home")
