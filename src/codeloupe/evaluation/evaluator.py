"""The evaluation service: chooses, drafts and runs golden sets."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from codeloupe.answering.answerer import Answerer
from codeloupe.answering.model import Answer
from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.evaluation import question_generator
from codeloupe.evaluation.background import BackgroundRuns
from codeloupe.evaluation.golden_sets import SHIPPED, GoldenSets
from codeloupe.evaluation.history import History
from codeloupe.evaluation.labels import expected_places, label_of
from codeloupe.evaluation.model import EvaluationJob, GoldenSet, JobStatus, Question, Run
from codeloupe.evaluation.runner import Runner, indexed_sources
from codeloupe.ingestion.report import OnProgress, Progress, Stage
from codeloupe.llm.models import Task
from codeloupe.storage.catalog import Scope
from codeloupe.tools.resources import Resources
from codeloupe.verification.checker import Checker
from codeloupe.verification.sources import Sources

DRAFTED_QUESTIONS = 20
_MOST_MISSING = 0.2


class Evaluator:
    def __init__(self, resources: Resources, checker: Checker, answerer: Answerer) -> None:
        self._resources = resources
        self._checker = checker
        self._answerer = answerer
        self.golden_sets = GoldenSets(resources)
        self.history = History(resources.store.database)
        self.jobs = BackgroundRuns()

    def evaluate(
        self,
        golden: str | os.PathLike[str],
        scope: Scope,
        *,
        judge: bool = False,
        progress: OnProgress | None = None,
    ) -> Run:
        """Run and store a set, given as a file or by the name of a saved or shipped one."""
        return Runner(
            self._resources, self._answerer, self.golden_sets.get(golden), scope, judge
        ).run(progress)

    def start(self, source: str) -> str:
        """Run a source's own set in the background, and return the job's id."""
        return self.start_set(self.own_set(source), [source])

    def start_set(self, golden: GoldenSet, scope: Scope, *, judge: bool = False) -> str:
        return self.jobs.start(Runner(self._resources, self._answerer, golden, scope, judge))

    def job(self, job_id: str) -> EvaluationJob:
        job = self.jobs.get(job_id)
        if job.status is JobStatus.READY:  # a removed source must not be quoted from memory
            self._resources.store.catalog.in_scope(job.sources)
        return job

    def close(self) -> None:
        self.jobs.close()

    def own_set(self, source: str) -> GoldenSet:
        """The latest saved set about this source, or else a shipped one, or else a draft."""
        indexed_sources(self._resources, [source])
        run_here = {run.golden for run in self.history.all() if run.sources == (source,)}
        for name in (*(saved := self.golden_sets.saved()), *SHIPPED):
            golden, quoted = self.golden_sets.get(name), self.golden_sets.quoted_by(name)
            if quoted == {source} or (not quoted and self.sources_of(golden, [source])):
                return golden
            if not quoted and name in saved and name in run_here:  # even with places missing
                return golden
        return GoldenSet(f"{source} (generated)", self.draft(source))

    def sources_of(self, golden: GoldenSet, scope: Scope = "all") -> list[str]:
        """The sources that hold a set's expected places, or none if many places are missing."""
        sources = Sources(self._resources, self._resources.store.in_scope(scope))
        labelled = [question for question in golden.questions if question.expected]
        found: set[str] = set()
        missing = 0
        for question in labelled:
            try:
                found |= {p.source for t in expected_places(question, sources) for p in t.places}
            except NotFoundError:
                if (missing := missing + 1) > _MOST_MISSING * len(labelled):
                    return []
        return sorted(found)

    def usual_sources(self, golden: GoldenSet) -> list[str]:
        """Those of its last run, and any that its newer questions need. It may be empty."""
        last = next((run for run in self.history.all() if run.golden == golden.name), None)
        known = set(last.sources) if last else self.golden_sets.quoted_by(golden.name)
        asked = {case.question.key for case in self.history.get(last.id).cases} if last else set()
        sources = Sources(self._resources, self._resources.store.in_scope("all"))
        found = set(known)
        for question in (q for q in golden.questions if q.key not in asked):
            for written in question.expected:
                with suppress(NotFoundError):
                    [target] = expected_places(replace(question, expected=(written,)), sources)
                    holders = {place.source for place in target.places}
                    found |= holders if holders.isdisjoint(known) else set()
        return sorted(found)

    def draft(
        self,
        source: str,
        count: int = DRAFTED_QUESTIONS,
        *,
        with_model: bool = False,
        progress: OnProgress | None = None,
    ) -> tuple[Question, ...]:
        [record] = indexed_sources(self._resources, [source])
        if not (
            drafts := question_generator.draft_questions(
                self._resources.store.generation(record), count
            )
        ):
            raise CodeloupeError(
                f"{source} has no definitions or prose to draft questions from. Write a golden "
                "set as a file, or save questions from Ask."
            )
        questions: Iterable[Question] = (draft.question for draft in drafts)
        if with_model and (assistant := self._resources.models.assistant(Task.JUDGE)):
            questions = question_generator.reword_with_model(drafts, assistant, self._checker)
        drafted: dict[str, Question] = {}
        for done, question in enumerate(questions, 1):
            drafted.setdefault(question.key, question)
            if progress:
                progress(Progress(Stage.EVALUATING, done, len(drafts)))
        return tuple(drafted.values())

    def labels(self, answer: Answer) -> list[str]:
        """The places that an answer cites or came close to, as a golden set writes them."""
        sources = Sources(self._resources, self._resources.store.catalog.all())
        places = answer.citations or answer.nearest
        return list(dict.fromkeys(label_of(place, sources) for place in places))

    def save(self, name: str, question: Question, answer: Answer) -> str:
        """Add a question from Ask to a set. It is erased with the sources of its places."""
        sources = Sources(self._resources, self._resources.store.catalog.all())
        quoted = {p.source for target in expected_places(question, sources) for p in target.places}
        shown = {place.source for place in (*answer.citations, *answer.nearest)}
        return self.golden_sets.add(name, [question], quoted & shown or quoted or shown)
