"""The rows of `bid_decisions`: what users decide about a bid, such as an owner or a correction."""

from datetime import UTC, datetime
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from codeloupe.errors import NotFoundError
from codeloupe.storage.database import Database

_Value = TypeVar("_Value")


class BidDecisions(Generic[_Value]):
    """The decisions of one kind. They outlast an update of their source, and are erased with it.

    A value is stored as JSON, so its type may gain fields with defaults but not rename any.
    """

    def __init__(self, database: Database, kind: str, value_type: type[_Value]) -> None:
        self._database = database
        self._kind = kind
        self._json = TypeAdapter(value_type)

    def of(self, source: str) -> dict[str, _Value]:
        """A source's decisions by their keys, oldest first."""
        query = (
            "SELECT key, value FROM bid_decisions WHERE source = ? AND kind = ? ORDER BY decided_at"
        )
        with self._database.transaction() as connection:
            rows = connection.execute(query, (source, self._kind)).fetchall()
        return {key: self._json.validate_json(value) for key, value in rows}

    def everywhere(self) -> list[tuple[str, str, _Value]]:
        """The source, key and value of the decisions about every bid, oldest first."""
        query = "SELECT source, key, value FROM bid_decisions WHERE kind = ? ORDER BY decided_at"
        with self._database.transaction() as connection:
            rows = connection.execute(query, (self._kind,)).fetchall()
        return [(source, key, self._json.validate_json(value)) for source, key, value in rows]

    def save(self, source: str, key: str, value: _Value) -> None:
        text, now = self._json.dump_json(value).decode(), datetime.now(UTC).isoformat()
        with self._database.transaction() as connection:
            written = connection.execute(
                "INSERT OR REPLACE INTO bid_decisions SELECT name, ?, ?, ?, ? "
                "FROM sources WHERE name = ?",
                (self._kind, key, text, now, source),
            )
            if not written.rowcount:
                raise NotFoundError(f"There is no source named {source!r}.")

    def delete(self, source: str, key: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "DELETE FROM bid_decisions WHERE source = ? AND kind = ? AND key = ?",
                (source, self._kind, key),
            )
