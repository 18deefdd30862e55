"""Render the sample questionnaire in sample_repos/texts to the workbook in sample_repos/library."""

import io
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

SAMPLES = Path(__file__).resolve().parents[1] / "sample_repos"
TEXT = SAMPLES / "texts" / "supplier-questionnaire.md"
WORKBOOK = SAMPLES / "library" / "supplier-questionnaire.xlsx"

WIDTHS = {"Ref": 8, "Question": 42, "Complies?": 12, "Supplier's response": 62, "Score": 8}
HEADER_ROW = 4
ACCENT, TINT = "1D4778", "DCE6F2"
ISSUED = datetime(2031, 2, 3)
LINE = Side(style="thin", color="AAB1BB")


def render(markdown: str) -> bytes:
    """Each `##` is a sheet, each `###` a section row and each item a question."""
    opening, *sheets = markdown.split("\n## ")
    title, note = opening.removeprefix("# ").strip().split("\n\n")
    book = Workbook()
    book.remove(book.worksheets[0])
    for name, *lines in map(str.splitlines, sheets):
        fill_sheet(book.create_sheet(name), title, note, list(filter(None, lines)))
    book.properties.created = book.properties.modified = ISSUED
    return saved(book)


def fill_sheet(sheet: Worksheet, title: str, note: str, lines: list[str]) -> None:
    sheet["A1"], sheet["A2"] = title, note
    sheet["A1"].font = Font(name="Calibri", size=16, bold=True, color=ACCENT)
    for letter, (name, width) in zip("ABCDE", WIDTHS.items(), strict=True):
        sheet.column_dimensions[letter].width = width
        sheet[f"{letter}{HEADER_ROW}"] = name
    shade(sheet, HEADER_ROW, ACCENT, "FFFFFF")
    verdicts = DataValidation(type="list", formula1='"Yes,Partly,No"', showErrorMessage=True)
    sheet.add_data_validation(verdicts)
    for row, line in enumerate(lines, HEADER_ROW + 1):
        if line.startswith("### "):
            sheet[f"A{row}"] = line.removeprefix("### ")
            shade(sheet, row, TINT, ACCENT)
            sheet.merge_cells(f"A{row}:E{row}")
            continue
        sheet[f"A{row}"], sheet[f"B{row}"] = line.removeprefix("- ").split(" ", 1)
        sheet[f"E{row}"] = f'=IF(C{row}="Yes",2,IF(C{row}="Partly",1,0))'
        verdicts.add(f"C{row}")
        sheet.row_dimensions[row].height = 32
        for cell in sheet[row]:
            cell.border = Border(LINE, LINE, LINE, LINE)
            cell.alignment = Alignment(vertical="top", wrap_text=True)
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)


def shade(sheet: Worksheet, row: int, fill: str, ink: str) -> None:
    for cell in sheet[row]:
        cell.fill = PatternFill("solid", fgColor=fill)
        cell.font = Font(name="Calibri", size=11, bold=True, color=ink)


def saved(book: Workbook) -> bytes:
    """With no time of saving in it, so that the same text always gives the same bytes."""
    ExcelWriter(book, ZipFile(stamped := io.BytesIO(), "w")).save()
    with ZipFile(stamped) as parts, ZipFile(output := io.BytesIO(), "w") as copy:
        for name in parts.namelist():
            copy.writestr(ZipInfo(name), parts.read(name), ZIP_DEFLATED)
    return output.getvalue()


if __name__ == "__main__":
    WORKBOOK.write_bytes(render(TEXT.read_text(encoding="utf-8")))
    print(f"{WORKBOOK.relative_to(SAMPLES)}: {WORKBOOK.stat().st_size // 1000} kB")
