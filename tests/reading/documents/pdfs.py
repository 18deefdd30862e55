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


def strike(page, phrase: str, style="line"):
    """Strike out a phrase that `write` has set, in one of the ways that programs do it."""
    for area in page.search_for(phrase):
        y = area.y0 + area.height * 0.57
        if style == "annotation":
            page.add_strikeout_annot(area)
        elif style == "rectangle":
            page.draw_rect((area.x0, y - 0.3, area.x1, y + 0.3), color=None, fill=(1, 0, 0))
        elif style == "dots":
            for x in range(round(area.x0), round(area.x1), 2):
                page.draw_rect((x, y - 0.5, x + 1, y + 0.5), color=None, fill=0)
        elif style == "picture":
            dot = pymupdf.Pixmap(pymupdf.csGRAY, 1, 1, b"\0", False)
            page.insert_image(
                (area.x0, y - 0.3, area.x1, y + 0.3), pixmap=dot, keep_proportion=False
            )
        else:
            for offset in (-0.8, 0.8) if style == "double" else (0,):
                page.draw_line((area.x0, y + offset), (area.x1, y + offset), width=0.5)


def add_scan(document, text: str):
    picture = pdf_of(text)[0].get_pixmap(dpi=150, colorspace="gray")
    page = document.new_page()
    page.insert_image(page.rect, pixmap=picture)


def read(document, **options):
    return read_pdf(document.tobytes(), ReadOptions(**options))


def lines(document, page=1) -> list[str]:
    return next(part for part in read(document).parts if part.page == page).text.splitlines()
