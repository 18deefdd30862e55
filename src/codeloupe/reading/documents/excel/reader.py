"""An Excel workbook as one part per sheet."""

import warnings
from collections.abc import Iterator, Sequence
from datetime import datetime
from xml.etree.ElementTree import Element, iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet.cell_range import CellRange

from codeloupe.reading.documents.asides import HIDDEN_SHEET, comment_line, hidden_problem
from codeloupe.reading.documents.common.limits import check_page_count
from codeloupe.reading.documents.common.passages import Entry, part_of
from codeloupe.reading.documents.common.sheet_tables import sheet_entries
from codeloupe.reading.documents.excel import overlays
from codeloupe.reading.documents.excel.cells import (
    SHEET,
    CellReader,
    RichText,
    cell_styles,
    rich_text,
)
from codeloupe.reading.documents.excel.conditional_formats import strike_by_rules, striking_formats
from codeloupe.reading.documents.excel.grid import Grid
from codeloupe.reading.documents.excel.package import PackagePart
from codeloupe.reading.documents.office.markup import resolve_alternate_content
from codeloupe.reading.documents.office.package import (
    embedded_files_problem,
    no_text,
    office_package,
)
from codeloupe.reading.documents.office.runs import RunReader
from codeloupe.reading.model import Reading, ReadOptions
from codeloupe.reading.withdrawn import withdrawn_problems
from codeloupe.text.wording import some_of

_CELLS_NAMED = 5


def read_workbook(data: bytes, options: ReadOptions) -> Reading:
    parts, hidden = [], []
    with office_package(data, options, "Excel", ".xlsx") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about features that saving would lose.
        excel = ExcelReader(file, keep_links=False)
        excel.read_manifest()
        excel.read_workbook()
        sheets = list(excel.parser.find_sheets())
        check_page_count(len(sheets), "sheets", options)
        book = _Workbook(
            PackagePart(excel.archive, excel.parser.workbook_part_name), excel.wb.epoch
        )
        for number, (sheet, relation) in enumerate(sheets, 1):
            is_hidden = sheet.state not in (None, "visible")
            part = PackagePart(excel.archive, relation.Target)
            heading = sheet.name + (HIDDEN_SHEET if is_hidden else "")
            if entries := book.entries(part, sheet.name, heading):
                parts.append(part_of(entries, number, sheet.name))
                hidden += [sheet.name] if is_hidden else []
    if not parts:
        advice = "" if book.problems() else "Check that it is the right file."
        raise no_text("This workbook has no values", book.problems(), advice)
    return Reading(tuple(parts), book.problems() + hidden_problem("sheets", hidden))


class _Workbook:
    def __init__(self, main: PackagePart, epoch: datetime) -> None:
        stylesheet = next((part.xml() for _, part in main.related("styles")), Element("missing"))
        self._styles, self._striking = cell_styles(stylesheet), striking_formats(stylesheet)
        self._reader = RunReader()
        self._cells = CellReader(self._reader, list(shared_strings(main)), epoch)
        self._problems: list[str] = []
        self._margins: set[str] = set()
        self._comments = self._embedded = 0

    def problems(self) -> tuple[str, ...]:
        left_out = withdrawn_problems(self._reader.withdrawn)
        return (*self._problems, *left_out, *embedded_files_problem(self._embedded, "Excel"))

    def entries(self, part: PackagePart, name: str, heading: str) -> list[Entry]:
        """A line for each row; then, after an empty line, whatever is not in a cell."""
        if part.path not in part.archive.NameToInfo:
            self._problems.append(f"sheet {name} is missing from the file. Save it again in Excel.")
            return []
        grid = Grid(name, self._cells, self._styles)
        with part.archive.open(part.path) as xml:
            sheet = resolve_alternate_content(grid.read(xml))
        overlays.place_tick_boxes(grid, part, sheet)
        if undecided := strike_by_rules(grid, sheet, self._striking):
            self._problems.append(_undecided(name, undecided))
        if grid.uncalculated:
            self._problems.append(_uncalculated(name, grid.uncalculated))
        self._embedded += len(sheet.findall("{*}oleObjects/*"))
        grid.spread(CellRange(area.attrib["ref"]) for area in sheet.iterfind("{*}mergeCells/*"))
        for table in (found.xml() for _, found in part.related("table")):
            if table.get("headerRowCount") != "0":
                grid.declare_table(CellRange(table.attrib["ref"]))
        self._reader.where = f"sheet {name}"
        rows, others = sheet_entries(grid.rows, heading), list(self._outside_cells(part, sheet))
        gap = [""] if rows and others else []
        return rows + [Entry(line, heading) for line in (*gap, *others)]

    def _outside_cells(self, part: PackagePart, sheet: Element) -> Iterator[str]:
        yield from overlays.drawing_lines(part, sheet, self._reader)
        for cell, text in overlays.comments(part, self._reader):
            self._comments += 1
            yield comment_line(self._comments, text, cell)
        for line in overlays.margin_lines(sheet):
            if line not in self._margins:
                self._margins.add(line)
                yield line


def shared_strings(main: PackagePart) -> Iterator[RichText]:
    for _, part in main.related("sharedStrings"):
        with part.archive.open(part.path) as xml:
            for _, element in iterparse(xml):
                if element.tag == f"{SHEET}si":
                    yield rich_text(element)
                    element.clear()


def _undecided(sheet: str, ranges: Sequence[str]) -> str:
    return (
        f"a conditional format may strike out cells in sheet {sheet}: "
        f"{some_of(ranges, _CELLS_NAMED)}. Its formula was not worked out, so all were read."
    )


def _uncalculated(sheet: str, cells: Sequence[str]) -> str:
    return (
        f"formulas with no stored result were not read in sheet {sheet}: "
        f"{some_of(cells, _CELLS_NAMED)}. Open the file in Excel and save it again."
    )
