"""Small questionnaires in both formats."""

from io import BytesIO

import docx
import openpyxl
from openpyxl.styles import Font

HEADER = ["Ref", "Question", "Compliant (Y/N)", "Response"]


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def workbook(rows, bold=(1,)):
    book = openpyxl.Workbook()
    book.active.title = "Form"
    for row in rows:
        book.active.append(row)
    for cell in (cell for number in bold for cell in book.active[number]):
        cell.font = Font(bold=True)
    return book


def excel_form(*questions):
    return saved(workbook([HEADER, *([f"Q{n}", text] for n, text in enumerate(questions, 1))]))


def word_table(rows):
    document = docx.Document()
    table = document.add_table(len(rows), len(rows[0]), "Table Grid")
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return document, table


def word_form(rows):
    return saved(word_table(rows)[0])


def sheet_of(data, name="Form"):
    return openpyxl.load_workbook(BytesIO(data))[name]
