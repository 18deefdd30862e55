"""The rows of a sheet as lines, each data row with its headers. Line N is row N.

A sheet's tables may lie below or beside each other, so each row has headers of its own.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import groupby, islice, pairwise, takewhile, zip_longest
from typing import NamedTuple

from codeloupe.reading.documents.common.passages import Entry
from codeloupe.reading.documents.rows import could_be_header, is_figure, labelled, reads_as_header

LOOK_AHEAD = 20
"""How many rows beside a possible header show what its table is like."""
_LONGEST_NAME = 5
"""In words."""

Header = Sequence[str]


class Row(NamedTuple):
    values: Sequence[str]
    bold_columns: Sequence[int] = ()
    groups: Sequence[str] = ()
    """For each column, the text of the merged cell that spreads over it, if there is one."""
    amount_columns: Sequence[int] = ()
    """Where a number has a unit or a currency, and so may look like a name."""
    emptied: bool = False
    """Whether a cell was withdrawn. Such a row is no gap between tables."""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.values))

    @property
    def columns(self) -> set[int]:
        return {column for column, value in enumerate(self.values) if value}

    @property
    def bold(self) -> bool:
        return bool(self.bold_columns and self.filled) and self.columns <= set(self.bold_columns)

    @property
    def has_only_names(self) -> bool:
        return not self.amount_columns and could_be_header(self.values)

    def within(self, band: range) -> "Row":
        bold, amounts = (
            [column - band.start for column in columns if column in band]
            for columns in (self.bold_columns, self.amount_columns)
        )
        values, groups = self.values[band.start : band.stop], self.groups[band.start : band.stop]
        return Row(values, bold, groups, amounts, self.emptied)


class _Kind(Enum):
    FIGURE = auto()
    CODE = auto()
    """A few words with a digit in them, such as `R-12` or `40 ms`."""
    NAME = auto()
    SENTENCE = auto()


def sheet_entries(rows: Sequence[Row], name: str = "") -> list[Entry]:
    last = max((number for number, row in enumerate(rows, 1) if row.filled), default=0)
    return [
        Entry(labelled(() if _is_note(row) else header, row.values), name)
        for row, header in zip(rows[:last], headers_of(rows[:last]), strict=True)
    ]


def _is_note(row: Row) -> bool:
    return row.filled == 1 and bool(row.values[0]) and not row.emptied


def headers_of(rows: Sequence[Row]) -> list[Header]:
    """For each row, the header of each column. A header row itself has none."""
    headers, starts = _stacked(rows)
    cuts = [start for start in starts if start and not rows[start - 1].filled]
    for top, bottom in pairwise([0, *cuts, len(rows)]):
        headers[top:bottom] = _side_by_side(rows[top:bottom]) or headers[top:bottom]
    return headers


def _side_by_side(rows: Sequence[Row]) -> list[Header]:
    """The headers, if empty columns part the rows into tables that each have their own."""
    used = sorted({column for row in rows for column in row.columns})
    runs = [
        [column for _, column in run]
        for _, run in groupby(enumerate(used), key=lambda pair: pair[1] - pair[0])
    ]
    lefts = [run[0] for run in runs if len(run) > 1]
    if len(lefts) < 2:
        return []
    combined: list[list[str]] = [[] for _ in rows]
    for left, right in pairwise([0, *lefts[1:], used[-1] + 1]):
        headers, starts = _stacked([row.within(range(left, right)) for row in rows])
        if not starts:
            return []
        for whole, header in zip(combined, headers, strict=True):
            whole += [""] * (left - len(whole)) + list(header)
    return list(combined)


def _stacked(rows: Sequence[Row]) -> tuple[list[Header], list[int]]:
    """The header of each row, and the numbers of the rows that are headers."""
    headers: list[Header] = []
    starts: list[int] = []
    header: Header = ()
    data: list[Row] = []
    seen_data = False
    for number, row in enumerate(rows):
        if starts and starts[-1] == number - 1 and _divides(rows[number - 1], row):
            groups = zip_longest(rows[number - 1].groups, header, row.values, fillvalue="")
            header = [" ".join(dict.fromkeys(filter(None, names))) for names in groups]
        elif (opened := _opens(rows, number, header, data, seen_data or bool(starts))) is not None:
            header, data = opened, []
            starts += [number] if opened else []
        elif row.values != header:
            seen_data = seen_data or (number > LOOK_AHEAD and row.filled > 1)
            data += [row] if row.filled > 1 else []
            headers.append(header)
            continue
        headers.append(())
    return headers, starts


def _divides(above: Row, row: Row) -> bool:
    """Whether a row names the columns under the merged cells of a header."""
    return any(above.groups) and row.has_only_names and row.bold == above.bold


def _opens(
    rows: Sequence[Row], number: int, header: Header, data: Sequence[Row], within_table: bool
) -> Header | None:
    """The header of the table that this row opens, if it opens one. It is empty when in doubt."""
    row = rows[number]
    if not within_table:
        return row.values if _is_header(rows, number) else None
    after_gap = rows[number - 1].filled < 2 and not rows[number - 1].emptied
    if not (after_gap or row.bold) or row.values == header or not _is_header(rows, number):
        return None
    below = list(takewhile(lambda other: other.filled > 1, rows[number + 1 : number + LOOK_AHEAD]))
    if data and below and _is_subheading(row, header, data[-1], below[0]):
        return None
    if after_gap and row.bold:
        return row.values
    if not after_gap:
        opens = data and not data[-1].bold and row.filled >= sum(map(bool, header))
        return row.values if opens and below and _stands_out(row, below) else None
    return _unstyled_header(row, header, data[-LOOK_AHEAD:], below)


def _is_subheading(row: Row, header: Header, above: Row, below: Row) -> bool:
    """Whether the identifiers count on across it, as from `R-7` to `R-8`, in the same columns."""
    named = {column for column, name in enumerate(header) if name}
    if not row.columns <= named or set(filter(None, row.values)) & set(header):
        return False
    last, following = above.values[0], below.values[0]
    numbers = [[int(number) for number in re.findall(r"\d{1,9}", one)] for one in (last, following)]
    is_series = _kind(last) is _Kind.CODE and _has_identifier_like(above, below)
    return is_series and numbers[0] < numbers[1]


def _unstyled_header(
    row: Row, header: Header, above: Sequence[Row], below: Sequence[Row]
) -> Header | None:
    """Empty rows also group the rows of one table, so what the cells hold has to decide."""
    if not below or (header and not above) or not _could_name(row, [*above, *below]):
        return None
    named = {column for column, name in enumerate(header) if name}
    shares_a_name = bool(set(filter(None, row.values)) & set(header))
    lies_elsewhere = not row.columns <= named.union(*(other.columns for other in above))
    if shares_a_name or _stands_out(row, below):
        return row.values
    if lies_elsewhere or _stands_out(row, above):
        is_header = reads_as_header(row.values, [other.values for other in below])
        return row.values if is_header else ()
    goes_on = any(_cells(below, column) & _cells(above, column) for column in named)
    return None if goes_on or len(above) < 2 or row.columns != below[0].columns else ()


def _could_name(row: Row, others: Sequence[Row]) -> bool:
    """Headers are short and differ from each other and from the values in their columns."""
    names = [value for value in row.values if value]
    years = [int(name) for name in names if name.isdecimal()]
    return (
        len(set(names)) == len(names)
        and all(_kind(name) is not _Kind.SENTENCE for name in names)
        and all(abs(later - earlier) == 1 for earlier, later in pairwise(years))
        and not any(row.values[column] in _cells(others, column) for column in row.columns)
        and (len(years) != 1 or _stands_out(row, others))
    )


def _stands_out(row: Row, others: Sequence[Row]) -> bool:
    """Whether it has a name in a column where the others all have figures, codes or sentences."""
    years = sum(map(str.isdecimal, row.values))
    for column in row.columns:
        kinds = {_kind(value) for value in _cells(others, column)}
        own = _Kind.NAME if years > 1 else _kind(row.values[column])
        if len(kinds) == 1 and not kinds & {own, _Kind.NAME} and own is not _Kind.FIGURE:
            return True
    return False


def _cells(rows: Sequence[Row], column: int) -> set[str]:
    return {value for row in rows for value in row.values[column : column + 1] if value}


def _kind(value: str) -> _Kind:
    if is_figure(value):
        return _Kind.FIGURE
    if len(value.split()) > _LONGEST_NAME or (" " in value and value.endswith(".")):
        return _Kind.SENTENCE
    return _Kind.CODE if re.search(r"\d", value) else _Kind.NAME


def _following(rows: Sequence[Row], number: int) -> Iterator[Row]:
    return (rows[index] for index in range(number + 1, len(rows)))


def _is_header(rows: Sequence[Row], number: int) -> bool:
    row = rows[number]
    if not row.has_only_names or (row.values[0].endswith(":") and not row.bold):
        return False
    below = list(islice((other for other in _following(rows, number) if other.filled), LOOK_AHEAD))
    if not below or _has_identifier_like(row, below[0]):
        return False
    if _divides(row, below[0]) or (row.bold and not below[0].bold and below[0].filled > 1):
        return True
    # The rows before the next gap are surely of this table; those after it may be of a wider one.
    block = list(
        takewhile(lambda other: other.filled, islice(_following(rows, number), LOOK_AHEAD))
    )
    if block and all(other.columns == row.columns for other in block) and _is_table(row, block):
        return True
    # Lines such as "Project, Atlas" above a table are narrower than the table.
    widths = sorted(other.filled for other in below)
    usual = widths[len(widths) * 3 // 4]
    names_all = row.filled >= usual or (not row.values[0] and row.filled == usual - 1)
    wider_header_follows = any(
        other.filled > row.filled and other.has_only_names for other in below[:5]
    )
    return names_all or (row.filled > usual / 2 and not wider_header_follows)


def _is_table(row: Row, block: Sequence[Row]) -> bool:
    """Two columns and two rows may as well be two facts, such as "Owner, Ann" and "Draft, 2"."""
    return (len(block) > 1 or row.filled > 2) and _stands_out(row, block)


def _has_identifier_like(row: Row, below: Row) -> bool:
    """`R-1` above `R-2` is data, however much the rest of its row looks like a header."""
    shape, next_shape = (re.sub(r"\d+", "0", other.values[0]) for other in (row, below))
    return "0" in shape and shape == next_shape
