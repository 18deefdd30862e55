"""Vertical tables, which give one requirement with a row for each field: ID, description, etc."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from codeloupe.reading.structure.blocks import Block, Cell, Kind
from codeloupe.reading.structure.markers import ID
from codeloupe.reading.structure.spans import TextSpan, join_spans
from codeloupe.text.markdown import one_line
from codeloupe.text.patterns import any_of

_STATES_IT = any_of("description requirement statement user_story")
_FIELD = any_of(
    r"(?:req(?:uirement|\.)?_)?(?:id|identifier|number) title name rationale priority source "
    r"dependencies status fit_criterion verification"
)
_ID = re.compile(ID)


def merge_vertical_tables(blocks: Sequence[Block]) -> Iterator[Block]:
    """Turn each such table into one row, whose labels are the names of its fields."""
    for is_table, run in groupby(blocks, lambda b: b.kind is Kind.ROW and len(b.cells) in (1, 2)):
        rows = list(run)
        names = [_name(row) for row in rows] if is_table else []
        if any(map(_STATES_IT.fullmatch, names)) and any(map(_FIELD.fullmatch, names)):
            yield from map(_as_row, _records(rows))
        else:
            yield from rows


def _name(row: Block) -> str:
    return one_line(row.cells[0].words.text).rstrip(": ")


def _records(rows: list[Block]) -> Iterator[list[Block]]:
    """The next record begins where a field comes again."""
    record: list[Block] = []
    for row in rows:
        if _name(row) in map(_name, record):
            yield record
            record = []
        record.append(row)
    yield record


def _as_row(record: list[Block]) -> Block:
    cells, offset = [], 0
    for row in record:
        if len(row.cells) == 2:
            _, words, (start, end) = row.cells[1]
            cells.append(Cell(_name(row), words, (offset + start, offset + end)))
        offset += len(row.words.text) + 1
    if _ID.fullmatch(header := record[0].cells[-1].label):  # the first row was taken for a header
        own_id = TextSpan((record[0].words.fragments[0]._replace(text=header),))
        cells.insert(0, Cell("ID", own_id, (0, 0)))
    return replace(record[0], words=join_spans(row.words for row in record), cells=tuple(cells))
