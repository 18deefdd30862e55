"""Small PDFs, built for a test."""

from collections.abc import Sequence

import pymupdf

from codeloupe.reading.documents.pdf import read_pdf
from codeloupe.reading.model import ReadOptions

LEADING = 14


def write(page, lines: str, x=72, y=150, size=11, font="helv", **options):
    for number, line in enumerate(lines.split("\n")):
        page.insert_text((x, y + number * LEADING), line, fontsize=size, fontname=font, **options)


def pdf_of(*pages: str) -> pymupdf.Document:
    document = pymupdf.open()
    for text in pages:
        write(document.new_page(), text)
    return document


def html_pdf(html: str) -> pymupdf.Document:
    document = pymupdf.open()
    document.new_page().insert_htmlbox((72, 150, 520, 700), html)
    return document


def draw_table(page, rows: Sequence[Sequence[str]], y=150, header=True, ruled=True):
    for number, row in enumerate(rows):
        for column, text in enumerate(row):
            x, top = 72 + column * 150, y + number * 40
            if ruled:
                page.draw_rect((x, top, x + 150, top + 40))
            write(page, text, x + 4, top + 14, font="hebo" if header and not number else "helv")


def add_scan(document, text: str):
    picture = pdf_of(text)[0].get_pixmap(dpi=150, colorspace="gray")
    page = document.new_page()
    page.insert_image(page.rect, pixmap=picture)


def read(document, **options):
    return read_pdf(document.tobytes(), ReadOptions(**options))


def lines(document, page=1) -> list[str]:
    return next(part for part in read(document).parts if part.page == page).text.splitlines()
