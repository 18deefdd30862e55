"""Tracing as the facade and the Requirements page use it."""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from codeloupe.errors import CodeloupeError, StorageError
from codeloupe.llm.models import Task
from codeloupe.requirements.finder import RequirementFinder
from codeloupe.requirements.model import Requirement
from codeloupe.requirements.tracing import backwards, overlay
from codeloupe.requirements.tracing.edits import ConflictError, Edit
from codeloupe.requirements.tracing.fingerprints.fingerprint import Fingerprints
from codeloupe.requirements.tracing.judge import Judge
from codeloupe.requirements.tracing.judgements import Judgements
from codeloupe.requirements.tracing.leads import Leads
from codeloupe.requirements.tracing.matrix import Entry, Matrix
from codeloupe.requirements.tracing.model import TraceRow
from codeloupe.requirements.tracing.pairing import Requirements
from codeloupe.requirements.tracing.reviews import Choice, Finding, Review, Reviews
from codeloupe.requirements.tracing.runs import Run, RunState
from codeloupe.storage.catalog import Scope
from codeloupe.storage.generation import Generation
from codeloupe.tools.resources import Resources
from codeloupe.verification.checker import Checker

_ATTEMPTS_TO_SAVE = 5


@dataclass(frozen=True)
class _Traced:
    state: object
    """What the rows were computed from."""
    rows: Sequence[TraceRow]
    requirements: Requirements


