"""Stored runs. A run quotes its sources, so it is erased with any of them."""

import sqlite3

from pydantic import TypeAdapter

from codeloupe.errors import NotFoundError
from codeloupe.evaluation.model import Case, Run, Summary
from codeloupe.storage.database import Database

_SUMMARY = TypeAdapter(Summary)
_CASES = TypeAdapter(tuple[Case, ...])


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, run: Run) -> None:
        row = (run.id, _SUMMARY.dump_json(run).decode(), _CASES.dump_json(run.cases).decode())
        with self._database.transaction() as connection:
            connection.execute("INSERT INTO evaluation_runs VALUES (?, ?, ?)", row)
            try:
                connection.executemany(
                    "INSERT INTO evaluated_sources VALUES (?, ?)",
                    [(run.id, source) for source in run.sources],
                )
            except sqlite3.IntegrityError:
                raise NotFoundError(
                    "A source was removed during the run, so it is not kept. Run it again."
                ) from None

    def all(self, source: str | None = None) -> list[Summary]:
        """The newest first."""
        rows = self._database.rows("SELECT summary FROM evaluation_runs ORDER BY rowid DESC")
        summaries = (_SUMMARY.validate_json(summary) for (summary,) in rows)
        return [summary for summary in summaries if source is None or source in summary.sources]

    def get(self, run_id: str) -> Run:
        query = "SELECT summary, cases FROM evaluation_runs WHERE id = ?"
        with self._database.transaction() as connection:
            row = connection.execute(query, [run_id]).fetchone()
        if row is None:
            raise NotFoundError(f"There is no run {run_id!r}. It was deleted, or its source was.")
        return Run(**vars(_SUMMARY.validate_json(row[0])), cases=_CASES.validate_json(row[1]))

    def delete(self, run_id: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM evaluation_runs WHERE id = ?", [run_id])
