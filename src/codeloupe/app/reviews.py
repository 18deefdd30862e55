"""The traceability matrix, its reviews and its exports."""

from collections.abc import Sequence

from codeloupe.app.application import Application
from codeloupe.app.export_formats import MatrixFormat
from codeloupe.app.options import option
from codeloupe.requirements.reviews import sources
from codeloupe.requirements.reviews.affected import affected_by
from codeloupe.requirements.reviews.exports.csv_file import as_csv
from codeloupe.requirements.reviews.exports.markdown import as_markdown
from codeloupe.requirements.reviews.model import (
    Affected,
    Choice,
    Entry,
    Finding,
    Matrix,
    Review,
    Status,
)
from codeloupe.requirements.tracing.model import JudgingState

__all__ = [
    "Affected",
    "Choice",
    "Entry",
    "Finding",
    "Matrix",
    "Review",
    "Reviews",
    "Status",
]


class Reviews:
    """A single change takes the matrix that the caller has seen, and returns it with that change.

    It is refused if it would overwrite a newer decision, or approve code that is newer.
    """

    def __init__(self, app: Application) -> None:
        self._app = app

    def code_bases(self) -> list[str]:
        """The sources that have code to trace against, the user's own first."""
        return sources.code_bases(self._app.store)

    def documents(self) -> list[str]:
        """The indexed sources, those likeliest to hold the requirements first."""
        return sources.documents(self._app.store, self.code_bases())

    def matrix(self, document: str, source: str) -> Matrix:
        """A document's requirements traced against a code base, with their reviews."""
        return self._app.review_service.matrix(document, source)

    def review(
        self,
        document: str,
        source: str,
        requirement_id: str,
        *,
        finding: str | None = None,
        note: str | None = None,
        confirm: Sequence[str] = (),
        reject: Sequence[str] = (),
        link: Sequence[str] = (),
        accept_changes: bool = False,
    ) -> Entry:
        """Make several changes to one requirement as it stands now. An empty finding withdraws it.

        `confirm` and `reject` take the symbol ids of its links, and `link` names or paths.
        """
        service, matrix = self._app.review_service, self.matrix(document, source)
        entry = matrix.entry(requirement_id)
        # Every argument is checked before anything is saved.
        chosen = option(Finding, finding, "finding") if finding else None
        for symbol in (*confirm, *reject):
            service.check_link(entry, symbol)
        added = [service.symbol_named(source, name) for name in link]

        for symbol in added:
            matrix = self.add_link(matrix, requirement_id, symbol)
        for choice, symbols in ((Choice.CONFIRMED, confirm), (Choice.REJECTED, reject)):
            for symbol in symbols:
                matrix = self.decide_link(matrix, requirement_id, symbol, choice)
        if accept_changes:
            matrix = self.accept_changes(matrix, requirement_id)
        if finding is not None:  # after the links, since a finding records the code that it is on
            matrix = self.set_finding(matrix, requirement_id, chosen)
        if note is not None:
            matrix = self.set_note(matrix, requirement_id, note)
        return matrix.entry(requirement_id)

    def set_finding(self, matrix: Matrix, requirement_id: str, finding: str | None) -> Matrix:
        """Record "met", "partly met", "not met" or "not for code". None withdraws the finding."""
        chosen = None if finding is None else option(Finding, finding, "finding")
        return self._app.review_service.set_finding(matrix, matrix.entry(requirement_id), chosen)

    def set_note(self, matrix: Matrix, requirement_id: str, note: str) -> Matrix:
        """Replace the note on a requirement."""
        return self._app.review_service.set_note(matrix, matrix.entry(requirement_id), note)

    def decide_link(
        self, matrix: Matrix, requirement_id: str, symbol: str, choice: str | None
    ) -> Matrix:
        """Mark the link to a symbol id as "confirmed" or "rejected". None undoes the decision."""
        chosen = None if choice is None else option(Choice, choice, "decision")
        entry = matrix.entry(requirement_id)
        return self._app.review_service.decide_link(matrix, entry, symbol, chosen)

    def add_link(self, matrix: Matrix, requirement_id: str, name: str) -> Matrix:
        """Link a symbol, given by its name or id, or a file by its path."""
        return self._app.review_service.add_link(matrix, matrix.entry(requirement_id), name)

    def accept_changes(self, matrix: Matrix, requirement_id: str) -> Matrix:
        """Say that a review marked "look again" still holds."""
        return self._app.review_service.accept_changes(matrix, matrix.entry(requirement_id))

    def attach_orphan(self, matrix: Matrix, requirement_id: str, orphan: Review) -> Matrix:
        """Give one of `matrix.orphans` to the requirement that replaced its own."""
        return self._app.review_service.attach_orphan(matrix, matrix.entry(requirement_id), orphan)

    def discard_orphan(self, matrix: Matrix, orphan: Review) -> Matrix:
        """Delete one of `matrix.orphans`."""
        return self._app.review_service.discard_orphan(matrix, orphan)

    def start_judging(self, document: str, source: str, *, wait: bool = False) -> JudgingState:
        """Have the model judge the rows that it has not judged yet, in the background."""
        return self._app.tracer.start_judging(document, source, wait)

    def judging(self, document: str, source: str) -> JudgingState | None:
        """The progress or outcome of the last judging run, if there was one."""
        return self._app.tracer.judging(document, source)

    def stop_judging(self, document: str, source: str) -> None:
        """Stop the run. What it has judged is kept."""
        self._app.tracer.stop_judging(document, source)

    def affected(self, matrix: Matrix, change: str) -> Affected:
        """The requirements linked to a symbol, a file or a unified diff, or to its callers."""
        return affected_by(matrix, self._app.graphs.of(matrix.source), change)

    def export(self, matrix: Matrix, format: str, entries: Sequence[Entry] | None = None) -> bytes:
        """The matrix, or some of its entries, as a file in a `MatrixFormat`, such as "csv"."""
        rows = matrix.entries if entries is None else entries
        match option(MatrixFormat, format, "format"):
            case MatrixFormat.EXCEL:
                from codeloupe.requirements.reviews.exports.excel import as_excel  # slow to import

                return as_excel(matrix, rows)
            case MatrixFormat.CSV:
                return as_csv(rows)
            case MatrixFormat.MARKDOWN:
                return as_markdown(matrix, rows).encode(errors="replace")
