"""Runs a golden set: scores each question, and stores the run."""

import uuid
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from codeloupe.answering.answerer import Answerer
from codeloupe.errors import CodeloupeError
from codeloupe.evaluation.history import History
from codeloupe.evaluation.judge import Judge
from codeloupe.evaluation.metrics import metrics_of
from codeloupe.evaluation.model import Case, GoldenSet, Outcome, Run
from codeloupe.evaluation.scorer import STOPPED, Scorer
from codeloupe.ingestion.report import OnProgress, Progress, Stage
from codeloupe.llm.models import Task
from codeloupe.storage.catalog import Scope, SourceRecord
from codeloupe.text.wording import counted
from codeloupe.tools.resources import Resources


def indexed_sources(resources: Resources, scope: Scope) -> list[SourceRecord]:
    if records := [record for record in resources.store.in_scope(scope) if record.passages]:
        return records
    raise CodeloupeError("No indexed source is in scope. Ingest one, or widen the scope.")


class Runner:
    """The constructor raises for what would fail every question, such as a missing judge."""

    def __init__(
        self, resources: Resources, answerer: Answerer, golden: GoldenSet, scope: Scope, judge: bool
    ) -> None:
        self._resources = resources
        self._records = indexed_sources(resources, scope)
        self.golden = golden
        self.sources = tuple(sorted(record.name for record in self._records))
        self._scorer = Scorer(resources, answerer, self._records)
        self._writer = resources.models.assistant(Task.ANSWER)
        self._judge = None
        if judge:
            if (assistant := resources.models.assistant(Task.JUDGE)) is None:
                raise CodeloupeError(
                    "A judge needs a model. Set CODELOUPE_PROVIDER, or evaluate with no judge."
                )
            self._judge = Judge(assistant)

    def run(self, progress: OnProgress | None) -> Run:
        """If it is cancelled, the run is still stored, with the remaining questions as failed."""
        started_at, setup, total = datetime.now(UTC), self._setup(), len(self.golden.questions)
        report = progress or (lambda _: None)
        report(Progress(Stage.EVALUATING, 0, total))
        cases = []
        for question in self.golden.questions:
            case = self._scorer.score(question)
            cases.append(self._judge.grade(case) if self._judge else case)
            report(Progress(Stage.EVALUATING, len(cases), total))
        judge = self._judge.assistant if self._judge else None
        run = Run(
            id=uuid.uuid4().hex[:12],
            golden=self.golden.name,
            origins=self.golden.origins,
            sources=self.sources,
            started_at=started_at,
            model=self._writer.name if self._writer else "",
            judge=judge.name if judge else "",
            judge_tokens=judge.usage.total if judge else 0,
            setup=setup,
            metrics=metrics_of(cases),
            questions=total,
            failed=sum(case.outcome is Outcome.FAILED for case in cases),
            notices=tuple(self._notices(cases, setup)),
            cases=tuple(cases),
        )
        History(self._resources.store.database).add(run)
        return run

    def _setup(self) -> tuple[str, ...]:
        settings = self._resources.settings()
        facts = [f"answers by {self._writer.name}" if self._writer else "quoted answers"]
        if self._writer:
            facts.append(f"prompts {self._writer.prompts.fingerprint[:8]}")
            facts.append(f"prompts of up to {self._writer.prompt_tokens:,} tokens")
            facts += ["each sentence judged"] if settings.judge else []
        for record in self._resources.store.catalog.in_scope(self.sources):
            complete = settings.embeddings and record.vectors_for == record.generation
            facts.append(f"{record.name} {'with' if complete else 'lacking'} vectors")
            facts.append(f"{record.name} at index {(record.generation or '')[-8:]}")
        return tuple(facts)

    def _notices(self, cases: Sequence[Case], setup: tuple[str, ...]) -> Iterator[str]:
        if left := sum(case.reason == STOPPED for case in cases):
            yield f"The run was stopped after {len(cases) - left:,} of {len(cases):,} questions."
        yield from self._scorer.notices
        if not any(case.question.expected for case in cases):
            yield "No question has places under “expected”, so search was not scored."
        yield from self.golden.notices
        if self._setup() != setup:
            yield "An index or a setting changed during the run. Run it again for steady figures."
        unread = (case.answer for case in cases if case.answer and not case.judgement)
        if doubted := sum(len(answer.unconfirmed) for answer in unread):
            yield (
                f"Nothing confirmed the meaning of {counted(doubted, 'statement')}. Faithfulness "
                "counts only failed checks against an answer."
            )
        if unjudged := [case for case in cases if case.unjudged]:
            why = unjudged[-1].judgement.removeprefix("Not judged. ")
            yield f"The judge left {counted(len(unjudged), 'answer')} unjudged. {why}"
