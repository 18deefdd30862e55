"""A model's checked sentences as they are shown, and the chance that they answer rightly."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from codeloupe.evidence import Excerpt
from codeloupe.tools.facts import Facts
from codeloupe.verification.dependents import introduces
from codeloupe.verification.model import Sentence, Verdict, confidence

_ALL_CONFIRMED = 0.92
"""See `docs/benchmarks.md`. The factors below are estimates: too few answers have these faults."""
_NONE_CONFIRMED = 0.5
_OPENING_UNCONFIRMED, _OPENING_REMOVED = 0.9, 0.5
_PARTIAL, _DOUBTED = 0.55, 0.9


def with_places(sentences: Sequence[Sentence]) -> tuple[Sentence, ...]:
    """Where a sentence cites computed facts, it gets the places that they come from."""

    def places(sentence: Sentence) -> Iterator[Excerpt]:
        own = [cited for cited in sentence.citations if not isinstance(cited, Facts)]
        for facts in (cited for cited in sentence.citations if isinstance(cited, Facts)):
            found = facts.places_for(sentence.text, own)
            yield from (place for place in found if not any(map(place.overlaps, own)))
        yield from own

    return tuple(replace(s, citations=tuple(dict.fromkeys(places(s)))) for s in sentences)


def cites_facts(sentences: Sequence[Sentence]) -> bool:
    return any(isinstance(cited, Facts) for s in sentences if s.is_kept for cited in s.citations)


def chance_of_right(sentences: Sequence[Sentence], is_partial: bool, is_doubted: bool) -> float:
    """The first statement counts most, since it is the answer."""
    unconfirmed = min(2 * (1 - confidence(sentences)), 1)
    chance = _ALL_CONFIRMED - (_ALL_CONFIRMED - _NONE_CONFIRMED) * unconfirmed
    stated = (s for s in sentences if s.is_removed or (s.is_kept and not introduces(s)))
    if (first := next(stated, None)) and first.verdict is not Verdict.SUPPORTED:
        chance *= _OPENING_REMOVED if first.is_removed else _OPENING_UNCONFIRMED
    return round(chance * (_PARTIAL if is_partial else 1) * (_DOUBTED if is_doubted else 1), 2)
