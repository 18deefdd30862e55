"""Finds the passage that a sentence with no citation is about."""

from collections.abc import Callable, Sequence, Set
from typing import NamedTuple

from codeloupe.evidence import Excerpt
from codeloupe.text.tokens import content_terms, terms
from codeloupe.verification.checks import first_problem
from codeloupe.verification.checks.names import has_mention
from codeloupe.verification.claims import Claim
from codeloupe.verification.evidence import Evidence, Problem
from codeloupe.verification.vocabulary import term_match, topic_terms

_LEAST_SHARED = 0.68  # strict, since the best of many passages matches by chance
_LEAST_SHARED_NEARBY = 0.45
_LEAST_SHARED_WITH_NAMES = 0.35
_LEAST_NAMES = 0.5
_NEARLY_AS_GOOD = 0.15

Prepare = Callable[[Sequence[Excerpt]], Evidence]


class Match(NamedTuple):
    """The passage chosen for a claim, and the first check that it fails there."""

    excerpt: Excerpt
    problem: Problem | None


def best_match(
    claim: Claim, nearby: Sequence[Excerpt], found: Sequence[Excerpt], prepare: Prepare
) -> Match | None:
    """`nearby` is what the neighbouring sentences cite, which needs less in common with it."""
    wanted = topic_terms(claim.text) or frozenset(content_terms(claim.text))
    names = [name for name in claim.names if name.is_marked]
    beside_names = wanted.difference(*(terms(name.text) for name in names)) or wanted
    fits: dict[Excerpt, float] = {}
    for excerpt in (*nearby, *found):
        evidence = prepare([excerpt])
        telling = beside_names.difference(terms(excerpt.source))
        shared = max(_share(telling, stretch) for stretch in evidence.parts[0].stretches)
        named = sum(has_mention(evidence, name) for name in names) / max(1, len(names))
        least = _LEAST_SHARED_NEARBY if excerpt in nearby else _LEAST_SHARED
        least = min(least, _LEAST_SHARED_WITH_NAMES) if named >= _LEAST_NAMES else least
        if shared >= least or (named == 1 and excerpt in nearby):
            fits[excerpt] = shared + named
    ranked = sorted(fits, key=lambda excerpt: -round(fits[excerpt], 1))
    close = (excerpt for excerpt in ranked if fits[excerpt] >= fits[ranked[0]] - _NEARLY_AS_GOOD)
    matches = [Match(excerpt, first_problem(claim, prepare([excerpt]))) for excerpt in close]
    # Another passage may be about something alike, so one that agrees outweighs it.
    agreeing = (match for match in matches if not match.problem)
    contradicting = (m for m in matches if m.problem and m.problem.contradicts)
    return next(agreeing, None) or next(contradicting, None)


def _share(wanted: Set[str], present: Set[str]) -> float:
    return sum(term_match(term, present) for term in wanted) / len(wanted) if wanted else 0
