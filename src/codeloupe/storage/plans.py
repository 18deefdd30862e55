"""The `plans` table: one row for each plan, with its whole record as JSON."""

import sqlite3
from datetime import UTC, datetime
from typing import NamedTuple

from codeloupe.storage.database import Database


class PlanRow(NamedTuple):
    id: str
    source: str
    title: str
    status: str


class PlanTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def insert(self, plan_id: str, source: str, title: str, record: str) -> None:
        """Add a plan, and note where its source is now."""
        self._execute(
            "INSERT INTO plans (id, source, title, created_at, record, origin) VALUES "
            "(?, ?, ?, ?, ?, coalesce((SELECT origin FROM sources WHERE name = ?), ''))",
            *(plan_id, source, title, datetime.now(UTC).isoformat(), record, source),
        )

    def update(self, plan_id: str, record: str) -> bool:
        """False if there is no such plan."""
        with self._database.transaction() as connection:
            statement = "UPDATE plans SET record = ? WHERE id = ?"
            return connection.execute(statement, (record, plan_id)).rowcount > 0

    def record(self, plan_id: str) -> str | None:
        rows = self._execute("SELECT record FROM plans WHERE id = ?", plan_id)
        return str(rows[0][0]) if rows else None

    def origin(self, plan_id: str) -> str | None:
        rows = self._execute("SELECT origin FROM plans WHERE id = ?", plan_id)
        return str(rows[0][0]) if rows else None

    def set_origin(self, plan_id: str, origin: str) -> None:
        self._execute("UPDATE plans SET origin = ? WHERE id = ?", origin, plan_id)

    def has(self, plan_id: str) -> bool:
        return bool(self._execute("SELECT 1 FROM plans WHERE id = ?", plan_id))

    def all(self) -> list[PlanRow]:
        """The newest first."""
        rows = self._execute(
            "SELECT id, source, title, json_extract(record, '$.plan.status') FROM plans "
            "ORDER BY created_at DESC"
        )
        return [PlanRow(*row) for row in rows]

    def delete(self, plan_id: str) -> None:
        self._execute("DELETE FROM plans WHERE id = ?", plan_id)

    def _execute(self, statement: str, *values: str) -> list[sqlite3.Row]:
        with self._database.transaction() as connection:
            return connection.execute(statement, values).fetchall()
