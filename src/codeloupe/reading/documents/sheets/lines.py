"""The rows of a sheet as lines, each data row with its headers. Line N is row N."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from codeloupe.reading.documents.passages import Entry
from codeloupe.reading.documents.rows import could_be_header, labelled

LOOK_AHEAD = 20
"""How many rows below a possible header show how wide its table is."""


class Row(NamedTuple):
    values: Sequence[str]
    bold: bool = False
    groups: Sequence[str] = ()
    """For each column, the text of the merged cell that spreads over it, if there is one."""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.values))


def sheet_entries(rows: Sequence[Row], name: str = "") -> list[Entry]:
    last = max((number for number, row in enumerate(rows, 1) if row.filled), default=0)
    return [Entry(line, name) for line in _lines(rows[:last])]


def _lines(rows: Sequence[Row]) -> Iterator[str]:
    header: Sequence[str] = ()
    header_row = -2
    seen_data = False
    for number, row in enumerate(rows):
        if header_row == number - 1 and _divides(rows[header_row], row):
            groups = zip_longest(rows[header_row].groups, header, row.values, fillvalue="")
            header = [" ".join(dict.fromkeys(filter(None, names))) for names in groups]
        elif _may_open_table(rows, number, seen_data or bool(header)) and _is_header(rows, number):
            header, header_row = row.values, number
        elif row.values != header:
            seen_data = seen_data or (number > LOOK_AHEAD and row.filled > 1)
            is_note = row.filled == 1 and bool(row.values[0])
            yield labelled(() if is_note else header, row.values)
            continue
        yield labelled((), row.values)


def _divides(above: Row, row: Row) -> bool:
    """Whether a row names the columns under the merged cells of a header."""
    return any(above.groups) and could_be_header(row.values) and row.bold == above.bold


def _may_open_table(rows: Sequence[Row], number: int, within_table: bool) -> bool:
    """A second table shows by a bold row after a gap or a title. Empty rows alone prove nothing."""
    return not within_table or (rows[number].bold and rows[number - 1].filled < 2)


def _is_header(rows: Sequence[Row], number: int) -> bool:
    row = rows[number]
    if not could_be_header(row.values) or (row.values[0].endswith(":") and not row.bold):
        return False
    following = (rows[index] for index in range(number + 1, len(rows)))
    below = list(islice((other for other in following if other.filled), LOOK_AHEAD))
    if not below or _has_identifier_like(row, below[0]):
        return False
    if _divides(row, below[0]) or (row.bold and not below[0].bold and below[0].filled > 1):
        return True
    # Lines such as "Project, Atlas" above a table are narrower than the table.
    widths = sorted(other.filled for other in below)
    usual = widths[len(widths) * 3 // 4]
    names_all = row.filled >= usual or (not row.values[0] and row.filled == usual - 1)
    wider_header_follows = any(
        other.filled > row.filled and could_be_header(other.values) for other in below[:5]
    )
    return names_all or (row.filled > usual / 2 and not wider_header_follows)


def _has_identifier_like(row: Row, below: Row) -> bool:
    """`R-1` above `R-2` is data, however much the rest of its row looks like a header."""
    shape, next_shape = (re.sub(r"\d+", "0", other.values[0]) for other in (row, below))
    return "0" in shape and shape == next_shape
