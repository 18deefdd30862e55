"""The matrix as an Excel workbook: a summary sheet, then a row for each requirement."""

from collections.abc import Sequence
from datetime import date

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from codeloupe.requirements.reviews.exports.table import COLUMNS, MAIN_COLUMNS, notes
from codeloupe.requirements.reviews.model import COLOURS, Entry, Matrix
from codeloupe.requirements.worksheets import (
    FONT,
    HEADER,
    as_bytes,
    height,
    paint,
    write,
    write_table,
)

_SUMMARY_WIDTHS = (22, 18)
_NOTE_COLUMNS = 6


def as_excel(matrix: Matrix, entries: Sequence[Entry]) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    _summary(book.create_sheet("Summary"), matrix, entries)
    _requirements(book.create_sheet("Requirements"), entries)
    return as_bytes(book)


def _summary(sheet: Worksheet, matrix: Matrix, entries: Sequence[Entry]) -> None:
    kept = matrix.only(entries)
    labels = list(kept.label_counts)
    last = max(len(labels) + 2, _NOTE_COLUMNS)
    widths = [_SUMMARY_WIDTHS[0], *[_SUMMARY_WIDTHS[1]] * (last - 1)]
    for number, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(number)].width = width

    def across(row: int, text: str) -> None:
        write(sheet, row, [text], ruled=False)
        # Spreadsheets fit a row's height to its text, except where cells are merged.
        sheet.row_dimensions[row].height = height(text, sum(widths))
        sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=last)

    across(1, f"{matrix.document} traced against {matrix.source}")
    sheet["A1"].font, sheet.row_dimensions[1].height = Font(FONT, 15, bold=True), 26
    across(2, f"Exported from Codeloupe on {date.today().isoformat()}")
    write(sheet, 4, ["Category", *labels, "Total"])
    for number, colour in enumerate([HEADER, *(COLOURS[label] for label in labels), HEADER], 1):
        paint(sheet, 4, number, colour)
        sheet.cell(4, number).alignment = Alignment(horizontal="right" if number > 1 else "left")
    rows = {**kept.counts_by_category, "All": kept.label_counts}
    for row, (category, counts) in enumerate(rows.items(), 5):
        numbers = [counts.get(label, 0) for label in labels]
        write(sheet, row, [category, *numbers, sum(numbers)])
    for cell in sheet[4 + len(rows)]:
        cell.font = Font(FONT, 11, bold=True)
    for row, note in enumerate(notes(matrix, entries), 6 + len(rows)):
        across(row, note)


def _requirements(sheet: Worksheet, entries: Sequence[Entry]) -> None:
    titles, widths = [c.title for c in COLUMNS], [c.width for c in COLUMNS]
    write_table(sheet, titles, widths, ([c.value(entry) for c in COLUMNS] for entry in entries))
    for row, entry in enumerate(entries, 2):
        paint(sheet, row, titles.index("Status") + 1, COLOURS[entry.label])
    sheet.freeze_panes, sheet.auto_filter.ref = "C2", sheet.dimensions
    sheet.print_area = f"A1:{get_column_letter(len(MAIN_COLUMNS))}{sheet.max_row}"
