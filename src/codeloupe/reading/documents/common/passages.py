"""The lines of a document as a part, with passages that follow its headings."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from codeloupe.reading.chunking import Span, to_passages, windows
from codeloupe.reading.model import HEADING_SEPARATOR, Part

DOCUMENT_PASSAGE_SIZE = 900
"""The characters in a full passage. A remainder too short to stand alone comes on top."""
_MIN_PASSAGE_SIZE = DOCUMENT_PASSAGE_SIZE // 8
_SENTENCE_END = re.compile(r"(?<=[^A-Z][.!?\]]) (?=[^a-z0-9\[^])|(?<=[。！？])| (?=[|•] )")


class Entry(NamedTuple):
    """One line of a part: a paragraph, heading, list item or table row."""

    text: str
    heading: str = ""
    is_heading: bool = False


class Outline:
    """The path of headings above the current line."""

    def __init__(self) -> None:
        self._open: list[tuple[int, str]] = []

    def heading(self, text: str, level: int) -> Entry:
        self._open = [above for above in self._open if above[0] < level]
        self._open.append((level, text.rstrip(": ")))
        return self.body(text)._replace(is_heading=True)

    def body(self, text: str) -> Entry:
        return Entry(text, HEADING_SEPARATOR.join(title for _, title in self._open))


def part_of(entries: Sequence[Entry], page: int | None = None, page_label: str = "") -> Part:
    text = "".join(f"{entry.text}\n" for entry in entries)
    pieces: list[Span] = []
    start = 0
    for entry, heading in zip(entries, _sections(entries), strict=True):
        pieces += _pieces(text, Span(start, start + len(entry.text), heading))
        start += len(entry.text) + 1
    sections = groupby(pieces, key=lambda piece: piece.heading)
    spans = (span for _, section in sections for span in _packed(list(section)))
    return Part(text, tuple(to_passages(text, spans)), page=page, page_label=page_label)


def _sections(entries: Sequence[Entry]) -> list[str]:
    """The heading path of each line. A heading goes with the text below it, if there is any."""
    bodies = [entry for entry in entries if entry.text and not entry.is_heading] or entries
    paths, below = [], bodies[-1].heading if bodies else ""
    for entry in reversed(entries):
        if entry.text and not entry.is_heading:
            below = entry.heading
        paths.append(below)
    return paths[::-1]


def _pieces(text: str, line: Span) -> Iterator[Span]:
    """A line that fits a passage, or else its sentences."""
    start = line.start
    if line.end - start > DOCUMENT_PASSAGE_SIZE:
        for stop in _SENTENCE_END.finditer(text, start, line.end):
            yield from windows(text, Span(start, stop.start(), line.heading), DOCUMENT_PASSAGE_SIZE)
            start = stop.end()
    yield from windows(text, Span(start, line.end, line.heading), DOCUMENT_PASSAGE_SIZE)


def _packed(pieces: Sequence[Span]) -> Iterator[Span]:
    start, end, heading = pieces[0]
    for piece in pieces[1:]:
        too_long = piece.end - start > DOCUMENT_PASSAGE_SIZE
        rest_is_short = (
            pieces[-1].end - piece.start < _MIN_PASSAGE_SIZE
            and pieces[-1].end - start <= DOCUMENT_PASSAGE_SIZE + _MIN_PASSAGE_SIZE
        )
        if too_long and end - start >= _MIN_PASSAGE_SIZE and not rest_is_short:
            yield Span(start, end, heading)
            start = piece.start
        end = piece.end
    yield Span(start, end, heading)
