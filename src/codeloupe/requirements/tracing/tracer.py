"""Tracing as the facade and the Requirements page use it."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from codeloupe.errors import CodeloupeError
from codeloupe.grounding.checker import Checker
from codeloupe.llm.models import Task
from codeloupe.requirements.finder import Finder
from codeloupe.requirements.model import Requirement
from codeloupe.requirements.tracing import backwards, overlay
from codeloupe.requirements.tracing.judge import Judge
from codeloupe.requirements.tracing.judgements import Judgements
from codeloupe.requirements.tracing.leads import Leads
from codeloupe.requirements.tracing.matrix import Entry, Matrix
from codeloupe.requirements.tracing.model import TraceRow
from codeloupe.requirements.tracing.reviews import Choice, Finding, Review, Reviews
from codeloupe.requirements.tracing.runs import Run, RunState
from codeloupe.storage.catalog import Scope
from codeloupe.storage.generation import Generation
from codeloupe.toolbox.kit import Kit


@dataclass(frozen=True)
class _Traced:
    state: object
    """What the rows were computed from."""
    rows: Sequence[TraceRow]


class Tracer:
    def __init__(self, kit: Kit, checker: Checker, finder: Finder) -> None:
        self._kit = kit
        self._checker = checker
        self._finder = finder
        self._reviews = Reviews(kit.store.database)
        self._judgements = Judgements(kit.store.database)
        self._runs: dict[tuple[str, str], Run] = {}
        self._starting = threading.Lock()
        self._changing = threading.Lock()

    def trace(self, requirements: Iterable[Requirement | str], scope: Scope) -> list[TraceRow]:
        """A row that the model did not get to stays a lead, and a later call resumes there."""
        given = [requirements] if isinstance(requirements, str) else list(requirements)
        if wrong := [type(one) for one in given if not isinstance(one, Requirement | str)]:
            raise CodeloupeError(
                f"A requirement is text or a result of requirements(), not {wrong[0].__name__}."
            )
        if not given:
            return []
        leads = Leads(self._kit, scope)
        rows = leads.rows(given)
        if (judge := self._judge()) is None:
            return rows
        run = Run(judge, self._judgements, rows)
        run.work()
        return self._judged(rows, leads, run.state.error)

    def matrix(self, document: str, source: str) -> Matrix:
        leads, rows = self._leads(document, source)
        reviews = self._reviews.of(document, source)
        rows = self._judged(rows, leads)
        entries, orphans = overlay.entries_of(rows, reviews, self._code(source))
        entries = tuple(_with_own_tests(entry, leads) for entry in entries)
        unread = tuple(f"{one.path}: {one.reason}" for one in self._finder.unread(document))
        return Matrix(document, source, entries, orphans, unread, leads.has_vectors)

    def decide(self, traced: Matrix, entry: Entry, symbol: str, choice: Choice | None) -> None:
        """With no choice, the link is the trace's own again."""
        self._change(traced, entry, lambda now, code: overlay.reviewed(now, {symbol: choice}, code))

    def add_link(self, traced: Matrix, entry: Entry, name: str) -> None:
        """Link a symbol, given by its name or id, or a file by its path."""
        symbol = overlay.symbol_named(self._code(traced.source), name)
        is_traced = symbol in entry.row.symbols
        self.decide(traced, entry, symbol, Choice.CONFIRMED if is_traced else Choice.ADDED)

    def conclude(self, traced: Matrix, entry: Entry, finding: Finding | None, note: str) -> None:
        def concluded(now: Entry, code: Generation) -> Review:
            return replace(overlay.reviewed(now, {}, code), finding=finding, note=note.strip())

        self._change(traced, entry, concluded)

    def accept_changes(self, traced: Matrix, entry: Entry) -> None:
        self._change(traced, entry, overlay.looked_at_again)

    def forget(self, review: Review) -> None:
        self._reviews.forget(review)

    def touched(self, traced: Matrix, change: str) -> backwards.Touched:
        return backwards.touched(traced, self._kit.graphs.of(traced.source), change)

    def start_judging(self, document: str, source: str) -> None:
        """Judge in the background whatever this model has not judged yet."""
        if (judge := self._judge()) is None:
            raise CodeloupeError("No model is chosen. Choose a provider in Settings.")
        rows = self._leads(document, source)[1]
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

    def _leads(self, document: str, source: str) -> tuple[Leads, Sequence[TraceRow]]:
        """The rows are kept with the code's generation, until it or the document changes."""
        store = self._kit.store
        kept, record = self._code(source).derived, store.catalog.get(source)
        leads = Leads(self._kit, [source])
        state = (store.catalog.get(document).generation, leads.has_vectors and record.vectors)
        key = f"trace of {document}"
        if key not in kept or kept[key].state != state:
            kept[key] = _Traced(state, leads.rows(self._finder.requirements(document)))
        return leads, kept[key].rows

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
        assistant = self._kit.models.assistant(Task.JUDGE)
        return Judge(assistant, self._checker) if assistant else None

    def _code(self, source: str) -> Generation:
        return self._kit.store.generation(self._kit.store.catalog.get(source))

    def _change(
        self, traced: Matrix, entry: Entry, change: Callable[[Entry, Generation], Review]
    ) -> None:
        """Start from the stored review, since another tab or callback may have changed it."""
        with self._changing:
            now = self.matrix(traced.document, traced.source).entry(entry.requirement.id)
            review = change(now, self._code(traced.source))
            self._reviews.save(traced.document, traced.source, review)


def _with_own_tests(entry: Entry, leads: Leads) -> Entry:
    if not (entry.review and entry.review.decisions):
        return entry
    return replace(entry, row=replace(entry.row, tests=leads.tests(entry.standing, entry.row.text)))
