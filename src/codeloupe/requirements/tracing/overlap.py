"""Term overlap: the weighted share of a requirement's terms that some code contains."""

from collections.abc import Sequence

from codeloupe.requirements.tracing.code_index import term_ids
from codeloupe.requirements.tracing.query import Term

_SYNONYM = 0.5
_ASIDE = 0.6


def _importance(term: Term) -> float:
    return term.naming * emphasis(term)


def emphasis(term: Term) -> float:
    return _ASIDE if term.is_aside else 1


def share(terms: Sequence[Term], found: Sequence[float]) -> float:
    """How much was found of what an implementation would be expected to mention."""
    return weighted(found, list(map(_importance, terms)))


def weighted(values: Sequence[float], weights: Sequence[float]) -> float:
    return sum(w * value for w, value in zip(weights, values, strict=True)) / (sum(weights) or 1)


def found_in(
    terms: Sequence[Term], code: frozenset[int], said: frozenset[int] = frozenset()
) -> tuple[float, ...]:
    """A comment may put real code in other words, but cannot stand for an essential term."""

    def has(term: Term, stems: frozenset[str]) -> bool:
        ids = term_ids(stems)
        return not (ids.isdisjoint(code) and (term.is_essential or ids.isdisjoint(said)))

    return tuple(1 if has(t, t.stems) else _SYNONYM * has(t, t.synonyms) for t in terms)
