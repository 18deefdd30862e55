"""Chunking: cut text into passages when there is no syntax to follow."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from codeloupe.reading.model import Passage

if TYPE_CHECKING:
    from langchain_text_splitters import TextSplitter

PASSAGE_SIZE = 1500
"""The characters in a full passage."""
MAX_PASSAGE_LINES = 99
DATA_PASSAGE_SIZE = 6000
"""Data is never embedded and seldom quoted, so fewer and larger passages serve it."""

_BREAKS_IN_A_LINE = (". ", "。", "; ", " ", "\t", ",", ";")
_VISIBLE = re.compile(r"\S")


class Span(NamedTuple):
    """A stretch of text and the heading that it stands under."""

    start: int
    end: int
    heading: str = ""


def cut_text(
    text: str,
    start: int = 0,
    end: int | None = None,
    *,
    heading: str = "",
    size: int = PASSAGE_SIZE,
) -> list[Passage]:
    """Cut `text[start:end]` between paragraphs, else between lines, else within a line.

    Offsets and line numbers count from the beginning of `text`. No passage is longer than `size`.
    """
    return cut_sections(text, [Span(start, len(text) if end is None else end, heading)], size)


def cut_sections(text: str, sections: Iterable[Span], size: int = PASSAGE_SIZE) -> list[Passage]:
    """`cut_text` for many sections, given in order, in one pass over the text."""
    pieces = (piece for section in sections for piece in _paragraph_groups(text, section, size))
    return to_passages(text, pieces)


def cut_data(text: str) -> list[Passage]:
    """Cut text that has no paragraphs to respect into large windows of lines."""
    return to_passages(text, windows(text, Span(0, len(text)), DATA_PASSAGE_SIZE, max_lines=None))


def min_passage_size(size: int) -> int:
    """A passage shorter than this says too little to stand alone."""
    return size // 8


def windows(
    text: str, span: Span, size: int, max_lines: int | None = MAX_PASSAGE_LINES
) -> Iterator[Span]:
    """Fill pieces with whole lines. Only a line that is longer than `size` is split."""
    start = span.start
    while start < span.end:
        end = _window_end(text, start, span.end, size)
        if max_lines and text.count("\n", start, end) >= max_lines:
            end = start
            for _ in range(max_lines):
                end = text.index("\n", end) + 1
        yield Span(start, end, span.heading)
        start = end


def to_passages(text: str, spans: Iterable[Span]) -> list[Passage]:
    """Number the lines of ordered spans, leaving out the blank lines at their edges."""
    passages = []
    counted, line = 0, 1
    for start, end, heading in spans:
        first = _VISIBLE.search(text, start, end)
        if first is None:
            continue
        start = max(start, text.rfind("\n", start, first.start()) + 1)
        line_end = text.find("\n", start + len(text[start:end].rstrip()), end)
        end = end if line_end < 0 else line_end
        start_line = line + text.count("\n", counted, start)
        counted, line = end, start_line + text.count("\n", start, end)
        passages.append(Passage(start, end, start_line, line, heading))
    return passages


def _window_end(text: str, start: int, end: int, size: int) -> int:
    if end - start <= size:
        return end
    line_end = text.rfind("\n", start, start + size + 1)
    if line_end >= 0:
        return line_end + 1
    # Leave more than `min_passage_size` of the line for its last piece.
    line_end = text.find("\n", start + size, min(end, start + 2 * size))
    limit = min(start + size, (end if line_end < 0 else line_end) - min_passage_size(size))
    for mark in _BREAKS_IN_A_LINE:
        found = text.rfind(mark, (start + limit) // 2, limit)
        if found >= 0:
            return found + len(mark)
    return limit


def _paragraph_groups(text: str, section: Span, size: int) -> Iterator[Span]:
    start, end, heading = section
    if end - start <= size:
        yield from windows(text, section, size)
        return
    end = start
    for chunk in _splitter(size).split_text(text[section.start : section.end]):
        # Around a long paragraph the splitter leaves short pieces, such as the title above it.
        if end - start >= min_passage_size(size) and end - start + len(chunk) > size:
            yield from windows(text, Span(start, end, heading), size)
            start = end
        end += len(chunk)
    yield from windows(text, Span(start, end, heading), size)


@cache
def _splitter(size: int) -> "TextSplitter":
    """A splitter that drops nothing, so that the lengths of its chunks add up to offsets."""
    from langchain_text_splitters import RecursiveCharacterTextSplitter  # Slow to import.

    # Long lines are left to `windows`: word by word, the splitter takes seconds per megabyte.
    return RecursiveCharacterTextSplitter(
        separators=["\n\n", "\n"],
        keep_separator="end",
        strip_whitespace=False,
        chunk_size=size,
        chunk_overlap=0,
    )
