"""The traceability matrix, its reviews and its exports."""

from collections.abc import Sequence
from enum import StrEnum
from typing import TypeVar

from codeloupe.app.application import Application
from codeloupe.errors import CodeloupeError
from codeloupe.requirements.tracing import choices
from codeloupe.requirements.tracing.backwards import Touched
from codeloupe.requirements.tracing.matrix import Entry, Matrix, Status
from codeloupe.requirements.tracing.reviews import Choice, Finding, Review
from codeloupe.requirements.tracing.runs import RunState

__all__ = [
    "Choice",
    "Entry",
    "Finding",
    "Matrix",
    "MatrixFormat",
    "Review",
    "Reviews",
    "Status",
]

_Option = TypeVar("_Option", bound=StrEnum)


class MatrixFormat(StrEnum):
    EXCEL = "xlsx"
    CSV = "csv"
    MARKDOWN = "md"


class Reviews:
    """Each change takes the matrix that the caller has seen, and returns it with the change made.

    A change is refused if it would overwrite a newer decision, or vouch for newer code.
    """

    def __init__(self, app: Application) -> None:
        self._app = app

    def code_bases(self) -> list[str]:
        """The sources that have code to trace against, the user's own first."""
        return choices.code_bases(self._app.store)

    def documents(self) -> list[str]:
        """The indexed sources, those likeliest to hold the requirements first."""
        return choices.documents(self._app.store, self.code_bases())

    def matrix(self, document: str, source: str) -> Matrix:
        """A document's requirements traced against a code base, with their reviews."""
        return self._app.tracer.matrix(document, source)

    def set_finding(self, matrix: Matrix, requirement_id: str, finding: str | None) -> Matrix:
        """Record "met", "partly met", "not met" or "not for code". None withdraws the finding."""
        entry = matrix.entry(requirement_id)
        chosen = None if finding is None else option(Finding, finding, "finding")
        self._app.tracer.conclude(matrix, entry, chosen, entry.note)
        return self.matrix(matrix.document, matrix.source)

    def set_note(self, matrix: Matrix, requirement_id: str, note: str) -> Matrix:
        """Replace the note on a requirement."""
        entry = matrix.entry(requirement_id)
        self._app.tracer.conclude(matrix, entry, entry.finding, note)
        return self.matrix(matrix.document, matrix.source)

    def decide_link(
        self, matrix: Matrix, requirement_id: str, symbol: str, choice: str | None
    ) -> Matrix:
        """Mark a link as "confirmed" or "rejected". None undoes the decision."""
        chosen = None if choice is None else option(Choice, choice, "decision")
        self._app.tracer.decide(matrix, matrix.entry(requirement_id), symbol, chosen)
        return self.matrix(matrix.document, matrix.source)

    def add_link(self, matrix: Matrix, requirement_id: str, name: str) -> Matrix:
        """Link a symbol, given by its name or id, or a file by its path."""
        self._app.tracer.add_link(matrix, matrix.entry(requirement_id), name)
        return self.matrix(matrix.document, matrix.source)

    def accept_changes(self, matrix: Matrix, requirement_id: str) -> Matrix:
        """Say that a review marked "look again" still holds."""
        self._app.tracer.accept_changes(matrix, matrix.entry(requirement_id))
        return self.matrix(matrix.document, matrix.source)

    def attach_orphan(self, matrix: Matrix, requirement_id: str, orphan: Review) -> Matrix:
        """Give one of `matrix.orphans` to the requirement that replaced its own."""
        self._app.tracer.reattach(matrix, matrix.entry(requirement_id), orphan)
        return self.matrix(matrix.document, matrix.source)

    def discard_orphan(self, matrix: Matrix, orphan: Review) -> Matrix:
        """Delete one of `matrix.orphans`."""
        self._app.tracer.forget(orphan)
        return self.matrix(matrix.document, matrix.source)

    def start_judging(self, document: str, source: str) -> None:
        """Have the model judge, in the background, the rows that it has not judged yet."""
        self._app.tracer.start_judging(document, source)

    def judging(self, document: str, source: str) -> RunState | None:
        """The progress or outcome of the last judging run, if there was one."""
        return self._app.tracer.judging(document, source)

    def stop_judging(self, document: str, source: str) -> None:
        """Stop the run. What it has judged is kept."""
        self._app.tracer.stop_judging(document, source)

    def affected(self, matrix: Matrix, change: str) -> Touched:
        """The requirements linked to a symbol, a file or a unified diff, or to its callers."""
        return self._app.tracer.touched(matrix, change)

    def export(self, matrix: Matrix, format: str, entries: Sequence[Entry] | None = None) -> bytes:
        """The matrix, or some of its entries, as an "xlsx", "csv" or "md" file."""
        from codeloupe.requirements.tracing.exports import as_csv, as_markdown
        from codeloupe.requirements.tracing.workbook import as_excel

        rows = matrix.entries if entries is None else entries
        match option(MatrixFormat, format, "format"):
            case MatrixFormat.EXCEL:
                return as_excel(matrix, rows)
            case MatrixFormat.CSV:
                return as_csv(rows)
            case MatrixFormat.MARKDOWN:
                return as_markdown(matrix, rows).encode(errors="replace")


def option(options: type[_Option], value: str, what: str) -> _Option:
    try:
        return options(value)
    except ValueError:
        listed = ", ".join(f"“{one}”" for one in options)
        raise CodeloupeError(f"There is no {what} “{value}”. Choose one of {listed}.") from None