class Tracer:
    def __init__(self, resources: Resources, checker: Checker, finder: RequirementFinder) -> None:
        self._resources = resources
        self._checker = checker
        self._finder = finder
        self._reviews = Reviews(resources.store.database)
        self._judgements = Judgements(resources.store.database)
        self._runs: dict[tuple[str, str], Run] = {}
        self._starting = threading.Lock()

    def trace(self, requirements: Iterable[Requirement | str], scope: Scope) -> list[TraceRow]:
        """A row that the model did not get to stays a lead, and a later call resumes there."""
        given = [requirements] if isinstance(requirements, str) else list(requirements)
        if wrong := [type(one) for one in given if not isinstance(one, Requirement | str)]:
            raise CodeloupeError(
                f"A requirement is text or a result of requirements(), not {wrong[0].__name__}."
            )
        if not given:
            return []
        leads = Leads(self._resources, scope)
        rows = leads.rows(given)
        if (judge := self._judge()) is None:
            return rows
        run = Run(judge, self._judgements, rows)
        run.work()
        return self._judged(rows, leads, run.state.error)

    def matrix(self, document: str, source: str) -> Matrix:
        return self._matrix(document, source)[0]

    def decide(self, traced: Matrix, entry: Entry, symbol: str, choice: Choice | None) -> None:
        """With no choice, the link is the trace's own again."""
        self._edit(traced, entry, lambda edit: edit.decide(symbol, choice))

    def add_link(self, traced: Matrix, entry: Entry, name: str) -> None:
        """Link a symbol, given by its name or id, or a file by its path."""
        symbol = overlay.symbol_named(self._code(traced.source), name)
        is_traced = symbol in entry.row.symbols
        self.decide(traced, entry, symbol, Choice.CONFIRMED if is_traced else Choice.ADDED)

    def conclude(self, traced: Matrix, entry: Entry, finding: Finding | None, note: str) -> Entry:
        """Only what differs from `entry` is saved. Returns the entry to pass next time."""
        return self._edit(traced, entry, lambda edit: edit.conclude(finding, note))

    def accept_changes(self, traced: Matrix, entry: Entry) -> None:
        self._edit(traced, entry, Edit.accept_changes)

    def reattach(self, traced: Matrix, entry: Entry, review: Review) -> None:
        """Give a review whose requirement is gone to the requirement that replaced it."""
        self._check_is_orphan(review)
        self._edit(traced, entry, lambda edit: edit.adopt(review), review)

    def forget(self, review: Review) -> None:
        """Discard a review whose requirement is gone."""
        self._check_is_orphan(review)
        self._reviews.swap(review, replace(review, finding=None, note="", decisions={}))

    def before_update(self, name: str) -> None:
        """Record what a source's reviews rest on, while its old index can still be read."""
        for document, source in self._reviews.pairs_with(name):
            with suppress(CodeloupeError):  # an update is also how a damaged index is repaired
                if any(review.context is None for review in self._reviews.of(document, source)):
                    self.matrix(document, source)
                elif name == document:
                    self._paired(document, source, self._requirements(document))

    def touched(self, traced: Matrix, change: str) -> backwards.Touched:
        return backwards.touched(traced, self._resources.graphs.of(traced.source), change)

    def start_judging(self, document: str, source: str) -> None:
        """Judge in the background whatever this model has not judged yet."""
        if (judge := self._judge()) is None:
            raise CodeloupeError("No model is chosen. Choose a provider in Settings.")
        rows = self._leads(document, source)[1].rows
        with self._starting:
            if not ((state := self.judging(document, source)) and state.is_running):
                run = self._runs[document, source] = Run(judge, self._judgements, rows)
                run.start()

    def judging(self, document: str, source: str) -> RunState | None:
        run = self._runs.get((document, source))
        return run.state if run else None

    def stop_judging(self, document: str, source: str) -> None:
        if run := self._runs.get((document, source)):
            run.stop()

    def close(self) -> None:
        for run in list(self._runs.values()):
            run.stop()

    def _leads(self, document: str, source: str) -> tuple[Leads, _Traced]:
        """The rows are kept with the code's generation, until it or the document changes."""
        store = self._resources.store
        kept, record = self._code(source).derived, store.catalog.get(source)
        leads = Leads(self._resources, [source])
        generation = store.catalog.get(document).generation
        state, key = (generation, leads.has_vectors and record.vectors), f"trace of {document}"
        if key not in kept or kept[key].state != state:
            found = self._finder.requirements(document)
            kept[key] = _Traced(state, leads.rows(found), Requirements(generation or "", found))
        return leads, kept[key]

    def _judged(self, rows: Sequence[TraceRow], leads: Leads, error: str = "") -> list[TraceRow]:
        judged = []
        for row, judgement in zip(rows, self._judgements.of(rows), strict=True):
            if judgement:
                row = judgement.applied_to(row)
                row = replace(row, tests=leads.tests(row.evidence, row.text))
            elif error and row.candidates:
                row = replace(row, reason=f"{row.reason} The model did not judge it: {error}")
            judged.append(row)
        return judged

    def _judge(self) -> Judge | None:
        assistant = self._resources.models.assistant(Task.JUDGE)
        return Judge(assistant, self._checker) if assistant else None

    def _code(self, source: str) -> Generation:
        return self._resources.store.generation(self._resources.store.catalog.get(source))

    def _requirements(self, document: str) -> Requirements:
        generation = self._resources.store.catalog.get(document).generation
        return Requirements(generation or "", self._finder.requirements(document))

    def _matrix(self, document: str, source: str) -> tuple[Matrix, Fingerprints, Requirements]:
        leads, traced = self._leads(document, source)
        rows, requirements = self._judged(traced.rows, leads), traced.requirements
        by_id = {row.requirement.id: row for row in rows if row.requirement}
        code = Fingerprints(self._resources.graphs.of(source))
        found, orphans = self._paired(document, source, requirements)
        entries = []
        for id, row in by_id.items():
            if review := found.get(id):
                review = self._refreshed(review, overlay.up_to_date(review, row, code))
            entries.append(_with_own_tests(overlay.entry_of(row, review, code), leads))
        unread = tuple(f"{one.path}: {one.reason}" for one in self._finder.unread(document))
        about = (unread, leads.has_vectors, code.revision)
        return Matrix(document, source, tuple(entries), orphans, *about), code, requirements

    def _paired(
        self, document: str, source: str, requirements: Requirements
    ) -> tuple[dict[str, Review], tuple[Review, ...]]:
        found, orphans = requirements.pair(self._reviews.of(document, source))

        def placed(review: Review, id: str | None) -> Review:
            return self._refreshed(review, requirements.placed(review, id))

        found = {id: placed(review, id) for id, review in found.items()}
        return found, tuple(placed(review, None) for review in orphans)

    def _refreshed(self, stored: Review, new: Review) -> Review:
        """Store what was learnt on reading a review. On a read-only disk, it is learnt again."""
        if new != stored:
            with suppress(StorageError):
                self._reviews.swap(stored, new)
        return new

    def _check_is_orphan(self, review: Review) -> None:
        pair = (review.document, review.source)
        if review not in self._paired(*pair, self._requirements(review.document))[1]:
            raise ConflictError("That review or its document has changed. Nothing was done.")

    def _edit(
        self,
        traced: Matrix,
        entry: Entry,
        change: Callable[[Edit], Review],
        replacing: Review | None = None,
    ) -> Entry:
        """Start from the stored review, since another tab or process may have changed it."""
        for _ in range(_ATTEMPTS_TO_SAVE):
            edit = Edit(traced, entry, *self._matrix(traced.document, traced.source))
            review = replace(change(edit), reviewed_at=datetime.now(UTC).isoformat())
            if self._reviews.swap(replacing or edit.entry.review, review):
                return replace(edit.entry, review=review)
        raise ConflictError("Nothing was saved: another tab keeps changing this review.")


def _with_own_tests(entry: Entry, leads: Leads) -> Entry:
    if {link.symbol for link in entry.standing} == set(entry.row.symbols):
        return entry
    return replace(entry, row=replace(entry.row, tests=leads.tests(entry.standing, entry.row.text)))
