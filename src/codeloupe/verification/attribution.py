"""Finds the passage that best supports or contradicts a sentence with no citation."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from codeloupe.evidence import Excerpt
from codeloupe.verification.claims import Claim
from codeloupe.verification.evidence import Evidence, Problem
from codeloupe.verification.rules.mentions import missing_mention
from codeloupe.verification.rules.runner import first_problem
from codeloupe.verification.rules.topic import window_overlap, word_overlap

_LEAST_SHARED = 0.68  # strict, since the best of many passages matches by chance
_LEAST_SHARED_WITH_NAMES = 0.55
_NEARLY_AS_GOOD = 0.15

Prepare = Callable[[Sequence[Excerpt]], Evidence]


class Match(NamedTuple):
    """The passages chosen for a claim, and the first rule that it fails against them."""

    excerpts: Sequence[Excerpt]
    problem: Problem | None


def is_supported_by(claim: Claim, evidence: Evidence) -> bool:
    """Whether what a neighbouring sentence cites supports this one too."""
    is_about = claim.names or word_overlap(claim, evidence) >= _LEAST_SHARED_WITH_NAMES
    return bool(is_about) and not first_problem(claim, evidence)


def best_match(claim: Claim, candidates: Sequence[Excerpt], prepare: Prepare) -> Match | None:
    """The closest passage that supports or contradicts a claim, or else what the best one lacks."""
    shares = {e: window_overlap(claim, prepare([e]).parts[0]) for e in candidates}
    if not (ranked := sorted(shares, key=lambda excerpt: -round(shares[excerpt], 1))):
        return None
    least = _LEAST_SHARED_WITH_NAMES if len(claim.mentions) > 1 else _LEAST_SHARED
    least = max(least, shares[ranked[0]] - _NEARLY_AS_GOOD)
    tried = []
    for excerpts in [[e] for e in ranked if shares[e] >= least] + _pair(claim, ranked, prepare):
        tried.append(match := Match(excerpts, first_problem(claim, prepare(excerpts))))
        if not match.problem or match.problem.contradicts:
            return match
    if tried:
        return tried[0]
    lacking = missing_mention(claim, prepare(ranked[:1]))
    return Match(ranked[:1], lacking) if lacking and claim.mentions else None


def _pair(claim: Claim, ranked: Sequence[Excerpt], prepare: Prepare) -> list[list[Excerpt]]:
    """A sentence may join two definitions: the best passage, and one with the names it lacks."""
    names = Claim(" ".join(map(str, claim.names)))
    if len(claim.names) < 2 or not missing_mention(names, prepare(ranked[:1])):
        return []
    pairs = ([ranked[0], other] for other in ranked[1:] if other.source == ranked[0].source)
    return [
        pair
        for pair in pairs
        if not missing_mention(names, prepare(pair))
        and word_overlap(claim, prepare(pair)) >= _LEAST_SHARED
    ][:1]
