"""Each sheet as a grid: what its cells show, and which of them can be filled in."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import product
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter
from openpyxl.utils.datetime import WINDOWS_EPOCH

from codeloupe.questionnaires.files.excel_rules import Lists, area_of, rules_of
from codeloupe.questionnaires.files.grid import Cell, Grid
from codeloupe.questionnaires.files.package import main_part
from codeloupe.reading.documents.common.sheet_tables import Row
from codeloupe.reading.documents.excel import grid as shown
from codeloupe.reading.documents.excel.cells import CellReader, cell_styles
from codeloupe.reading.documents.excel.reader import shared_strings
from codeloupe.reading.documents.office.markup import RELATION, is_on
from codeloupe.reading.documents.office.runs import RunReader

_LONGEST_CELL = 32_767
_BEYOND_THE_TEXT = 2  # rows and columns, which may be for answers although they have no title


def read_sheets(file: BytesIO) -> list[Grid]:
    main = main_part(ZipFile(file))
    workbook, parts = main.xml(), dict(main.related("worksheet"))
    styles = cell_styles(next((part.xml() for _, part in main.related("styles")), Element("none")))
    reader = CellReader(RunReader(), list(shared_strings(main)), WINDOWS_EPOCH)
    (listed,) = workbook.iterfind("{*}sheets")
    sheets = {
        s: parts[s.attrib[f"{RELATION}id"]] for s in listed if s.get(f"{RELATION}id") in parts
    }
    rows = {}
    for sheet, part in sheets.items():
        values = shown.Grid(sheet.attrib["name"], reader, styles)
        with part.archive.open(part.path) as stream:
            values.read(stream)
        rows[values.name] = values.rows
    lists, grids = Lists(rows, workbook), []
    for sheet, part in sheets.items():
        name, xml = sheet.attrib["name"], part.xml()
        cells = _cells(name, rows[name], xml, lists)
        is_hidden = sheet.get("state", "visible") != "visible"
        hidden_rows = frozenset(at for at, row in numbered_rows(xml) if is_on(row.get("hidden")))
        grids.append(Grid(name, part.path, cells, is_hidden, hidden_rows, _hidden_columns(xml)))
    return grids


def numbered_rows(sheet: Element) -> Iterator[tuple[int, Element]]:
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(float(row.get("r", number + 1)))
        yield number, row


def numbered_cells(row: Element) -> Iterator[tuple[int, Element]]:
    column = 0
    for cell in row.iterfind("{*}c"):
        column = coordinate_to_tuple(cell.attrib["r"])[1] if cell.get("r") else column + 1
        yield column, cell


def _cells(
    name: str, rows: Sequence[Row], sheet: Element, lists: Lists
) -> dict[tuple[int, int], Cell]:
    cells = _shown_cells(rows)
    width = max((column for _, column in cells), default=0)
    numbers = sorted({number for number, _ in cells})

    def inside(left: int, top: int, right: int, bottom: int) -> Iterator[tuple[int, int]]:
        within = numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
        return product(within, range(left, min(right, width) + 1))

    for reference in _formulas(sheet):
        for key in inside(*area_of(reference)):
            cells[key] = cells[key]._replace(is_fixed=True)
    for rule in rules_of(sheet):
        for key in (key for area in rule.areas for key in inside(*area)):
            if rule.formula:
                cells[key] = cells[key]._replace(options=lists.entries(rule, name, *key))
            else:
                cells[key] = cells[key]._replace(longest=rule.longest)
    for area in (area_of(one.attrib["ref"]) for one in sheet.iterfind("{*}mergeCells/*")):
        for key in inside(*area):
            if key == (area.top, area.left):
                cells[key] = cells[key]._replace(last_column=area.right)
            else:
                cells[key] = Cell(merged_into=(area.top, area.left))
    return cells


def _shown_cells(rows: Sequence[Row]) -> dict[tuple[int, int], Cell]:
    """Of each row with text, and of the row below it."""
    width = max((len(row.values) for row in rows), default=0) + _BEYOND_THE_TEXT
    cells = {}
    for number, row in enumerate([*rows, Row(())], 1):
        if row.values or (number > 1 and rows[number - 2].values):
            for at, text in enumerate([*row.values, *[""] * (width - len(row.values))]):
                cells[number, at + 1] = Cell(text, at in row.bold_columns, longest=_LONGEST_CELL)
    return cells


def _formulas(sheet: Element) -> Iterator[str]:
    """The cells that formulas fill. An array formula fills more than its own."""
    for number, row in numbered_rows(sheet):
        for column, cell in numbered_cells(row):
            for formula in cell.iterfind("{*}f"):
                own = f"{get_column_letter(column)}{number}"
                yield formula.get("ref", own) if formula.get("t") == "array" else own


def _hidden_columns(sheet: Element) -> frozenset[int]:
    hidden = (column for column in sheet.iterfind("{*}cols/*") if is_on(column.get("hidden")))
    spans = (range(int(one.attrib["min"]), int(one.attrib["max"]) + 1) for one in hidden)
    return frozenset(column for span in spans for column in span)
