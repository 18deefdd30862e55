"""What tells the real thing from a near miss, and the odds that it gives."""

from collections.abc import Sequence
from itertools import pairwise
from math import sqrt
from operator import mul
from typing import NamedTuple

from codeloupe.requirements.tracing.candidates import (
    Candidate,
    Implementation,
    emphasis,
    found_in,
    share,
    weighted,
)
from codeloupe.requirements.tracing.code import term_ids
from codeloupe.requirements.tracing.demands import Demand, Term

_WEIGHED = 5
_NEAR = 3
_MOST_REWORDED = 7  # the weights say nothing beyond the range that they were fitted on
_LEAST_COSINE = 0.2  # of a passage that is not among the neighbours


class Signs(NamedTuple):
    share: float
    """The most that one near passage has of what an implementation would mention."""
    found: float
    """How many terms meet in the best passage."""
    absent: float
    """How much the best file lacks of terms that are rare, and that code tends to spell out."""
    reworded: float
    """The same for any rare term. Where prose hides a match, the other signs understate it."""
    phrases: float
    """The share of neighbouring terms that are on one line of the nearest code."""
    keywords: float
    """The best keyword score, which is high where rare terms are repeated."""
    meaning: float
    """The cosine of the best passage."""
    elsewhere: float
    """1 if an essential term is in the code, but nowhere near."""
    lacks: float
    """1 if a number or an essential term has no trace."""


class Odds(NamedTuple):
    """A logistic regression, which `benchmarks/tracing.py fit` fits and cross-validates."""

    weights: Signs
    bias: float

    def of(self, signs: Signs) -> float:
        """The log-odds that the requirement is met: 0 is an even chance."""
        return self.bias + sum(w * sign for w, sign in zip(self.weights, signs, strict=True))


WITH_VECTORS = Odds(
    Signs(
        share=1.79,
        found=0.34,
        absent=-1.58,
        reworded=0.5,
        phrases=2.49,
        keywords=1.69,
        meaning=5.44,
        elsewhere=-0.94,
        lacks=-1.07,
    ),
    bias=-6.13,
)
KEYWORDS_ONLY = Odds(
    Signs(
        share=2.52,
        found=0.35,
        absent=-1.29,
        reworded=0.47,
        phrases=3.34,
        keywords=1.79,
        meaning=0.0,
        elsewhere=-0.97,
        lacks=-1.17,
    ),
    bias=-4.95,
)


def signs_of(
    demand: Demand,
    candidates: Sequence[Candidate],
    code: Implementation,
    *,
    elsewhere: bool,
    lacks: bool,
) -> Signs:
    terms, best = demand.terms, candidates[0]
    rare = [emphasis(term) * code.rarity(term.stems) for term in terms]
    telling = [term.naming * weight for term, weight in zip(terms, rare, strict=True)]
    not_in_file = [1 - found for found in map(max, best.found, found_in(terms, best.file.terms))]
    return Signs(
        share=max(share(terms, candidate.found) for candidate in candidates[:_WEIGHED]),
        found=sum(map(mul, best.found, map(emphasis, terms))),
        absent=sum(map(mul, not_in_file, telling)),
        reworded=min(sum(map(mul, not_in_file, rare)), _MOST_REWORDED),
        phrases=_phrases(terms, telling, candidates[:_NEAR]),
        keywords=code.best_keyword_score(demand),
        meaning=max(best.cosine, _LEAST_COSINE) if code.has_vectors else 0,
        elsewhere=elsewhere,
        lacks=lacks,
    )


def _phrases(terms: Sequence[Term], telling: Sequence[float], near: Sequence[Candidate]) -> float:
    lines = [line for candidate in near for line in candidate.file.lines_of(candidate.passage)]
    found = [_on_lines(term, lines) for term in terms]
    together = [
        max((first[at] * second[at] for at in first.keys() & second.keys()), default=0)
        for first, second in pairwise(found)
    ]
    weights = [sqrt(first * second) for first, second in pairwise(telling)]
    return weighted(together, weights)


def _on_lines(term: Term, lines: Sequence[frozenset[int]]) -> dict[int, float]:
    ids = term_ids(term.forms)
    having = ((at, line) for at, line in enumerate(lines) if not ids.isdisjoint(line))
    return {at: found_in([term], line)[0] for at, line in having}
