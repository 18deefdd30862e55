"""Stored evaluation runs. A run quotes its sources, so it is erased with any of them."""

from pydantic import TypeAdapter

from codeloupe.errors import NotFoundError
from codeloupe.evaluation.model import Case, Run, Summary
from codeloupe.storage.database import Database
from codeloupe.storage.evaluations import RunRow, RunTable

_SUMMARY = TypeAdapter(Summary)
_CASES = TypeAdapter(tuple[Case, ...])


class History:
    def __init__(self, database: Database) -> None:
        self._table = RunTable(database)

    def add(self, run: Run) -> None:
        row = RunRow(_SUMMARY.dump_json(run).decode(), _CASES.dump_json(run.cases).decode())
        self._table.insert(run.id, row, run.sources)

    def all(self, source: str | None = None) -> list[Summary]:
        """The newest first."""
        summaries = map(_SUMMARY.validate_json, self._table.summaries())
        return [summary for summary in summaries if source is None or source in summary.sources]

    def get(self, run_id: str) -> Run:
        if (row := self._table.get(run_id)) is None:
            raise NotFoundError(f"There is no run {run_id!r}. It was deleted, or its source was.")
        summary = _SUMMARY.validate_json(row.summary)
        return Run(**vars(summary), cases=_CASES.validate_json(row.cases))

    def delete(self, run_id: str) -> None:
        self._table.delete(run_id)
