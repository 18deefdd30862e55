"""Copies of the catalog, taken before a migration."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from codeloupe.storage.home import flush


def save(catalog: Path, format_number: int) -> None:
    folder = _folder(catalog)
    folder.mkdir(exist_ok=True)
    copy = folder / f"catalog-format-{format_number}.sqlite"
    copy.unlink(missing_ok=True)
    with closing(sqlite3.connect(catalog)) as old, closing(sqlite3.connect(copy)) as new:
        old.backup(new)
    flush(folder)


def holding(catalog: Path, source: str) -> list[Path]:
    """The backups that may quote a source."""
    return [copy for copy in sorted(_folder(catalog).glob("*.sqlite")) if _may_list(copy, source)]


def _folder(catalog: Path) -> Path:
    return catalog.with_name("backups")


def _may_list(copy: Path, source: str) -> bool:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(copy)) as connection:
        query = "SELECT 1 FROM sources WHERE name = ?"
        return connection.execute(query, (source,)).fetchone() is not None
    return True
