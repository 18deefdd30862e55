"""Turns the retrieved code for a short requirement into a verdict, with what is missing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from codeloupe.requirements.tracing.code_index import ids_in, term_ids
from codeloupe.requirements.tracing.contradictions import Message
from codeloupe.requirements.tracing.definitions import GraphOf, used_code
from codeloupe.requirements.tracing.features import (
    KEYWORDS_ONLY,
    NEAR,
    SCORED,
    WITH_VECTORS,
    Features,
    features_of,
)
from codeloupe.requirements.tracing.model import Verdict
from codeloupe.requirements.tracing.numbers import RequiredNumber
from codeloupe.requirements.tracing.overlap import share
from codeloupe.requirements.tracing.query import Term, TraceQuery
from codeloupe.requirements.tracing.retriever import Candidate, CodeRetriever
from codeloupe.text.quantities import numbers_in_code

_PARTIAL = -1.5
"""The log-odds under which nothing is linked."""
_LEAST_IN_CODE = 0.25
_MOST_OF_REST = 0.7
_FEWEST_TERMS = 2
_LEAST_NAMING = 0.2
_NUMBERS_BEHIND = 1.0
"""In code that ranks further behind the best than this, the same number is chance."""


@dataclass(frozen=True, kw_only=True)
class Assessment:
    verdict: Verdict
    found: tuple[Term, ...] = ()
    """The most distinctive first."""
    missing: tuple[Term, ...]
    """Distinctive terms that no code has, the essential ones first."""
    elsewhere: tuple[Term, ...] = ()
    """Essential terms that only unrelated code has."""
    missing_numbers: tuple[RequiredNumber, ...]
    untraced_steps: tuple[str, ...] = ()
    contradicted_by: Message | None = None
    features: Features | None = None


def assess(
    query: TraceQuery, candidates: Sequence[Candidate], retriever: CodeRetriever, graph_of: GraphOf
) -> Assessment:
    missing = missing_terms(query, retriever)
    if not candidates:
        return Assessment(verdict=Verdict.NONE, missing=missing, missing_numbers=query.numbers)
    scored, near = candidates[:SCORED], candidates[:NEAR]
    best = candidates[0]
    essential = [t for t in query.terms if t.is_essential and not t.is_aside]
    elsewhere = _not_near([term for term in essential if term not in missing], near, graph_of)
    close = [candidate for candidate in scored if candidate.rank >= best.rank - _NUMBERS_BEHIND]
    numbers = numbers_not_in(query.numbers, (t for c in close for t in used_code(c, graph_of)))
    found = tuple(term for term, value in zip(query.terms, best.found, strict=True) if value)
    lacks = bool(numbers) or any(term in missing for term in essential)
    features = features_of(query, candidates, retriever, lacks=lacks)
    odds = (WITH_VECTORS if retriever.has_vectors else KEYWORDS_ONLY).of(features)
    is_only_in_comments = max(share(query.terms, c.in_code) for c in scored) < _LEAST_IN_CODE
    is_far = odds < _PARTIAL and not _lacks_only_a_mechanism(query, best, missing)
    if is_far or len(found) < min(_FEWEST_TERMS, len(query.terms)):
        verdict = Verdict.NONE
    elif lacks or is_only_in_comments or odds <= 0:
        verdict = Verdict.PARTIAL
    else:
        verdict = Verdict.EVIDENCE
    if verdict is not Verdict.NONE and not is_only_in_comments:  # the code has these in other words
        missing = tuple(term for term in missing if term not in found)
    kept = (term for term in found if term not in missing)
    found = tuple(sorted(kept, key=lambda term: (term.is_aside, -term.naming)))
    missing += unmentioned_terms(query, retriever, verdict)
    return Assessment(
        verdict=verdict,
        found=found,
        missing=missing,
        elsewhere=elsewhere,
        missing_numbers=numbers,
        features=features,
    )


def _lacks_only_a_mechanism(query: TraceQuery, best: Candidate, missing: Sequence[Term]) -> bool:
    """Whether the best code has one mechanism that is asked for, and all else but another.

    Such code is worth a link however low the odds, since it need not name what a library does.
    """
    unnamed = [term for term in missing if term.is_essential]
    rest = {t: has for t, has in zip(query.terms, best.in_code, strict=True) if t not in unnamed}
    has_another = any(term.is_essential and has for term, has in rest.items())
    return len(unnamed) == 1 and has_another and share([*rest], [*rest.values()]) >= _MOST_OF_REST


def missing_terms(query: TraceQuery, retriever: CodeRetriever) -> tuple[Term, ...]:
    distinctive = (term for term in query.terms if term.is_distinctive)
    return tuple(
        sorted((t for t in distinctive if not retriever.has(t)), key=lambda term: -term.naming)
    )


def unmentioned_terms(
    query: TraceQuery, retriever: CodeRetriever, verdict: Verdict
) -> tuple[Term, ...]:
    """Common words that not even a comment has. They explain a gap, but never cause one."""
    if verdict is Verdict.EVIDENCE:
        return ()
    plain = (term for term in query.terms if not (term.is_distinctive or term.is_aside))
    return tuple(t for t in plain if t.naming >= _LEAST_NAMING and retriever.rarity(t.forms) == 1)


def _not_near(terms: list[Term], near: Sequence[Candidate], graph_of: GraphOf) -> tuple[Term, ...]:
    """Those that are neither in the nearest files nor in what the nearest definitions use."""
    left = [t for t in terms if all(term_ids(t.forms).isdisjoint(c.file.terms) for c in near)]
    if not left:
        return ()
    used = ids_in("\n".join(text for candidate in near for text in used_code(candidate, graph_of)))
    return tuple(term for term in left if term_ids(term.forms).isdisjoint(used))


def numbers_not_in(
    numbers: tuple[RequiredNumber, ...], texts: Iterable[str]
) -> tuple[RequiredNumber, ...]:
    for text in texts if numbers else ():
        in_code, terms = numbers_in_code(text), ids_in(text)
        numbers = tuple(
            one
            for one in numbers
            if one.values.isdisjoint(in_code) and term_ids(one.names).isdisjoint(terms)
        )
        if not numbers:
            break
    return numbers
