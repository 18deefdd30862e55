"""Which sources each sentence of an answer quotes, so that it can be erased with them."""

import re
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from codeloupe.evidence import Excerpt
from codeloupe.text.sentences import sentence_spans
from codeloupe.text.tokens import words

_RUN = 6  # words in a row that make a quotation
_FEWEST_WORDS = 3  # of a shorter sentence that is found whole
_LINE = re.compile(r"[^\n]*\n+|[^\n]+")


class Quotable(NamedTuple):
    text: str
    sources: Set[str]


def quotables(places: Iterable[Excerpt]) -> Iterator[Quotable]:
    for place in places:
        yield from (Quotable(text, {place.source}) for text in (place.text, place.label))


def sentences_of(text: str) -> list[str]:
    """Joined, they give the text again."""
    found = []
    for line in _LINE.findall(text):
        starts = [start for start, _ in sentence_spans(line)] or [0]
        found += [line[a:b] for a, b in zip(starts, [*starts[1:], len(line)], strict=True)]
    return found


def quotes(sentence: str, text: str) -> bool:
    own, theirs = words(sentence.casefold()), words(text.casefold())
    shorter = min(len(own), len(theirs))
    if shorter < _FEWEST_WORDS:
        return len(own) > 1 and own == theirs
    return not _runs(own, min(shorter, _RUN)).isdisjoint(_runs(theirs, min(shorter, _RUN)))


def quoted_sources(sentence: str, candidates: Iterable[Quotable]) -> set[str]:
    return {source for one in candidates if quotes(sentence, one.text) for source in one.sources}


def _runs(said: list[str], length: int) -> set[tuple[str, ...]]:
    return {tuple(said[at : at + length]) for at in range(len(said) - length + 1)}
