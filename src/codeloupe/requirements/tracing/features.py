"""The features of a match between a requirement and code, and the logistic model over them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import sqrt
from operator import add, mul
from typing import NamedTuple

from codeloupe.requirements.tracing.code_index import term_ids
from codeloupe.requirements.tracing.overlap import emphasis, found_in, share, weighted
from codeloupe.requirements.tracing.query import Term, TraceQuery
from codeloupe.requirements.tracing.retriever import Candidate, CodeRetriever

_OnLines = dict[int, float]
"""By line, 1 where a term is and a half where a synonym is."""

SCORED = 5
NEAR = 3
"""How many of the best candidates are scored, and how many count as the nearest code."""
_MOST_REWORDED = 7  # the weights say nothing beyond the range that they were fitted on
_LEAST_COSINE = 0.2  # of a passage that is not among the neighbours


class Features(NamedTuple):
    share: float
    """The most that one near passage has of what an implementation would mention."""
    found: float
    """How many rare terms meet in the best passage. One that only a comment has counts half."""
    line: float
    """The most that meet on one line of the nearest code, which is less often chance."""
    absent: float
    """How much the best file lacks of terms that are rare, and that code tends to spell out."""
    reworded: float
    """The same for any rare term. Where prose hides a match, the other features understate it."""
    phrases: float
    """The share of neighbouring terms that are on one line of the nearest code."""
    keywords: float
    """The best keyword score, which is high where rare terms are repeated."""
    meaning: float
    """The cosine of the best passage."""
    lacks: float
    """1 if a number or an essential term has no trace."""


class LogisticModel(NamedTuple):
    """A logistic regression, which `benchmarks/tracing.py fit` fits and cross-validates."""

    weights: Features
    bias: float

    def of(self, features: Features) -> float:
        """The log-odds that the requirement is met: 0 is an even chance."""
        return self.bias + sum(w * sign for w, sign in zip(self.weights, features, strict=True))


WITH_VECTORS = LogisticModel(
    Features(
        share=2.44,
        found=0.48,
        line=1.06,
        absent=-1.59,
        reworded=0.43,
        phrases=1.38,
        keywords=1.4,
        meaning=5.29,
        lacks=-0.44,
    ),
    bias=-6.53,
)
KEYWORDS_ONLY = LogisticModel(
    Features(
        share=3.28,
        found=0.47,
        line=0.93,
        absent=-1.15,
        reworded=0.37,
        phrases=2.42,
        keywords=1.63,
        meaning=0.0,
        lacks=-0.61,
    ),
    bias=-5.41,
)


def features_of(
    query: TraceQuery, candidates: Sequence[Candidate], retriever: CodeRetriever, *, lacks: bool
) -> Features:
    terms, best = query.terms, candidates[0]
    rare = [emphasis(term) * retriever.rarity(term.stems) for term in terms]
    distinctive = [term.naming * weight for term, weight in zip(terms, rare, strict=True)]
    not_in_file = [1 - found for found in map(max, best.found, found_in(terms, best.file.terms))]
    lines = [line for one in candidates[:NEAR] for line in one.file.lines_of(one.passage)]
    on_lines = [_on_lines(term, lines) for term in terms]
    return Features(
        share=max(share(terms, candidate.found) for candidate in candidates[:SCORED]),
        found=sum(map(mul, map(add, best.found, best.in_code), rare)) / 2,
        line=_fullest_line(on_lines, rare),
        absent=sum(map(mul, not_in_file, distinctive)),
        reworded=min(sum(map(mul, not_in_file, rare)), _MOST_REWORDED),
        phrases=_phrases(on_lines, distinctive),
        keywords=retriever.best_keyword_score(query),
        meaning=max(best.cosine, _LEAST_COSINE) if retriever.has_vectors else 0,
        lacks=lacks,
    )


def _fullest_line(on_lines: Sequence[_OnLines], weights: Sequence[float]) -> float:
    totals: dict[int, float] = defaultdict(float)
    for found, weight in zip(on_lines, weights, strict=True):
        for at, value in found.items():
            totals[at] += weight * value
    return max(totals.values(), default=0)


def _phrases(on_lines: Sequence[_OnLines], distinctive: Sequence[float]) -> float:
    together = [
        max((first[at] * second[at] for at in first.keys() & second.keys()), default=0)
        for first, second in pairwise(on_lines)
    ]
    weights = [sqrt(first * second) for first, second in pairwise(distinctive)]
    return weighted(together, weights)


def _on_lines(term: Term, lines: Sequence[frozenset[int]]) -> _OnLines:
    ids = term_ids(term.forms)
    having = ((at, line) for at, line in enumerate(lines) if not ids.isdisjoint(line))
    return {at: found_in([term], line)[0] for at, line in having}
