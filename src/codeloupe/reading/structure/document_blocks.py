"""Blocks from PDF and Office files, whose readers put each paragraph or row on one line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from codeloupe.evidence import Unit
from codeloupe.reading.documents.rows import CELL_SEPARATOR, MAX_LABEL_LENGTH
from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.reading.structure.blocks import Block, Cell, Kind, Line
from codeloupe.reading.structure.markers import marker_of
from codeloupe.reading.structure.spans import UNFINISHED_LINE, TextSpan, join_spans

_LABEL = re.compile(rf"(.{{1,{MAX_LABEL_LENGTH}}}?): ")
_FINISHED = re.compile(r"""[.!?:;][)"”’\]]*(?:\^\d+)?$|; (?:and|or)$""")
_MID_PHRASE = re.compile(r"\b(?:the|an?|of|in|on|with|by|over|under|via|[Ss]ection|version)$")
_INNER_MARKER = re.compile(r"(?<!\S)\(?(?:\d{1,3}|[a-z])[.)](?= )")
_FOOTNOTE = re.compile(r"\^\d|\[\^")
_SHORTEST_RUN_ON = 60
"""A shorter line with no full stop, at the foot of a page, is more likely a title or a label."""
_MOST_BREAKS = 8


def document_blocks(lines: Sequence[Line]) -> list[Block]:
    titles = {title for line in lines for title in line.heading.split(HEADING_SEPARATOR)}
    blocks: list[Block] = []
    labels: set[str] = set()
    for line in lines:
        if line.fragment.text.strip():
            block = _block(line, titles, labels)
            labels.update(cell.label for cell in block.cells if cell.label)
            if not _join_across_break(blocks, block):
                blocks.append(block)
    headers = {at for at, pair in enumerate(pairwise(blocks)) if _is_header(*pair)}
    return [block for at, block in enumerate(blocks) if at not in headers]


def _block(line: Line, titles: set[str], labels: set[str]) -> Block:
    text = line.fragment.text
    words = TextSpan((line.fragment,))
    is_row = CELL_SEPARATOR in text or text.partition(": ")[0] in labels
    if text.rstrip(": ") in titles and not is_row:
        return Block(Kind.HEADING, words, line.heading, marker_of(text))
    if is_row or line.fragment.page.unit is Unit.SHEET:
        return Block(Kind.ROW, words, line.heading, cells=tuple(_cells(words, labels)))
    marker = marker_of(text)
    return Block(Kind.ITEM if marker else Kind.PARAGRAPH, words, line.heading, marker)


def _cells(row: TextSpan, known: set[str]) -> Iterator[Cell]:
    texts = row.text.split(CELL_SEPARATOR)
    labels = [_LABEL.match(text) for text in texts]
    has_header = len(texts) > 1 and 2 * sum(map(bool, labels)) > len(texts)
    start = 0
    for text, found in zip(texts, labels, strict=True):
        label = found[1] if found and (has_header or found[1] in known) else ""
        end = start + len(text)
        if words := row.cut(start + len(label) + 2 if label else start, end):
            yield Cell(label, words, (start, end))
        start = end + len(CELL_SEPARATOR)


def _is_header(block: Block, below: Block) -> bool:
    if any(cell.label for cell in block.cells):
        return False
    names = {cell.words.text.rstrip(": ") for cell in block.cells}
    return any(cell.label in names for cell in below.cells)


def _join_across_break(blocks: list[Block], block: Block) -> bool:
    """Join a block to the one that a page or column break parted it from."""
    if not blocks or block.words.page.unit is not Unit.PAGE or _FOOTNOTE.match(block.words.text):
        return False
    at = len(blocks) - 1
    while at and _FOOTNOTE.match(blocks[at].words.text):
        at -= 1
    before = blocks[at]
    if before.kind is Kind.ROW and (longer := _with_next_item(before, block)):
        blocks[at] = longer
        return True
    if len(before.words.fragments) > _MOST_BREAKS:
        return False
    new_page = before.words.fragments[-1].page != block.words.page
    words = join_spans([before.words, block.words])
    if before.kind is block.kind is Kind.ROW and new_page and _row_runs_on(before, block):
        rest = {cell.label: cell.words for cell in block.cells}
        cells = tuple(
            cell._replace(words=join_spans([cell.words, rest.get(cell.label, TextSpan())]))
            for cell in before.cells
        )
        blocks[at] = replace(before, words=words, cells=cells)
        return True
    if before.kind in (Kind.PARAGRAPH, Kind.ITEM) and _continues(before, block, new_page):
        blocks[at] = replace(before, words=words)
        return True
    return False


def _with_next_item(row: Block, item: Block) -> Block | None:
    """On a page that holds only the end of one cell, the cell's list looks like any other."""
    if not (item.marker and item.marker.ordinal) or item.words.page == row.words.page:
        return None
    for at, cell in enumerate(row.cells):
        inner = [marker_of(f"{found} .") for found in _INNER_MARKER.findall(cell.words.text)]
        if inner and inner[-1] and item.marker.follows(inner[-1]):
            cells = list(row.cells)
            cells[at] = cell._replace(words=join_spans([cell.words, item.words]))
            return replace(row, words=join_spans([row.words, item.words]), cells=tuple(cells))
    return None


def _continues(before: Block, block: Block, new_page: bool) -> bool:
    """A line that begins "SIP2 protocol" or "2.2 at level AA" may only look like a new item."""
    if block.kind is Kind.ITEM and block.own_id and block.words.text[0].isalnum():
        return block.body.text[0].islower() and bool(_MID_PHRASE.search(before.words.text[-20:]))
    return block.kind is Kind.PARAGRAPH and _runs_on(before, block.words.text, new_page)


def _row_runs_on(before: Block, row: Block) -> bool:
    """The rest of a row lacks the first cell, or begins it in mid-sentence."""
    earlier = [cell.label for cell in before.cells]
    if not row.cells or not all(earlier) or any(cell.label not in earlier for cell in row.cells):
        return False
    first = row.cells[0]
    if first.label == earlier[0]:
        return first.words.text[0].islower() and not before.cells[0].words.text[0].islower()
    return True


def _runs_on(before: Block, text: str, new_page: bool) -> bool:
    ending = before.words.text[-40:]
    if _FINISHED.search(ending) or (ending.endswith((", and", ", or")) and not new_page):
        return False
    if UNFINISHED_LINE.search(ending):
        return new_page or not text[0].isupper() or len(before.words.text) >= _SHORTEST_RUN_ON
    is_long = len(before.words.text) >= _SHORTEST_RUN_ON
    if text[0].islower():
        return new_page or is_long
    return new_page and is_long and before.kind is Kind.PARAGRAPH
