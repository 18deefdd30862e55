"""The matrix as an Excel workbook: a summary sheet, then a row for each requirement."""

import io
import textwrap
from collections.abc import Sequence
from datetime import date

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from codeloupe.requirements.reviews.exports.table import COLUMNS, MAIN_COLUMNS, notes
from codeloupe.requirements.reviews.model import COLOURS, Entry, Matrix
from codeloupe.text.office import looks_like_a_formula, xml_text

_LONGEST_CELL = 32_767
_LINE_POINTS, _PADDING_POINTS, _TALLEST_ROW = 15, 6, 409
_FONT = "Calibri"
_HEADER = "3B2F6B"
_WRAPPED = Alignment(wrap_text=True, vertical="top")
_RULED = Border(bottom=Side("thin", color="DDD8EC"))
_SUMMARY_WIDTHS = (22, 18)
_NOTE_COLUMNS = 6


def as_excel(matrix: Matrix, entries: Sequence[Entry]) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    _summary(book.create_sheet("Summary"), matrix, entries)
    _requirements(book.create_sheet("Requirements"), entries)
    for sheet in book.worksheets:
        sheet.sheet_view.showGridLines = False
        sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
        sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
        sheet.page_margins = PageMargins(left=0.4, right=0.4, top=0.5, bottom=0.5)
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def _summary(sheet: Worksheet, matrix: Matrix, entries: Sequence[Entry]) -> None:
    kept = matrix.only(entries)
    labels = list(kept.label_counts)
    last = max(len(labels) + 2, _NOTE_COLUMNS)
    widths = [_SUMMARY_WIDTHS[0], *[_SUMMARY_WIDTHS[1]] * (last - 1)]
    for number, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(number)].width = width

    def across(row: int, text: str) -> None:
        _write(sheet, row, [text], ruled=False)
        # Spreadsheets fit a row's height to its text, except where cells are merged.
        sheet.row_dimensions[row].height = _height(text, sum(widths))
        sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=last)

    across(1, f"{matrix.document} traced against {matrix.source}")
    sheet["A1"].font, sheet.row_dimensions[1].height = Font(_FONT, 15, bold=True), 26
    across(2, f"Exported from Codeloupe on {date.today().isoformat()}")
    _write(sheet, 4, ["Category", *labels, "Total"])
    for number, colour in enumerate([_HEADER, *(COLOURS[label] for label in labels), _HEADER], 1):
        _paint(sheet, 4, number, colour)
        sheet.cell(4, number).alignment = Alignment(horizontal="right" if number > 1 else "left")
    rows = {**kept.counts_by_category, "All": kept.label_counts}
    for row, (category, counts) in enumerate(rows.items(), 5):
        numbers = [counts.get(label, 0) for label in labels]
        _write(sheet, row, [category, *numbers, sum(numbers)])
    for cell in sheet[4 + len(rows)]:
        cell.font = Font(_FONT, 11, bold=True)
    for row, note in enumerate(notes(matrix, entries), 6 + len(rows)):
        across(row, note)


def _requirements(sheet: Worksheet, entries: Sequence[Entry]) -> None:
    titles, widths = [c.title for c in COLUMNS], [c.width for c in COLUMNS]
    _write(sheet, 1, titles)
    for number, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(number)].width = width
        _paint(sheet, 1, number, _HEADER)
    for row, entry in enumerate(entries, 2):
        values = [column.value(entry) for column in COLUMNS]
        _write(sheet, row, values)
        # With a print area, LibreOffice prints rows that it has not yet fitted to their text.
        sheet.row_dimensions[row].height = max(map(_height, values, widths))
        _paint(sheet, row, titles.index("Status") + 1, COLOURS[entry.label])
    sheet.freeze_panes, sheet.auto_filter.ref = "C2", sheet.dimensions
    sheet.print_title_rows = "1:1"
    sheet.print_area = f"A1:{get_column_letter(len(MAIN_COLUMNS))}{sheet.max_row}"


def _height(text: str, width: int) -> int:
    shown = text[: width * _TALLEST_ROW // _LINE_POINTS].split("\n")
    lines = sum(len(textwrap.wrap(line, width)) or 1 for line in shown)
    return min(lines * _LINE_POINTS + _PADDING_POINTS, _TALLEST_ROW)


def _write(sheet: Worksheet, row: int, values: Sequence[str | int], ruled: bool = True) -> None:
    """Text stays text: openpyxl would take "=A1" for a formula, and "#N/A" for an error."""
    for number, value in enumerate(values, 1):
        cell = sheet.cell(row, number)
        if isinstance(value, str):
            text = xml_text(value)
            cell.value = text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"
            cell.data_type, cell.quotePrefix = "s", looks_like_a_formula(text)
        else:
            cell.value = value
        cell.alignment, cell.border = _WRAPPED, _RULED if ruled else Border()


def _paint(sheet: Worksheet, row: int, column: int, colour: str) -> None:
    cell = sheet.cell(row, column)
    cell.fill = PatternFill("solid", fgColor=colour)
    cell.font = Font(_FONT, 11, bold=True, color="FFFFFF")
