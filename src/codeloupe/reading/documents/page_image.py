"""A picture of a PDF page with a quotation marked on it."""

from collections.abc import Iterator, Sequence

import pymupdf

from codeloupe.errors import NotFoundError, UnreadableError
from codeloupe.reading.documents.common.passages import Entry
from codeloupe.reading.documents.pdf.file import PDF_ERRORS, open_pdf
from codeloupe.reading.documents.pdf.geometry import Box, Word, bounds
from codeloupe.reading.documents.pdf.headers_footers import remove_running_lines
from codeloupe.reading.documents.pdf.layout import Block, Layout
from codeloupe.reading.documents.pdf.ocr import capped_dpi, read_by_ocr, tesseract_is_installed
from codeloupe.reading.documents.pdf.page import Page, load_page
from codeloupe.reading.documents.pdf.quotations import quoted_words
from codeloupe.reading.documents.pdf.struck_words import unstruck_text

VIOLET = (0x8B / 255, 0x5C / 255, 0xF6 / 255)
OPACITY = 0.3
MAX_PIXELS = 6_000_000
NEIGHBOURS = 2
"""Pages read on each side, to tell a running header from the same words in the text."""


def page_image(data: bytes, page: int, quote: str, dpi: int = 110) -> bytes:
    """A PNG of the page, counted from 1. A quotation that is not on it leaves it unmarked."""
    with open_pdf(data) as document:
        if not 1 <= page <= document.page_count:
            raise NotFoundError(
                f"There is no page {page}. Choose one from 1 to {document.page_count}."
            )
        marks = _marks(document, page, quote) if quote.strip() else []
        try:
            return _drawn(document[page - 1], marks, dpi)
        except PDF_ERRORS as error:
            raise UnreadableError(
                f"Page {page} is damaged and cannot be shown. Download or export the file again."
            ) from error


def _marks(document: pymupdf.Document, number: int, quote: str) -> list[pymupdf.Rect]:
    first, last = max(number - NEIGHBOURS, 1), min(number + NEIGHBOURS, document.page_count)
    pages = [load_page(document, near) for near in range(first, last + 1)]
    remove_running_lines(pages)
    page = pages[number - first]
    words = _quoted(pages, page, quote)
    if not words and page.flaw and tesseract_is_installed():
        page = read_by_ocr(document, page)
        words = _quoted([page], page, quote)
    boxes = (pymupdf.Rect(b.x0 - 1, b.y0 - 1, b.x1 + 1, b.y1 + 1) for b in _strokes(words))
    return [box * ~page.upright for box in boxes]


def _quoted(pages: Sequence[Page], page: Page, quote: str) -> list[Word]:
    blocks = next(blocks for read, blocks in Layout().read(pages) if read is page)
    running = [
        Block(Entry(unstruck_text(line)), [word for word in line.words if not word.struck])
        for line in page.running.values()
    ]
    return quoted_words([*blocks, *running], quote)


def _strokes(words: Sequence[Word]) -> Iterator[Box]:
    """One box for each run of words on a line, as a marker pen would draw it."""
    run: list[Word] = []
    for word in words:
        if run and not (run[-1].is_level_with(word) and -run[-1].shared_width(word) < word.size):
            yield Box(*bounds(run))
            run = []
        run.append(word)
    if run:
        yield Box(*bounds(run))


def _drawn(source: pymupdf.Page, marks: Sequence[pymupdf.Rect], dpi: int) -> bytes:
    zoom = capped_dpi(source, dpi, MAX_PIXELS) / 72
    scale = pymupdf.Matrix(zoom, zoom)
    # Marks go on a copy of the picture, where no form field or stamp can cover them.
    picture = source.get_pixmap(matrix=scale)
    with pymupdf.open() as scratch:
        canvas = scratch.new_page(width=picture.width, height=picture.height)
        canvas.insert_image(canvas.rect, pixmap=picture)
        if marks:
            shape = canvas.new_shape()
            for mark in marks:
                shape.draw_rect(mark * source.rotation_matrix * scale)
            shape.finish(color=None, fill=VIOLET, fill_opacity=OPACITY, width=0)
            shape.commit()
        return bytes(canvas.get_pixmap().tobytes("png"))
