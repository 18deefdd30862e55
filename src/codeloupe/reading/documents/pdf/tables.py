"""Tables as lines, each row with the header that it stands under."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from codeloupe.reading.documents.pdf.drawings import SNAP
from codeloupe.reading.documents.pdf.geometry import Cell, Line, Table
from codeloupe.reading.documents.rows import (
    MAX_REPEATED_LENGTH,
    could_be_header,
    reads_as_header,
    row_line,
)

LAYOUT_CELL_LENGTH = 600
"""With no header, cells longer than this are boxes of text and not the values of a row."""


class Row(NamedTuple):
    text: str
    cells: list[Cell]


class _Column(NamedTuple):
    """A header cell, measured from the table's edge since margins differ between pages."""

    x0: float
    x1: float
    name: str


class TableReader:
    """Remembers the last header, for a table that continues on the next page."""

    def __init__(self) -> None:
        self._header: list[_Column] = []

    def forget(self) -> None:
        self._header = []

    def read(self, table: Table, text_of: Callable[[Cell], str]) -> Iterator[Row | list[Line]]:
        """The rows of a table. A cell that is a title or a box of text comes as its lines."""
        texts = {cell: text_of(cell) for row in table.rows for cell in row}
        if not any(self._fits(row, table) for row in table.rows[:3]):
            self.forget()
        seen: set[Cell] = set()
        opening = True
        for number, row in enumerate(table.rows):
            new = [cell for cell in row if texts[cell] and cell not in seen]
            seen.update(row)
            if not new:
                continue
            if self._is_header(table, number, texts, opening):
                self._adopt(table, number, texts)
                yield Row(row_line(("", texts[cell]) for cell in new), new)
            elif self._is_text(row, new, texts):
                yield from (cell.lines for cell in new)
            else:
                cells = [c for c in row if c in new or len(texts[c]) <= MAX_REPEATED_LENGTH]
                fits = self._fits(row, table)
                pairs = [(self._name(cell, table) if fits else "", texts[cell]) for cell in cells]
                yield Row(row_line(pairs if fits else (("", texts[cell]) for cell in new)), new)
            opening = len(row) == 1 or (opening and len(new) == 1) or self._groups(table, number)

    def _is_header(self, table: Table, number: int, texts: dict[Cell, str], opening: bool) -> bool:
        row, below = table.rows[number], table.rows[number + 1 :]
        names = [texts[cell] for cell in row]
        if not opening or sum(map(bool, names)) < max(2, len(row) / 2):
            return False
        if names == [column.name for column in self._header]:
            return True
        if _stands_out(row, below):
            return could_be_header(names) or (number == 0 and all(map(_is_bold, row)))
        alike = takewhile(lambda other: len(other) == len(row), below)
        values = [[texts[cell] for cell in other] for other in alike]
        return not self._header and len(values) > len(below) / 2 and reads_as_header(names, values)

    def _groups(self, table: Table, number: int) -> bool:
        """Whether this row is a header whose columns the next row divides further."""
        row, below = table.rows[number], table.rows[number + 1 : number + 2]
        return bool(number == 0 and self._header and below and len(below[0]) > len(row))

    def _adopt(self, table: Table, number: int, texts: dict[Cell, str]) -> None:
        header = []
        for cell in table.rows[number]:
            group = self._name(cell, table) if number == 1 and self._groups(table, 0) else ""
            name = texts[cell] if group == texts[cell] else f"{group} {texts[cell]}".strip()
            header.append(_Column(cell.x0 - table.x0, cell.x1 - table.x0, name))
        self._header = header

    def _fits(self, row: Sequence[Cell], table: Table) -> bool:
        """Whether a row has the header's columns. The rows of a form each have their own."""
        aligned = sum(
            any(abs(cell.x0 - table.x0 - column.x0) <= 2 * SNAP for column in self._header)
            for cell in row
        )
        return len(row) > 1 and aligned >= min(len(row), len(self._header)) > 0

    def _name(self, cell: Cell, table: Table) -> str:
        x0, x1 = cell.x0 - table.x0, cell.x1 - table.x0
        over = [c.name for c in self._header if min(x1, c.x1) - max(x0, c.x0) > 2 * SNAP]
        return " / ".join(filter(None, over)) if len(over) < 4 else ""

    def _is_text(self, row: Sequence[Cell], new: Sequence[Cell], texts: dict[Cell, str]) -> bool:
        if sum(bool(texts[cell]) for cell in row) == 1:
            return True
        return not self._header and any(len(texts[cell]) > LAYOUT_CELL_LENGTH for cell in new)


def _stands_out(row: Sequence[Cell], below: Sequence[Sequence[Cell]]) -> bool:
    """Whether a row is bold or shaded, and the rows under it are not."""
    filled = [cell for cell in row if cell.lines]
    others = [cell for other in below[:4] for cell in other if cell.lines and cell not in row]
    if all(map(_is_bold, filled)) and not (others and all(map(_is_bold, others))):
        return True
    # Every second row of a striped table is shaded too.
    return all(cell.shaded for cell in filled) and not any(cell.shaded for cell in others[1::2])


def _is_bold(cell: Cell) -> bool:
    return not cell.lines or cell.lines[0].bold
