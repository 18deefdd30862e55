"""`catalog.sqlite`: its format, migrations and transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from codeloupe.errors import StorageError
from codeloupe.storage import backups
from codeloupe.storage.home import plain_storage_errors
from codeloupe.storage.tables import (
    answers,
    evaluation,
    format_2,
    maps,
    plans,
    questionnaires,
    sources,
    tracing,
)

# Format N is what the first N entries make. Append only: users' catalogs have run the earlier ones.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        *sources.TABLES,
        *answers.TABLES,
        *maps.TABLES,
        *tracing.TABLES,
        *plans.TABLES,
        *evaluation.TABLES,
    ),
    (*format_2.STATEMENTS, *questionnaires.TABLES),
)


class Database:
    """Each transaction has its own connection, so threads and processes need no further care."""

    def __init__(self, home: Path) -> None:
        self.file = home / "catalog.sqlite"
        self._reader: sqlite3.Connection | None = None
        self._reading = threading.Lock()
        with plain_storage_errors("CODELOUPE_HOME chooses another home folder."):
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self.transaction() as connection:
            if self._format(connection) < len(MIGRATIONS):
                self._migrate(connection)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with (
            plain_storage_errors(""),
            closing(sqlite3.connect(self.file, timeout=30)) as connection,
        ):
            connection.row_factory = sqlite3.Row
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA secure_delete = ON")
            with connection:
                yield connection

    def rows(self, query: str) -> list[sqlite3.Row]:
        """Read on a connection that stays open, since every search reads the pointers."""
        with plain_storage_errors(""), self._reading:
            self._reader = self._reader or sqlite3.connect(
                self.file, timeout=30, check_same_thread=False
            )
            self._reader.row_factory = sqlite3.Row
            return self._reader.execute(query).fetchall()

    def close(self) -> None:
        with self._reading:
            if self._reader:
                self._reader.close()
            self._reader = None

    def _format(self, connection: sqlite3.Connection) -> int:
        found: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if found > len(MIGRATIONS):
            raise StorageError(
                f"{self.file} has format {found}, but this Codeloupe reads up to format "
                f"{len(MIGRATIONS)}. Upgrade Codeloupe, or set CODELOUPE_HOME to another folder."
            )
        return found

    def _migrate(self, connection: sqlite3.Connection) -> None:
        connection.execute("BEGIN IMMEDIATE")
        found = self._format(connection)  # another process may have won
        if 0 < found < len(MIGRATIONS):
            backups.save(self.file, found)
        for migration in MIGRATIONS[found:]:
            for statement in migration:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
