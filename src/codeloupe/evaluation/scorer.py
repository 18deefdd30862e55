"""Asks one question of a golden set, and scores the search results and the answer."""

import logging
import time
from collections.abc import Sequence
from dataclasses import fields, replace

from codeloupe.answering.answerer import Answerer
from codeloupe.answering.model import Answer, Status
from codeloupe.errors import CodeloupeError
from codeloupe.evaluation import metrics
from codeloupe.evaluation.labels import ExpectedPlace, expected_places, ignored_by
from codeloupe.evaluation.model import Case, Outcome, Question, Retrieved
from codeloupe.evidence import Place
from codeloupe.jobs import CancelledError, check_cancelled
from codeloupe.search.hits import Results
from codeloupe.search.query import plain_query
from codeloupe.storage.catalog import SourceRecord
from codeloupe.tools.resources import Resources
from codeloupe.verification.sources import Sources

_UNEXPECTED = "It stopped on an unexpected error, which is in the log."
STOPPED = "The run was stopped before it was answered."

_DEPTH_WITH_IGNORED = 100
_log = logging.getLogger(__name__)


class Scorer:
    def __init__(
        self, resources: Resources, answerer: Answerer, records: Sequence[SourceRecord]
    ) -> None:
        self._resources = resources
        self._answerer = answerer
        self._records = records
        self._names = [record.name for record in records]
        self.notices: dict[str, None] = {}
        """What search said about itself, such as that a source has no vectors yet."""

    def score(self, question: Question) -> Case:
        """Never raises: a question that cannot be measured is a failed case."""
        try:
            check_cancelled()
            return self._measure(question)
        except CancelledError:
            return Case(question=question, outcome=Outcome.FAILED, reason=STOPPED)
        except CodeloupeError as error:
            return Case(question=question, outcome=Outcome.FAILED, reason=str(error))
        except Exception:  # one question must not cost the answers that were already paid for
            _log.exception("A question of the golden set failed")
            return Case(question=question, outcome=Outcome.FAILED, reason=_UNEXPECTED)

    def _measure(self, question: Question) -> Case:
        targets = expected_places(question, Sources(self._resources, self._records))
        ignored = ignored_by(question)

        def counted(places: Sequence[Place]) -> list[Place]:
            return [p for p in places if _is_met(targets, p) or not ignored.match_file(p.path)]

        started = time.perf_counter()
        answer = self._answerer.ask(question.text, self._names, None, True)
        seconds = time.perf_counter() - started
        if answer.model_failure:  # the quotations that stand in for it are not the model's work
            reason = f"The model did not answer. {answer.model_failure}"
            return Case(question=question, outcome=Outcome.FAILED, reason=reason, answer=answer)
        results = self._search(question)
        ranked = counted(results.hits)[: metrics.DEPTH]
        scores = replace(
            metrics.ranking_scores(ranked, targets), faithfulness=metrics.faithfulness(answer)
        )
        if not question.unanswerable:
            scores = replace(scores, answer_relevancy=metrics.term_coverage(results.rarity, answer))
            if reference := metrics.even_weights(question.reference):
                scores = replace(scores, reference_recall=metrics.term_coverage(reference, answer))
        retrieved = tuple(
            Retrieved(_without_text(place), _is_met(targets, place)) for place in ranked
        )
        cited = [_is_met(targets, place) for place in counted(answer.citations)]
        outcome, reason = _verdict(question, answer, cited, retrieved)
        return Case(
            question=question,
            outcome=outcome,
            reason=reason,
            scores=scores,
            retrieved=retrieved,
            answer=answer,
            seconds=seconds,
        )

    def _search(self, question: Question) -> Results:
        searcher = self._resources.searcher
        count = _DEPTH_WITH_IGNORED if question.ignore else metrics.DEPTH
        try:
            results = searcher.search(question.text, self._names, count)
        except CodeloupeError:  # as in Ask, what only looks like an operator is text
            results = searcher.run(plain_query(question.text), self._records, count)
        self.notices |= dict.fromkeys(n for n in results.notices if "keywords only" in n)
        return results


def _is_met(targets: Sequence[ExpectedPlace], place: Place) -> bool:
    return any(target.is_met_by(place) for target in targets)


def _without_text(place: Place) -> Place:
    return Place(**{field.name: getattr(place, field.name) for field in fields(Place)})


def _verdict(
    question: Question, answer: Answer, cited: Sequence[bool], retrieved: Sequence[Retrieved]
) -> tuple[Outcome, str]:
    declined = answer.status is Status.DECLINED
    if question.unanswerable:
        if declined:
            return Outcome.PASSED, ""
        return Outcome.MISSED, "It was answered, although the sources do not hold the answer."
    if not question.expected:
        return Outcome.UNLABELLED, ""
    if any(cited[: metrics.TOP]):
        return Outcome.PASSED, ""
    if declined:
        what = "It was declined."
    elif any(cited):
        what = f"An expected place is only citation {cited.index(True) + 1}."
    else:
        what = "No expected place is cited."
    if rank := next((n for n, one in enumerate(retrieved, 1) if one.is_expected), 0):
        return Outcome.MISSED, f"{what} Search found one at rank {rank}."
    return Outcome.MISSED, f"{what} Search found none in its first {metrics.DEPTH}."
