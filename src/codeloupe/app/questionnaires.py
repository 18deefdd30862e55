"""A buyer's questionnaire: its columns, drafts and approved answers, and the filled file."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from codeloupe.app.application import Application
from codeloupe.app.options import option
from codeloupe.errors import NotFoundError
from codeloupe.ingestion.samples import QUESTIONNAIRE
from codeloupe.jobs import POLL_SECONDS
from codeloupe.questionnaires.model import Columns, Drafting, Item, Questionnaire, Role
from codeloupe.storage.catalog import Scope

SAMPLE_LIBRARY = ("case-studies", "parcel-service")


class Questionnaires:
    def __init__(self, app: Application) -> None:
        self._service = app.questionnaires

    def names(self) -> list[str]:
        """The newest first."""
        return self._service.names()

    def add(self, file: str | os.PathLike[str], data: bytes | None = None) -> Questionnaire:
        """Keep a copy of an Excel or Word file, and find its questions.

        With `data`, `file` is only its name. The same file is not added twice.
        """
        try:
            content = Path(file).expanduser().read_bytes() if data is None else data
        except OSError as error:
            raise NotFoundError(f"Cannot read the file {str(file)!r}: {error.strerror}.") from error
        return self._service.add(os.fspath(file), content)

    def add_sample(self) -> Questionnaire:
        """The fictional one, which the samples' case studies and code can answer."""
        return self.add(QUESTIONNAIRE)

    def get(self, name: str) -> Questionnaire:
        """Its tables, and each question with its draft and its approved or earlier answer."""
        return self._service.get(name)

    def set_columns(
        self,
        name: str,
        table: str,
        *,
        header_row: int | None = None,
        question: str | None = None,
        answers: Mapping[str, str] | None = None,
    ) -> Questionnaire:
        """Correct how a table is read. What is left out stays as it is.

        `answers` gives each answer column's letter a role: "text", "choice", "tick" or
        "reference". With no answer column, the table is left out.
        """
        now = self.get(name).table(table).columns
        roles = now.answers if answers is None else answers
        columns = Columns(
            now.header_row if header_row is None else header_row,
            (question or now.question).upper(),
            {column.upper(): option(Role, role, "role") for column, role in roles.items()},
        )
        return self._service.set_columns(name, table, columns)

    def draft(
        self,
        name: str,
        sources: Scope | None = None,
        again: Sequence[str] = (),
        progress: Callable[[Drafting], object] = lambda _: None,
    ) -> Questionnaire:
        """Draft the answers from `sources`, by default those of last time. It approves nothing.

        `again` names the only questions to draft, whatever they have already.
        """
        job = self._service.start_drafting(name, sources, again)
        try:
            while not job.wait(POLL_SECONDS):
                progress(job.progress)
        except KeyboardInterrupt:
            job.cancel()
            raise
        if job.error:
            raise job.error
        return self.get(name)

    def start_drafting(
        self, name: str, sources: Scope | None = None, again: Sequence[str] = ()
    ) -> Drafting:
        """Do as `draft` does, in the background."""
        return self._service.start_drafting(name, sources, again).progress

    def drafting(self, name: str) -> Drafting | None:
        """The progress or outcome of the last drafting, if there was one."""
        return self._service.drafting(name)

    def stop_drafting(self, name: str) -> None:
        """Stop it. The drafts so far are kept."""
        self._service.stop_drafting(name)

    def approve(
        self,
        name: str,
        question: str,
        text: str | None = None,
        *,
        choice: str | None = None,
        cells: Mapping[str, str] | None = None,
    ) -> Item:
        """Approve the answer to one question, given by its number or id, as proposed or edited.

        `choice` is the Yes, No or other verdict. `cells` gives any answer column by its letter.
        """
        return self._service.approve(name, question, text, choice, cells or {})

    def withdraw(self, name: str, question: str) -> Item:
        """Erase an approved answer."""
        return self._service.withdraw(name, question)

    def filled(self, name: str) -> bytes:
        """The buyer's file with the approved answers in it, less those that need another look."""
        return self._service.filled(name)

    def delete(self, name: str) -> None:
        """Erase a questionnaire and its answers, which are then no longer offered."""
        self._service.delete(name)
