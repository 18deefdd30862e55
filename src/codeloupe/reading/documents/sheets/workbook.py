"""An Excel workbook as one part per sheet."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import IO, TYPE_CHECKING
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

import openpyxl
from openpyxl.worksheet.cell_range import CellRange

from codeloupe.errors import UnreadableError
from codeloupe.reading.documents.limits import check_page_count
from codeloupe.reading.documents.markup import name_of
from codeloupe.reading.documents.office import office_package
from codeloupe.reading.documents.passages import part_of
from codeloupe.reading.documents.rows import MAX_REPEATED_LENGTH
from codeloupe.reading.documents.sheets.lines import Row, sheet_entries
from codeloupe.reading.documents.sheets.values import shown
from codeloupe.reading.model import Reading, ReadOptions
from codeloupe.wording import some_of

if TYPE_CHECKING:
    from openpyxl.worksheet._read_only import ReadOnlyWorksheet

_CELLS_NAMED = 5
_LAST_ROW = 1_048_576


@dataclass
class _Structure:
    """What openpyxl leaves out when it streams a sheet."""

    merged: list[CellRange] = field(default_factory=list)
    uncalculated: list[str] = field(default_factory=list)


def read_workbook(data: bytes, options: ReadOptions) -> Reading:
    parts, problems = [], []
    with office_package(data, options, "Excel", ".xlsx") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about features that saving would lose.
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        check_page_count(len(workbook.sheetnames), "sheets", options)
        for sheet in workbook.worksheets:
            path = sheet._worksheet_path  # type: ignore[attr-defined]
            with ZipFile(file) as package, package.open(path) as xml:
                structure = _structure(xml)
            rows = list(_rows(sheet))
            _spread_merged_cells(rows, structure.merged)
            if entries := sheet_entries(rows, sheet.title):
                number = workbook.sheetnames.index(sheet.title) + 1
                parts.append(part_of(entries, number, sheet.title))
            if structure.uncalculated:
                problems.append(_uncalculated(sheet.title, structure.uncalculated))
    if not parts:
        advice = problems or ["check that it is the right file."]
        raise UnreadableError(f"This workbook has no values: {' '.join(advice)}")
    return Reading(tuple(parts), tuple(problems))


def _rows(sheet: "ReadOnlyWorksheet") -> Iterator[Row]:
    sheet.reset_dimensions()  # Many programs store a wrong size, which would cut the sheet short.
    for row in islice(sheet.rows, _LAST_ROW):
        filled = {column: cell for column, cell in enumerate(row) if cell.value is not None}
        values = [""] * (max(filled, default=-1) + 1)
        for column, cell in filled.items():
            values[column] = shown(cell.value, cell.number_format or "")
        yield Row(values, bool(filled) and all(cell.font.b for cell in filled.values()))


def _structure(xml: IO[bytes]) -> _Structure:
    found = _Structure()
    for _, element in iterparse(xml):
        match name_of(element):
            case "mergeCell":
                found.merged.append(CellRange(element.attrib["ref"]))
            case "row":
                found.uncalculated += (
                    cell.get("r", "?")
                    for cell in element
                    if len(cell) and name_of(cell[0]) == "f"
                    if not cell.findtext("{*}v") and cell.get("t") != "str"
                )
                element.clear()
    return found


def _spread_merged_cells(rows: list[Row], merged: Sequence[CellRange]) -> None:
    """Repeat a merged cell in each row that it covers, and note which columns it groups."""
    for area in merged:
        top, left = area.min_row - 1, area.min_col - 1
        text = "".join(rows[top].values[left : left + 1]) if top < len(rows) else ""
        if not text or len(text) > MAX_REPEATED_LENGTH:
            continue
        if area.max_col > area.min_col:
            groups = _with(rows[top].groups, range(left, area.max_col), text)
            rows[top] = rows[top]._replace(groups=groups)
        for number in range(top + 1, min(area.max_row, len(rows))):
            if rows[number].filled:
                values = _with(rows[number].values, range(left, left + 1), text)
                rows[number] = rows[number]._replace(values=values)


def _with(values: Sequence[str], columns: range, text: str) -> list[str]:
    padded = [*values, *[""] * (columns.stop - len(values))]
    padded[columns.start : columns.stop] = [text] * len(columns)
    return padded


def _uncalculated(sheet: str, cells: Sequence[str]) -> str:
    return (
        f"formulas with no stored result were not read in sheet {sheet}: "
        f"{some_of(cells, _CELLS_NAMED)}. Open the file in Excel and save it again."
    )
