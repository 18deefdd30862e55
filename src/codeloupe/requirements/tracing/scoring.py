"""Whether the nearest code is the real thing or a near miss, with no model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from codeloupe.requirements.tracing.candidates import Candidate, Implementation
from codeloupe.requirements.tracing.code import ids_in, term_ids
from codeloupe.requirements.tracing.features import (
    KEYWORDS_ONLY,
    NEAR,
    WEIGHED,
    WITH_VECTORS,
    Signs,
    signs_of,
)
from codeloupe.requirements.tracing.model import Verdict
from codeloupe.requirements.tracing.overlap import share
from codeloupe.requirements.tracing.quantities import Quantity, literals
from codeloupe.requirements.tracing.query_terms import Demand, Term
from codeloupe.requirements.tracing.surroundings import GraphOf, used_code

_PARTIAL = -1.5
"""The log-odds under which nothing is linked."""
_LEAST_IN_CODE = 0.25
_FEWEST_TERMS = 2
_LEAST_NAMING = 0.2
_NUMBERS_BEHIND = 1.0
"""In code that ranks further behind the best than this, the same number is chance."""


@dataclass(frozen=True, kw_only=True)
class Weighing:
    verdict: Verdict
    found: tuple[Term, ...] = ()
    """The most telling first."""
    missing: tuple[Term, ...]
    """Telling terms that no code has, the essential ones first."""
    elsewhere: tuple[Term, ...] = ()
    """Essential terms that only unrelated code has."""
    missing_numbers: tuple[Quantity, ...]
    untraced_steps: tuple[str, ...] = ()
    signs: Signs | None = None


def weigh(
    demand: Demand, candidates: Sequence[Candidate], code: Implementation, graph_of: GraphOf
) -> Weighing:
    missing = missing_terms(demand, code)
    if not candidates:
        return Weighing(verdict=Verdict.NONE, missing=missing, missing_numbers=demand.quantities)
    weighed, near = candidates[:WEIGHED], candidates[:NEAR]
    best = candidates[0]
    essential = [t for t in demand.terms if t.is_essential and not t.is_aside]
    elsewhere = _not_near([term for term in essential if term not in missing], near, graph_of)
    close = [candidate for candidate in weighed if candidate.rank >= best.rank - _NUMBERS_BEHIND]
    numbers = _numbers_not_in(demand.quantities, (t for c in close for t in used_code(c, graph_of)))
    found = tuple(term for term, value in zip(demand.terms, best.found, strict=True) if value)
    lacks = bool(numbers) or any(term in missing for term in essential)
    signs = signs_of(demand, candidates, code, lacks=lacks)
    odds = (WITH_VECTORS if code.has_vectors else KEYWORDS_ONLY).of(signs)
    is_all_talk = max(share(demand.terms, c.in_code) for c in weighed) < _LEAST_IN_CODE
    if odds < _PARTIAL or len(found) < min(_FEWEST_TERMS, len(demand.terms)):
        verdict = Verdict.NONE
    elif lacks or is_all_talk or odds <= 0:
        verdict = Verdict.PARTIAL
    else:
        verdict = Verdict.EVIDENCE
    if verdict is not Verdict.NONE and not is_all_talk:  # the code has these in other words
        missing = tuple(term for term in missing if term not in found)
    kept = (term for term in found if term not in missing)
    found = tuple(sorted(kept, key=lambda term: (term.is_aside, -term.naming)))
    missing += unheard_of(demand, code, verdict)
    return Weighing(
        verdict=verdict,
        found=found,
        missing=missing,
        elsewhere=elsewhere,
        missing_numbers=numbers,
        signs=signs,
    )


def missing_terms(demand: Demand, code: Implementation) -> tuple[Term, ...]:
    telling = (term for term in demand.terms if term.is_telling)
    return tuple(sorted((t for t in telling if not code.has(t)), key=lambda term: -term.naming))


def unheard_of(demand: Demand, code: Implementation, verdict: Verdict) -> tuple[Term, ...]:
    """Plainer words that not even a comment has. They explain a gap, but do not make one."""
    if verdict is Verdict.EVIDENCE:
        return ()
    plain = (term for term in demand.terms if not (term.is_telling or term.is_aside))
    return tuple(t for t in plain if t.naming >= _LEAST_NAMING and code.rarity(t.forms) == 1)


def _not_near(terms: list[Term], near: Sequence[Candidate], graph_of: GraphOf) -> tuple[Term, ...]:
    """Those that are neither in the nearest files nor in what the nearest definitions use."""
    left = [t for t in terms if all(term_ids(t.forms).isdisjoint(c.file.terms) for c in near)]
    if not left:
        return ()
    used = ids_in("\n".join(text for candidate in near for text in used_code(candidate, graph_of)))
    return tuple(term for term in left if term_ids(term.forms).isdisjoint(used))


def _numbers_not_in(quantities: tuple[Quantity, ...], texts: Iterable[str]) -> tuple[Quantity, ...]:
    for text in texts if quantities else ():
        numbers, terms = literals(text), ids_in(text)
        quantities = tuple(
            one
            for one in quantities
            if one.values.isdisjoint(numbers) and term_ids(one.names).isdisjoint(terms)
        )
        if not quantities:
            break
    return quantities
