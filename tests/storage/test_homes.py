"""Each released format's home folder, as `make_home.py` left it, opens whole."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from codeloupe.storage import database
from tests.requirements.tracing.support import CODE
from tests.storage.make_home import HOMES, LOANS
from tests.support.files import write

FORMATS = range(1, len(database.MIGRATIONS) + 1)


@pytest.fixture(params=FORMATS)
def old_home(request, home):
    shutil.unpack_archive(HOMES / f"format-{request.param}.zip", home)


def row_counts(catalog):
    with closing(sqlite3.connect(catalog)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")
        return {
            name: connection.execute(f"SELECT count(*) FROM {name}").fetchone()[0]
            for (name,) in tables.fetchall()
        }


def test_the_newest_home_has_today_s_tables_and_a_row_in_each(bench, home, tmp_path):
    shutil.unpack_archive(HOMES / f"format-{FORMATS[-1]}.zip", tmp_path / "old")
    schemas = []
    for folder in (home, tmp_path / "old"):
        with closing(sqlite3.connect(folder / "catalog.sqlite")) as connection:
            schemas.append(set(connection.execute("SELECT name, sql FROM sqlite_schema")))
    assert schemas[0] == schemas[1], "A released format changed. Append a migration instead."
    assert all(row_counts(tmp_path / "old/catalog.sqlite").values())


def test_everything_that_was_stored_is_there(old_home, open_bench):
    bench = open_bench()
    app = bench._app

    assert app.settings().max_pages == 77
    assert [(source.name, source.files) for source in bench.sources()] == [("code", 5), ("spec", 2)]
    assert app.uploads.pending("spec") == ["later.txt"]
    assert bench.search("overdue fine", ["code"])[0].path == "library/fines.py"
    assert bench.search("penalty", ["code"])[0].path == "library/fines.py"
    assert app.reader.page_image("spec", "notes.pdf", 1, "hours").startswith(b"\x89PNG")
    assert f"{LOANS}::due_date" in {call.callee for call in bench.calls("code")}

    (answer,) = app.conversations.answers("fines")
    assert "times 25" in answer.text
    assert "late_days * 25" in answer.citations[0].text
    assert sum(spent.requests for spent in app.models.totals()) > 5

    traced = bench.reviews.matrix("spec", "code")
    assert traced.entry("L-1").review.decisions[f"{LOANS}::renew_loan"].choice == "confirmed"
    assert (traced.entry("L-4").finding, traced.entry("L-4").note) == (
        "not met",
        "Ask about printers.",
    )

    assert not any(entry.changes for entry in traced.entries)

    (run,) = app.evaluator.history.all()
    assert len(app.evaluator.history.get(run.id).cases) == 1
    assert app.evaluator.golden_sets.get("mine").questions[0].expected == ("library/fines.py",)

    paused, built = (app.planner.record(listed.id) for listed in app.planner.all())
    assert "+LOAN_DAYS = 28" in built.change.diff
    assert paused.plan.questions == ("For children too?",)
    assert LOANS in bench.approve(paused.plan.id).steps[0].files


def test_the_doctor_names_an_earlier_version_and_not_missing_vectors(home, open_bench):
    shutil.unpack_archive(HOMES / "format-1.zip", home)
    details = {check.check: check.detail for check in open_bench().configuration.health()}
    assert details["source code"] == "An earlier version of Codeloupe indexed it. Ingest it again."


@pytest.mark.parametrize(("days", "status"), [("21", "evidence"), ("28", "look again")])
def test_an_update_before_the_reviews_are_opened_flags_only_what_changed(
    old_home, open_bench, days, status
):
    bench = open_bench(embeddings=False)
    app = bench._app
    loans = "# Reformatted.\n" + CODE[LOANS].replace("    ", "\t").replace("21", days)
    write(app.store.folder("code").uploads, {LOANS: loans})
    for source in ("code", "spec"):
        app.jobs.start_update(source, None, "")
        app.jobs.join()

    traced = bench.reviews.matrix("spec", "code")
    assert (traced.entry("L-1").status, traced.entry("L-4").status) == (status, "not met")


@pytest.mark.parametrize("migrating", [False, True])
def test_removing_a_source_leaves_none_of_its_text_in_any_file(
    old_home, open_bench, home, monkeypatch, migrating
):
    def files_with(*texts):
        files = (file for file in home.rglob("*") if file.is_file())
        return [file.name for file in files if any(text in file.read_bytes() for text in texts)]

    code = (b"late_days", b"LOAN_DAYS", b"renew_loan", b"library/", b"Lending desk")
    if migrating:
        monkeypatch.setattr(database, "MIGRATIONS", (*database.MIGRATIONS, ("SELECT 1",)))
    bench = open_bench(embeddings=False)
    assert "catalog.sqlite" in files_with(*code)
    assert len(bench._app.store.catalog.backups_of("code")) >= migrating

    bench.remove("code")
    assert files_with(*code) == []
    assert bench.search("barcode")[0].source == "spec"

    bench.remove("spec")
    assert files_with(b"barcode", b"printers", b"Opening hours", b"Not ingested") == []
    assert list(home.glob("sources/*")) == list(home.glob("uploads/*")) == []


def test_the_catalog_is_backed_up_whole_before_a_migration(old_home, home, monkeypatch):
    database.Database(home)
    before = row_counts(home / "catalog.sqlite")
    monkeypatch.setattr(database, "MIGRATIONS", (*database.MIGRATIONS, ("DROP TABLE plans",)))
    database.Database(home)

    assert "plans" not in row_counts(home / "catalog.sqlite")
    assert row_counts(home / f"backups/catalog-format-{FORMATS[-1]}.sqlite") == before
