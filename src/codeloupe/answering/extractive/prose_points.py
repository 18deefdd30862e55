"""The sentences of a document or a page of prose that bear on a question."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from codeloupe.answering.extractive.points import Point, Sought, one_line
from codeloupe.evidence import Unit
from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.search.hits import Hit
from codeloupe.text.sentences import sentence_spans
from codeloupe.verification.model import Form, taken

_SHORT = 90  # characters; a shorter sentence needs the next one to make sense
_LONG = 600
_NEARLY_AS_GOOD = 0.8
_OPENING_BONUS = 0.5
_CODE_PENALTY = 0.3
_PARAGRAPH = re.compile(r"^```.*?^```|(?:[^\n]*\S[^\n]*\n?)+", re.MULTILINE | re.DOTALL)
_ITEM = re.compile(r"[^\n]+(?:\n(?!\s*(?:[-*+|#]|\d+\.))[^\n]+)*")
_LIST_MARK = re.compile(r"\s*(?:[-*+•●○▪]|\(?\w{1,3}[.)])\s")
_TITLE = re.compile(r"#+ .*\n?|(?:\W{3,}\n)?.*\n([^\w\s])\1{2,}\s*|\.\. .*(?:\n[ \t]+:.*)*\n?")


class Piece(NamedTuple):
    """A sentence, a table row or a block of example code."""

    start: int
    end: int
    paragraph: int
    text: str
    is_code: bool


def prose_point(hit: Hit, sought: Sought, stating: int | None = None) -> Point | None:
    """`stating` is the piece to start at, where it is known to state the answer."""
    pieces = list(pieces_of(hit))
    if not pieces:
        return None
    heading = hit.heading.split(HEADING_SEPARATOR)[-1]
    similarities = sought.similarities([piece.text for piece in pieces])
    scores = [
        sought.coverage(f"{hit.path} {heading} {piece.text}") + near - _CODE_PENALTY * piece.is_code
        for piece, near in zip(pieces, similarities, strict=True)
    ]
    relevance = max(scores)
    scores[0] += _OPENING_BONUS * sought.coverage(heading)  # a section on the subject opens with it
    first = scores.index(max(scores)) if stating is None else stating
    chosen = [pieces[first]]
    for piece, score in zip(pieces[first + 1 :], scores[first + 1 :], strict=True):
        if not _belongs(piece, chosen, as_good=score > _NEARLY_AS_GOOD * relevance):
            break
        chosen.append(piece)
    start, end = chosen[0].start, chosen[-1].end
    exact = hit.text[start:end].rstrip()
    first_line = hit.start_line + hit.text.count("\n", 0, start)
    cited = hit.lines(first_line, first_line + exact.count("\n"))
    if hit.unit is not Unit.LINES:
        cited = replace(cited, text=exact)  # so that only these words are marked on the page
    paragraphs = groupby(chosen, key=lambda piece: piece.paragraph)
    text = "\n".join(" ".join(piece.text for piece in group) for _, group in paragraphs)
    return Point((taken(text, Form.QUOTATION, cited),), relevance)


def _belongs(piece: Piece, chosen: list[Piece], as_good: bool) -> bool:
    """Whether the next piece finishes the thought of those chosen so far."""
    last = chosen[-1]
    if piece.end - chosen[0].start > _LONG:
        return False
    if last.text.endswith((":", "?")):
        return True
    if piece.paragraph == last.paragraph:
        return as_good or last.end - chosen[0].start < _SHORT
    return any(p.text.endswith(":") for p in chosen) and bool(_LIST_MARK.match(piece.text))


def pieces_of(hit: Hit) -> Iterator[Piece]:
    blocks = list(_blocks(hit))
    body = [block for block in blocks if block[1].strip() not in hit.heading] or blocks
    for at, text, is_code in body:
        if is_code:
            yield Piece(at, at + len(text), at, textwrap.dedent(text).rstrip(), True)
            continue
        is_table_row = " | " in text and len(text) < _LONG
        for start, end in [(0, len(text))] if is_table_row else sentence_spans(text):
            yield Piece(at + start, at + end, at, one_line(text[start:end]), False)


def _blocks(hit: Hit) -> Iterator[tuple[int, str, bool]]:
    """Each paragraph or list item with its offset, and whether it is code."""
    if hit.unit is not Unit.LINES:  # a document's line is a paragraph
        yield from ((line.start(), line[0], False) for line in re.finditer(r"[^\n]+", hit.text))
        return
    for paragraph in _PARAGRAPH.finditer(hit.text):
        at, text = paragraph.start(), paragraph[0]
        is_indented = text.startswith(("  ", "\t")) and not text.rstrip().endswith((".", ":"))
        if text.startswith("```") or (is_indented and not _LIST_MARK.match(text)):
            yield at, text, True
        elif not _TITLE.fullmatch(text):
            yield from ((at + item.start(), item[0], False) for item in _ITEM.finditer(text))
