"""The rows of a worksheet, streamed from its XML.

openpyxl's streaming reader drops the fonts within a cell, merged cells and conditional formats.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO
from xml.etree.ElementTree import Element, iterparse

from openpyxl.utils.cell import column_index_from_string, get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from codeloupe.reading.documents.common.sheet_tables import Row
from codeloupe.reading.documents.excel.cells import SHEET, CellReader, Style
from codeloupe.reading.documents.rows import MAX_REPEATED_LENGTH, is_figure

_LAST_ROW = 1_048_576
_LAST_COLUMN = 16_384
_EMPTY = Row(())


@dataclass
class Grid:
    name: str
    cells: CellReader
    styles: Mapping[str, Style]
    rows: list[Row] = field(default_factory=list)
    uncalculated: list[str] = field(default_factory=list)
    """The addresses of formulas with no stored result."""
    _struck_columns: set[int] = field(default_factory=set)

    def read(self, xml: IO[bytes]) -> Element:
        """Fills the rows, and returns the rest of the sheet's XML."""
        for _, element in iterparse(xml):
            if element.tag == f"{SHEET}row":
                self._add_row(element)
                element.clear()
            elif element.tag == f"{SHEET}sheetData":
                element.clear()
            elif element.tag == f"{SHEET}col" and self._is_struck(element.get("style")):
                last = min(int(element.attrib["max"]), _LAST_COLUMN)
                self._struck_columns.update(range(int(element.attrib["min"]) - 1, last))
        return element

    def locate(self, row: int, column: int) -> None:
        """Name the cell to which withdrawn text belongs. Both numbers count from 0."""
        self.cells.reader.where = f"sheet {self.name}, {get_column_letter(column + 1)}{row + 1}"

    def value(self, row: int, column: int) -> str:
        return "".join(self.rows[row].values[column : column + 1]) if row < len(self.rows) else ""

    def put(self, row: int, column: int, text: str) -> None:
        self._extend(row + 1)
        values = _with(self.rows[row].values, range(column, column + 1), text)
        self.rows[row] = self.rows[row]._replace(values=values)

    def spread(self, merged: Iterable[CellRange]) -> None:
        """Repeat a merged cell in each row that it covers, and note which columns it groups."""
        for area in merged:
            top, left = area.min_row - 1, area.min_col - 1
            text = self.value(top, left)
            if not text or len(text) > MAX_REPEATED_LENGTH:
                continue
            if area.max_col > area.min_col:
                groups = _with(self.rows[top].groups, range(left, area.max_col), text)
                self.rows[top] = self.rows[top]._replace(groups=groups)
            for number in range(top + 1, min(area.max_row, len(self.rows))):
                if self.rows[number].filled:
                    self.put(number, left, text)

    def declare_table(self, area: CellRange) -> None:
        """The header of a range that is formatted as a table is bold by the table's style."""
        if area.min_row <= len(self.rows):
            row, columns = self.rows[area.min_row - 1], range(area.min_col - 1, area.max_col)
            self.rows[area.min_row - 1] = row._replace(bold_columns=(*row.bold_columns, *columns))

    def _add_row(self, row: Element) -> None:
        number = int(float(row.get("r", len(self.rows) + 1))) - 1
        withdrawn = self.cells.reader.withdrawn
        values: list[str] = []
        bold, amounts, emptied, column = [], [], False, -1
        for cell in row.findall(f"{SHEET}c") if 0 <= number < _LAST_ROW else ():
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) - 1 if letters else column + 1
            if not len(cell):
                continue
            self.locate(number, column)
            style, count = self._style(cell, row, column), len(withdrawn)
            if text := self.cells.text(cell, style):
                values += [""] * (column + 1 - len(values))
                values[column] = text
                bold += [column] if style.font.bold else []
                amounts += [column] if cell.get("t", "n") == "n" and not is_figure(text) else []
            elif cell[0].tag == f"{SHEET}f" and cell.get("t") != "str" and not _stored(cell):
                self.uncalculated.append(f"{get_column_letter(column + 1)}{number + 1}")
            emptied = emptied or (not text and len(withdrawn) > count)
        if values or emptied:
            self._extend(number + 1)
            self.rows[number] = Row(values, tuple(bold), (), tuple(amounts), emptied)

    def _style(self, cell: Element, row: Element, column: int) -> Style:
        style = self.styles.get(cell.get("s", "0"), Style())
        inherits = column in self._struck_columns or self._is_struck(row.get("s"))
        if inherits and "s" not in cell.attrib:
            return style._replace(font=style.font._replace(struck=True))
        return style

    def _is_struck(self, index: str | None) -> bool:
        return index in self.styles and self.styles[index or ""].font.struck

    def _extend(self, count: int) -> None:
        self.rows += [_EMPTY] * (count - len(self.rows))


def _stored(cell: Element) -> str:
    return cell.findtext(f"{SHEET}v") or ""


def _with(values: Sequence[str], columns: range, text: str) -> list[str]:
    padded = [*values, *[""] * (columns.stop - len(values))]
    padded[columns.start : columns.stop] = [text] * len(columns)
    return padded
