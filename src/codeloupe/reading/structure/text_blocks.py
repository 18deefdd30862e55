"""Blocks from Markdown and plain text, whose paragraphs are wrapped over lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from codeloupe.reading.structure.blocks import Block, Cell, Kind, Line
from codeloupe.reading.structure.html_tables import html_rows
from codeloupe.reading.structure.markers import Marker, marker_of
from codeloupe.reading.structure.spans import UNFINISHED_LINE, TextSpan, with_plain_spaces
from codeloupe.text.markdown import one_line

_FENCE = re.compile(r"`{3,}(?!.*`)|~{3,}(?=\s*\w)")
_MARGIN = re.compile(r"^(?:[\s>]|&nbsp;)+|<br ?/?>(?=\s*$)")
_HASHES = re.compile(r"#{1,6}\s+")
_RULE = re.compile(r"([-=~^*_#+])\1{2,}")
_TABLE_RULE = re.compile(r"[-:|\s]+")
_BAR = re.compile(r"(?<!\\)\|")
_FIELD = re.compile(r"\*\*[^*]{1,40}(?::\*\*|\*\*:)")
_SHORTEST_WRAPPED = 60
_SENTENCE_END = (".", ":", ";", "!", "?", "**")


def text_blocks(lines: Sequence[Line]) -> list[Block]:
    blocks: list[Block] = []
    readable, done = list(_readable(lines)), 0
    for start, end in _html_tables(readable):
        blocks += [*_markdown_blocks(readable[done:start]), *html_rows(readable[start:end])]
        done = end
    return blocks + _markdown_blocks(readable[done:])


def _html_tables(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """The first line of each and the line after it. One that is never closed stays text."""
    start = depth = 0
    for at, line in enumerate(lines):
        text = _unquoted(line).lower()
        if depth or text.startswith("<table"):
            start = start if depth else at
            depth = max(depth + text.count("<table") - text.count("</table"), 0)
            if not depth:
                yield start, at + 1


def _markdown_blocks(lines: Sequence[Line]) -> list[Block]:
    blocks: list[Block] = []
    for has_text, run in groupby(lines, key=lambda line: bool(_unquoted(line))):
        if has_text:
            is_announced = bool(blocks) and blocks[-1].words.text.endswith(":")
            blocks += _blocks(list(run), is_announced)
    return blocks


def _readable(lines: Sequence[Line]) -> Iterator[Line]:
    """Code listings and comments become blank lines."""
    closing = ""
    for line in lines:
        text = line.fragment.text.strip()
        hidden = bool(closing)
        if closing:
            closing = "" if closing in text else closing
        elif fence := _FENCE.match(text):
            hidden, closing = True, fence[0]
        elif text.startswith("<!--"):
            hidden, closing = True, "" if "-->" in text else "-->"
        yield line._replace(fragment=line.fragment._replace(text="")) if hidden else line


def _blocks(run: list[Line], is_announced: bool) -> Iterator[Block]:
    """The blocks in lines that have no blank line between them."""
    texts = [with_plain_spaces(_unquoted(line)) for line in run]
    pending: list[Line] = []
    labels: list[str] | None = None
    for line, (text, below) in zip(run, pairwise([*texts, ""]), strict=True):
        starts_table = "|" in text and _is_table_rule(below)
        is_row = (labels is not None and "|" in text) or text.startswith("|")
        is_title = _HASHES.match(text) or (not pending and _RULE.fullmatch(below))
        is_rule = _RULE.fullmatch(text) or _is_table_rule(text)
        apart = starts_table or is_row or is_title or is_rule
        if pending and not marker_of(_unquoted(pending[0])):
            above = _unquoted(pending[-1])
            is_announced |= above.endswith(":")
            is_bare_item = is_announced and _ends_item(above, text)
        else:
            is_bare_item = False
        if pending and (apart or is_bare_item or _starts_block(text, pending)):
            yield _prose(pending)
            pending = []
        if not apart:
            pending.append(line)
        elif starts_table:
            labels = [one_line(text[start:end]) for start, end in _cell_spans(text)]
        elif not is_rule:
            yield _row(line, labels or []) if is_row else _title(line)
    if pending:
        yield _prose(pending)


def _is_table_rule(text: str) -> bool:
    return "|" in text and "-" in text and _TABLE_RULE.fullmatch(text) is not None


def _starts_block(text: str, pending: list[Line]) -> bool:
    """A number or id at the start of a line may only be where a sentence was wrapped."""
    if (marker := marker_of(text)) is None:
        return _FIELD.match(text) is not None
    if marker.style in "-*+•" or pending[-1].fragment.text.rstrip().endswith(_SENTENCE_END):
        return True
    return marker.ordinal in ("1", "a") or marker_of(_words(pending[:1]).text) is not None


def _ends_item(line: str, below: str) -> bool:
    """In a list with no bullets: whether the writer broke the line, and no margin did."""
    if line.endswith((":", ";", "; and", "; or")):
        return True
    is_complete = len(line) < _SHORTEST_WRAPPED or line.endswith(".")
    return is_complete and below[0].isupper() and not UNFINISHED_LINE.search(line)


def _unquoted(line: Line) -> str:
    return _MARGIN.sub("", line.fragment.text).rstrip()


def _words(lines: Sequence[Line]) -> TextSpan:
    return TextSpan(tuple(line.fragment._replace(text=_unquoted(line)) for line in lines))


def _prose(lines: list[Line]) -> Block:
    words = _words(lines)
    if marker := marker_of(words.text):
        raw = lines[0].fragment.text.expandtabs(4)
        indent = (len(raw) - len(raw.lstrip())) // 2
        if not marker.ordinal:
            marker = marker._replace(style=marker.style + " " * indent)
    return Block(Kind.ITEM if marker else Kind.PARAGRAPH, words, lines[0].heading, marker)


def _title(line: Line) -> Block:
    words = _words([line])
    if hashes := _HASHES.match(words.text):
        words = words.cut(hashes.end())
    marker: Marker | None = marker_of(words.text)
    return Block(Kind.HEADING, words, line.heading, marker)


def _cell_spans(text: str) -> list[tuple[int, int]]:
    bars = [bar.start() for bar in _BAR.finditer(text)]
    edges = [*([] if text.startswith("|") else [-1]), *bars, len(text)]
    return [(left + 1, right) for left, right in pairwise(edges)]


def _row(line: Line, labels: list[str]) -> Block:
    words = _words([line])
    cells = tuple(
        Cell(labels[column] if column < len(labels) else "", value, span)
        for column, span in enumerate(_cell_spans(words.text))
        if (value := words.cut(*span))
    )
    return Block(Kind.ROW, words, line.heading, cells=cells)
