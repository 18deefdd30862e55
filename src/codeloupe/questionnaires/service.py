"""Adding a questionnaire, drafting and approving its answers, and filling in its file."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

from openpyxl.utils.cell import get_column_letter
from pydantic import TypeAdapter

from codeloupe.encoders.embedder import EMBEDDER, Vectors
from codeloupe.encoders.local_model import ModelUnavailableError
from codeloupe.errors import CodeloupeError, LimitError, UnreadableError
from codeloupe.ingestion.ingestor import read_options
from codeloupe.ingestion.scan import size_reason
from codeloupe.ingestion.uploads import safe_path
from codeloupe.jobs import Job, JobRunner, check_cancelled
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.models import Task
from codeloupe.questionnaires import approval
from codeloupe.questionnaires.answers import Answers, StoredDraft
from codeloupe.questionnaires.columns import find_columns
from codeloupe.questionnaires.drafts import quoted_draft, written_draft
from codeloupe.questionnaires.evidence import changes_in, find_evidence
from codeloupe.questionnaires.files.formats import read_grids, with_edits
from codeloupe.questionnaires.files.grid import Grid
from codeloupe.questionnaires.form import Form
from codeloupe.questionnaires.model import (
    Basis,
    Columns,
    Draft,
    Drafting,
    Item,
    Question,
    Questionnaire,
    Role,
    Status,
)
from codeloupe.questionnaires.quotes import quotables
from codeloupe.questionnaires.reuse import Rewordings, wording
from codeloupe.questionnaires.titles import Titles
from codeloupe.storage.catalog import Scope, SourceRecord
from codeloupe.storage.questionnaires import Key, QuestionnaireRow, QuestionnaireTable
from codeloupe.text.wording import valid_text
from codeloupe.tools.resources import Resources
from codeloupe.verification.checker import Checker

_COLUMNS = TypeAdapter(dict[str, Columns])
_FILES_KEPT = 4
_EMBEDDED_TOKENS = 128
_COLUMNS_CHANGED = "The table's answer columns were changed after this was approved."

DraftingJob = Job[Drafting, None]


class QuestionnaireService:
    def __init__(self, resources: Resources, checker: Checker) -> None:
        self._resources, self._checker = resources, checker
        self._table = QuestionnaireTable(resources.store.database)
        self._answers = Answers(resources.store)
        self._jobs = JobRunner[int, Drafting, None]()
        self._grids = functools.lru_cache(_FILES_KEPT)(self._read_grids)
        self._forms = functools.lru_cache(_FILES_KEPT)(self._read_forms)

    def close(self) -> None:
        self._jobs.close()

    def names(self) -> list[str]:
        return self._table.names()

    def add(self, file_name: str, data: bytes) -> Questionnaire:
        path, settings = safe_path(valid_text(file_name)), self._resources.settings()
        if reason := size_reason(path.name, len(data), settings):
            raise LimitError(f"{path.name} is {reason}.")
        grids = read_grids(path.name, data, read_options(settings, ()))
        if not any(grid.texts for grid in grids):
            raise UnreadableError(
                f"{path.name} has no table with text. Only questions in a table can be filled in."
            )
        titles = Titles(self._embed)
        columns = {grid.name: find_columns(grid, titles) for grid in grids}
        names = (path.name if n == 1 else f"{path.stem} ({n}){path.suffix}" for n in count(1))
        return self.get(self._table.add(names, _COLUMNS.dump_json(columns).decode(), data))

    def get(self, name: str) -> Questionnaire:
        row = self._row(name)
        forms = self._forms(row)
        items = self._items(row.id, [q for form in forms for q in form.questions])
        tables = tuple(form.table for form in forms)
        return Questionnaire(name=name, library=row.library, tables=tables, items=tuple(items))

    def set_columns(self, name: str, table: str, columns: Columns) -> Questionnaire:
        row = self._row(name)
        grids = {grid.name: grid for grid in self._grids(row.id, name)}
        letters = list(map(get_column_letter, grids[table].columns))
        if unknown := [c for c in (columns.question, *columns.answers) if c not in letters]:
            known = f"It has {letters[0]} to {letters[-1]}." if letters else "It is empty."
            raise CodeloupeError(f"{table} has no column {unknown[0]!r} that is shown. {known}")
        if not 0 <= columns.header_row <= max(grids[table].texts, default=0):
            raise CodeloupeError(f"{table} has no row {columns.header_row}. Give 0 for no header.")
        changed = _COLUMNS.validate_json(row.columns) | {table: columns}
        self._table.set_columns(row.id, _COLUMNS.dump_json(changed).decode())
        return self.get(name)

    def delete(self, name: str) -> None:
        self.stop_drafting(name)
        self._table.delete(self._row(name).id)

    def start_drafting(self, name: str, sources: Scope | None, again: Sequence[str]) -> DraftingJob:
        """Draft the questions that need it, or only those in `again`."""
        row, questionnaire = self._row(name), self.get(name)
        library = self._resources.store.in_scope(row.library if sources is None else sources)
        if not any(record.passages for record in library):
            raise CodeloupeError(
                "Choose the sources to answer from: your own past work and code, once indexed. "
                "Leave out the buyer's documents, which would be quoted as evidence."
            )
        model = self._resources.models.assistant(Task.ANSWER)
        names = sorted(record.name for record in library)
        items = [questionnaire.item(question) for question in again] or [
            item for item in questionnaire.items if not (item.approved or item.question.is_filled)
        ]
        if again or not set(names) <= set(row.library):
            items = [replace(item, draft=None) for item in items]
        job = DraftingJob(
            lambda job: self._draft(job, row.id, items, library, model), Drafting(0, len(items))
        )
        if (running := self._jobs.start(row.id, job)) is job:
            self._table.set_library(row.id, names)
        return running

    def drafting(self, name: str) -> Drafting | None:
        if (job := self._jobs.get(self._row(name).id)) is None:
            return None
        is_running = job.is_running
        error = str(job.error) if job.error and not job.is_cancelled else ""
        return replace(job.progress, is_running=is_running, resumes_at=job.resumes_at, error=error)

    def stop_drafting(self, name: str) -> None:
        if job := self._jobs.get(self._row(name).id):
            job.cancel()

    def approve(
        self,
        name: str,
        question: str,
        text: str | None,
        choice: str | None,
        cells: Mapping[str, str],
    ) -> Item:
        row, item = self._row(name), self.get(name).item(question)
        values = approval.checked_cells(item, text, choice, cells)
        evidence = approval.evidence_of(item, values, self._resources)
        asked = {one.question for one in (item.approved, item.offered) if one}
        earlier = (one for one in self._answers.approved_rows() if one.key.question in asked)
        quotable = [
            *quotables(evidence),
            *approval.quotable_in(item),
            *self._answers.quotables(earlier),
        ]
        self._answers.approve(
            _key(row.id, item.question), item.question, values, evidence, quotable
        )
        return next(self._items(row.id, [item.question]))

    def withdraw(self, name: str, question: str) -> Item:
        row, asked = self._row(name), self.get(name).item(question).question
        self._answers.withdraw(_key(row.id, asked))
        return next(self._items(row.id, [asked]))

    def filled(self, name: str) -> bytes:
        row = self._row(name)
        edits = [
            edit
            for form in self._forms(row)
            for item in self._items(row.id, form.questions)
            if item.approved and item.status is Status.APPROVED
            for edit in form.edits(item.question, item.approved.cells)
        ]
        return with_edits(name, self._table.content(row.id), edits)

    def _items(self, questionnaire: int, questions: Sequence[Question]) -> Iterator[Item]:
        drafts, rows = self._answers.drafts(questionnaire), self._answers.approved_rows()
        own = {row.key: row for row in rows}
        elsewhere = {
            wording(r.key.question): r for r in rows if r.key.questionnaire != questionnaire
        }
        for question in questions:
            stored = drafts.get(key := _key(questionnaire, question))
            item = Item(question, stored.draft if stored else None)
            earlier = elsewhere.get(wording(question.text))
            if stored and stored.reworded_from and not earlier:
                earlier = elsewhere.get(wording(stored.reworded_from))
            if key in own:
                approved = self._answers.approved(own[key])
                if not question.takes(approved.cells):
                    approved = replace(
                        approved, look_again=(*approved.look_again, _COLUMNS_CHANGED)
                    )
                yield replace(item, approved=approved)
            else:
                yield replace(item, offered=self._answers.approved(earlier) if earlier else None)

    def _is_worth_keeping(self, draft: Draft, library: Sequence[SourceRecord]) -> bool:
        """A model's draft is, while its evidence holds. The others cost little to make again."""
        names = {record.name for record in library}
        is_theirs = all(place.source in names for place in draft.citations)
        is_current = not changes_in(draft.citations, self._resources.store)
        return bool(draft.model) and is_theirs and is_current

    def _draft(
        self,
        job: DraftingJob,
        questionnaire: int,
        items: Sequence[Item],
        library: Sequence[SourceRecord],
        model: Assistant | None,
    ) -> None:
        rows = (r for r in self._answers.approved_rows() if r.key.questionnaire != questionnaire)
        settings = self._resources.settings()
        rewordings = Rewordings((row.key.question for row in rows), self._embed, settings)
        for done, item in enumerate(sorted(items, key=lambda item: item.draft is not None), 1):
            check_cancelled()
            question = item.question
            earlier = item.offered.question if item.offered else rewordings.of(question.text)
            draft = item.draft
            if not (draft and self._is_worth_keeping(draft, library)):
                draft = self._new_draft(question, library, None if earlier else model)
            self._answers.save_draft(_key(questionnaire, question), StoredDraft(draft, earlier))
            job.progress = Drafting(done, len(items))

    def _new_draft(
        self, question: Question, library: Sequence[SourceRecord], model: Assistant | None
    ) -> Draft:
        found = find_evidence(question.text, library, self._resources)
        if model and question.first(Role.TEXT) and found.basis is not Basis.NOTHING:
            return written_draft(question, found, model, self._checker)
        return quoted_draft(found)

    def _row(self, name: str) -> QuestionnaireRow:
        return self._table.get(valid_text(name))

    def _read_grids(self, questionnaire: int, name: str) -> list[Grid]:
        options = read_options(self._resources.settings(), ())
        return read_grids(name, self._table.content(questionnaire), options)

    def _read_forms(self, row: QuestionnaireRow) -> list[Form]:
        columns = _COLUMNS.validate_json(row.columns)
        return [Form(grid, columns[grid.name]) for grid in self._grids(row.id, row.name)]

    def _embed(self, texts: Sequence[str]) -> Vectors | None:
        if self._resources.settings().embeddings:
            with suppress(ModelUnavailableError):
                return EMBEDDER.load().embed(texts, _EMBEDDED_TOKENS)
        return None


def _key(questionnaire: int, question: Question) -> Key:
    return Key(questionnaire, question.id, question.text)
