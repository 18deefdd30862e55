"""Separate the struck-out words of a line from the rest."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from codeloupe.reading.documents.pdf.geometry import Line, Word

_CLOSING = ",.;:!?)"


def unstruck_text(line: Line) -> str:
    """The line without its struck words. "~~4~~8" is "8", and "$~~4~~8" is "$8"."""
    if not any(word.struck for word in line.words):
        return line.text
    text, spaced = "", False
    for word in line.words:
        spaced = spaced or not word.glued
        if not word.struck:
            closes = word.glued and not word.text.strip(_CLOSING)
            text += f" {word.text}" if spaced and not closes else word.text
            spaced = False
    return text.strip()


def struck_runs(words: Sequence[Word]) -> Iterator[str]:
    for struck, run in groupby(words, key=lambda word: word.struck):
        if struck:
            yield "".join(word.text if word.glued else f" {word.text}" for word in run).strip()
