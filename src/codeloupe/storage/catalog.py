"""The sources, and the pointers to what each has published."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from codeloupe.errors import NotFoundError
from codeloupe.storage import backups
from codeloupe.storage.database import Database

Scope = str | Sequence[str]
"""Source names, or "all", "sample" or "upload" (everything that the user added)."""


class SourceKind(StrEnum):
    FOLDER = "folder"
    FILE = "file"
    GIT = "git"
    UPLOAD = "upload"
    SAMPLE = "sample"


@dataclass(frozen=True)
class SourceRecord:
    name: str
    kind: SourceKind
    origin: str
    included: frozenset[str] = frozenset()
    """Paths that the user wants indexed although a filter leaves them out."""
    generation: str | None = None
    vectors: str | None = None
    vectors_for: str | None = None
    """The generation that `vectors` is complete for. Older vectors serve what is unchanged."""
    graph: str | None = None
    graph_for: str | None = None
    revision: str = ""
    files: int = 0
    passages: int = 0
    symbols: int = 0
    indexed_at: datetime | None = None


class Catalog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[SourceRecord]:
        return list(map(_record, self._database.rows("SELECT * FROM sources ORDER BY 1")))

    def find(self, name: str) -> SourceRecord | None:
        return next((record for record in self.all() if record.name == name), None)

    def get(self, name: str) -> SourceRecord:
        return self.in_scope([name])[0]

    def in_scope(self, scope: Scope) -> list[SourceRecord]:
        records = {record.name: record for record in self.all()}
        if scope is None or scope == "all":
            return list(records.values())
        if scope in ("sample", "upload"):
            wanted = scope == "sample"
            return [
                r
                for r in records.values()
                if (r.kind is SourceKind.SAMPLE) == wanted or r.name == scope
            ]
        names = dict.fromkeys([scope] if isinstance(scope, str) else scope)
        for name in names:
            if name not in records:
                known = (
                    f"The sources are: {', '.join(records)}." if records else "Ingest one first."
                )
                raise NotFoundError(f"There is no source named {name!r}. {known}")
        return [records[name] for name in names]

    def register(self, record: SourceRecord) -> None:
        """List a source that has nothing indexed yet, unless it is listed already."""
        self._write(
            "INSERT OR IGNORE INTO sources (name, kind, origin) VALUES (?, ?, ?)",
            (record.name, record.kind, record.origin),
        )

    def publish(self, record: SourceRecord) -> None:
        """The atomic swap: after this one write, readers open `record.generation`."""
        values = {
            "name": record.name,
            "kind": record.kind,
            "origin": record.origin,
            "included": json.dumps(sorted(record.included)),
            "generation": record.generation,
            "revision": record.revision,
            "files": record.files,
            "passages": record.passages,
            "symbols": record.symbols,
            "indexed_at": datetime.now(UTC).isoformat(),
        }
        columns, slots = ", ".join(values), ", ".join("?" * len(values))
        updates = ", ".join(f"{column} = excluded.{column}" for column in values)
        self._write(
            f"INSERT INTO sources ({columns}) VALUES ({slots}) "
            f"ON CONFLICT (name) DO UPDATE SET {updates}",
            values.values(),
        )

    def attach_vectors(self, name: str, vectors: str, generation: str) -> None:
        self._write(
            "UPDATE sources SET vectors = ?, vectors_for = ? WHERE name = ?",
            (vectors, generation, name),
        )

    def attach_graph(self, name: str, graph: str, generation: str) -> None:
        self._write(
            "UPDATE sources SET graph = ?, graph_for = ? WHERE name = ?", (graph, generation, name)
        )

    def backups_of(self, name: str) -> list[Path]:
        return backups.holding(self._database.file, name)

    def delete(self, name: str) -> None:
        """Forget a source, and every stored answer and backup that quotes it."""
        for backup in self.backups_of(name):
            backup.unlink()
        with self._database.transaction() as connection:
            connection.execute(
                "DELETE FROM turns WHERE id IN (SELECT turn FROM quoted_sources WHERE source = ?)",
                (name,),
            )
            connection.execute("DELETE FROM sources WHERE name = ?", (name,))

    def _write(self, statement: str, values: Iterable[object]) -> None:
        with self._database.transaction() as connection:
            connection.execute(statement, tuple(values))


def _record(row: sqlite3.Row) -> SourceRecord:
    decoded = {
        "kind": SourceKind(row["kind"]),
        "included": frozenset(json.loads(row["included"])),
        "indexed_at": row["indexed_at"] and datetime.fromisoformat(row["indexed_at"]),
    }
    return SourceRecord(**{**row, **decoded})
