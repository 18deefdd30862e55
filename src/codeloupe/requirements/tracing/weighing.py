"""Whether the nearest code is the real thing or a near miss, with no model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from codeloupe.requirements.tracing.candidates import (
    Candidate,
    Implementation,
    emphasis,
    found_in,
    share,
)
from codeloupe.requirements.tracing.code import ids_in, term_ids
from codeloupe.requirements.tracing.demands import Demand, Term
from codeloupe.requirements.tracing.model import Verdict
from codeloupe.requirements.tracing.quantities import Quantity, literals
from codeloupe.requirements.tracing.surroundings import GraphOf, used_code

# Strength is in log-odds that the requirement is met: 0 is an even chance.
_BASE = -7.3
_SHARE = 5.7
"""For having, in the best passage, all that an implementation would be expected to mention."""
_TERM, _MOST_TERMS = 0.23, 12
"""The same share of more terms is less likely to be chance."""
_RARE_TERM = 0.7
"""For each term that meets the others and is rare elsewhere."""
_RARE_TERM_IN_NAME = 1.05
_MEANING = 4.3
_USUAL_COSINE = 0.35
_LEAST_COSINE = 0.2
_ESSENTIAL_ELSEWHERE = -1.0
"""An essential term is in the code, but nowhere near."""
_LACK = -1.0
"""For each number or essential term with no trace. One is enough to rule out "evidence"."""
_PARTIAL = -1.5
_LEAST_IN_CODE = 0.25
_FEWEST_TERMS = 2
_LEAST_NAMING = 0.2

_WEIGHED = 5
_NEAR = 3
_NUMBERS_BEHIND = 1.0
"""In code that ranks further behind the best than this, the same number is chance."""
_STEP_TRACED = 0.4
_LEAST_KNOWN = 0.8
"""A use case whose subject the code has never heard of can still match step by step, by chance."""
_STEPS_FOR = {Verdict.EVIDENCE: 0.6, Verdict.PARTIAL: 0.25, Verdict.NONE: 0}


@dataclass(frozen=True, kw_only=True)
class Weighing:
    verdict: Verdict
    found: tuple[Term, ...] = ()
    missing: tuple[Term, ...]
    """Telling terms that no code has, the essential ones first."""
    elsewhere: tuple[Term, ...] = ()
    """Essential terms that only unrelated code has."""
    missing_numbers: tuple[Quantity, ...]
    untraced_steps: tuple[str, ...] = ()
    steps: int = 1


def weigh(
    demand: Demand, candidates: Sequence[Candidate], code: Implementation, graph_of: GraphOf
) -> Weighing:
    missing = _missing(demand, code)
    if not candidates:
        return Weighing(verdict=Verdict.NONE, missing=missing, missing_numbers=demand.quantities)
    weighed, near = candidates[:_WEIGHED], candidates[:_NEAR]
    best = candidates[0]
    strength = (
        _BASE
        + _SHARE * share(demand.terms, best.found)
        + _RARE_TERM * max(_rare_terms(demand, c.found, code) for c in weighed)
        + _TERM * min(sum(map(emphasis, demand.terms)), _MOST_TERMS)
        + _RARE_TERM_IN_NAME * max(_rare_terms(demand, c.in_name, code) for c in weighed)
        + _MEANING * (max(best.cosine, _LEAST_COSINE) if code.has_vectors else _USUAL_COSINE)
    )
    essential = [t for t in demand.terms if t.is_essential and not t.is_aside]
    elsewhere = _not_near([term for term in essential if term not in missing], near, graph_of)
    close = [candidate for candidate in weighed if candidate.rank >= best.rank - _NUMBERS_BEHIND]
    numbers = _numbers_not_in(demand.quantities, (t for c in close for t in used_code(c, graph_of)))
    found = tuple(term for term, value in zip(demand.terms, best.found, strict=True) if value)
    lacks = len(numbers) + sum(term in missing for term in essential)
    is_all_talk = max(share(demand.terms, c.in_code) for c in weighed) < _LEAST_IN_CODE
    if strength + _LACK * lacks < _PARTIAL or len(found) < min(_FEWEST_TERMS, len(demand.terms)):
        verdict = Verdict.NONE
    elif lacks or is_all_talk or strength + _ESSENTIAL_ELSEWHERE * bool(elsewhere) <= 0:
        verdict = Verdict.PARTIAL
    else:
        verdict = Verdict.EVIDENCE
    if verdict is not Verdict.NONE and not is_all_talk:  # the code has these in other words
        missing = tuple(term for term in missing if term not in found)
    found = tuple(term for term in found if term not in missing)
    missing += _unheard_of(demand, code, verdict)
    return Weighing(
        verdict=verdict, found=found, missing=missing, elsewhere=elsewhere, missing_numbers=numbers
    )


def weigh_steps(
    whole: Demand, steps: Sequence[Demand], files: Sequence[Candidate], code: Implementation
) -> Weighing:
    """A use case is spread over several files, so each step is looked for in all of them."""
    in_code = frozenset().union(*(c.file.terms | ids_in(c.file.path) for c in files))
    said = frozenset().union(*(c.file.terms_of(c.passage)[1] for c in files))
    untraced = tuple(
        step.text
        for step in steps
        if share(step.terms, found_in(step.terms, in_code, said)) < _STEP_TRACED
    )
    traced = 1 - len(untraced) / len(steps)
    verdict = next(verdict for verdict, least in _STEPS_FOR.items() if traced >= least)
    missing = _missing(whole, code)
    numbers = tuple(
        quantity
        for quantity in whole.quantities
        if term_ids(quantity.names).isdisjoint(in_code)
        and all(quantity.values.isdisjoint(candidate.file.numbers) for candidate in files)
    )
    said_in_steps = [term for step in steps for term in step.terms]
    known = share(said_in_steps, [code.rarity(term.forms) < 1 for term in said_in_steps])
    lacks = numbers or any(term.is_essential for term in missing) or known < _LEAST_KNOWN
    if verdict is Verdict.EVIDENCE and lacks:
        verdict = Verdict.PARTIAL
    return Weighing(
        verdict=verdict,
        missing=missing + _unheard_of(whole, code, verdict),
        missing_numbers=numbers,
        untraced_steps=untraced,
        steps=len(steps),
    )


def _missing(demand: Demand, code: Implementation) -> tuple[Term, ...]:
    telling = (term for term in demand.terms if term.is_telling)
    return tuple(sorted((t for t in telling if not code.has(t)), key=lambda term: -term.naming))


def _unheard_of(demand: Demand, code: Implementation, verdict: Verdict) -> tuple[Term, ...]:
    """Plainer words that not even a comment has. They explain a gap, but do not make one."""
    if verdict is Verdict.EVIDENCE:
        return ()
    plain = (term for term in demand.terms if not (term.is_telling or term.is_aside))
    return tuple(t for t in plain if t.naming >= _LEAST_NAMING and code.rarity(t.forms) == 1)


def _rare_terms(demand: Demand, found: Sequence[float], code: Implementation) -> float:
    pairs = zip(demand.terms, found, strict=True)
    return sum(value * emphasis(term) * code.rarity(term.stems) for term, value in pairs if value)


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
