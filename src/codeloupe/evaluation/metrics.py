"""The arithmetic of the metrics. None of it needs a model."""

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields

from codeloupe.answering.model import Answer, Status, failed, statements
from codeloupe.evaluation.labels import ExpectedPlace
from codeloupe.evaluation.model import Case, Metrics, Outcome, Scores
from codeloupe.evidence import Place
from codeloupe.search.query import plain_query
from codeloupe.text.tokens import terms

DEPTH = 10
TOP = 3


def ranking_scores(ranked: Sequence[Place], targets: Sequence[ExpectedPlace]) -> Scores:
    if not targets:
        return Scores()
    meets = [[target.is_met_by(place) for target in targets] for place in ranked[:DEPTH]]
    relevant = [rank for rank, met in enumerate(meets, 1) if any(met)]
    firsts = sorted(met.index(True) + 1 for met in zip(*meets, strict=True) if any(met))
    precisions = [found / rank for found, rank in enumerate(relevant, 1)]
    return Scores(
        precision_at_3=sum(rank <= TOP for rank in relevant) / TOP,
        ndcg_at_10=_dcg(_distinct_ranks(firsts)) / _dcg(range(1, len(targets) + 1)),
        context_precision=mean(precisions) or 0.0,
        context_recall=len(firsts) / len(targets),
    )


def _distinct_ranks(ranks: Sequence[int]) -> list[int]:
    """Places found in the same passage take consecutive ranks, so that NDCG is at most 1."""
    spread = [0]
    for rank in ranks:
        spread.append(max(rank, spread[-1] + 1))
    return spread[1:]


def _dcg(ranks: Iterable[int]) -> float:
    return sum(1 / math.log2(rank + 1) for rank in ranks if rank <= DEPTH)


def faithfulness(answer: Answer) -> float | None:
    """The share of the writer's statements that did not fail the check against what they cite."""
    if answer.draft_rejected:
        return 0.0  # the model's draft was thrown away, and the quotations are not its work
    kept = len(statements(answer.sentences)) + sum(s.lacks_context for s in answer.sentences)
    return kept / (kept + len(failed(answer.sentences))) if kept else None


def term_coverage(weights: Mapping[str, float], answer: Answer) -> float:
    """The share of some weighted terms that an answer's statements have."""
    said = {term for sentence in statements(answer.sentences) for term in terms(sentence.text)}
    return sum(w for term, w in weights.items() if term in said) / (sum(weights.values()) or 1)


def even_weights(text: str) -> dict[str, float]:
    return dict.fromkeys(plain_query(text).terms, 1.0)


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.fmean(known) if known else None


def metrics_of(cases: Sequence[Case]) -> Metrics:
    measured = [case for case in cases if case.outcome is not Outcome.FAILED]
    labelled = [case for case in measured if case.outcome is not Outcome.UNLABELLED]
    return Metrics(
        **{f.name: mean(getattr(c.scores, f.name) for c in measured) for f in fields(Scores)},
        passed_share=mean(case.outcome is Outcome.PASSED for case in labelled),
        declined_share=mean(c.answer.status is Status.DECLINED for c in measured if c.answer),
        median_seconds=statistics.median(c.seconds for c in measured) if measured else None,
        tokens=sum(case.answer.usage.total for case in cases if case.answer),
    )
