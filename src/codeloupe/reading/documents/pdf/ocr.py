"""Reading a page from its picture, with Tesseract."""

from contextlib import suppress

import pymupdf

from codeloupe.reading.documents.pdf.file import PDF_ERRORS
from codeloupe.reading.documents.pdf.page import Page, load_page

OCR_DPI = 300
MAX_OCR_PIXELS = 25_000_000


def tesseract_is_installed() -> bool:
    try:
        pymupdf.get_tessdata()
    except RuntimeError:
        return False
    return True


def capped_dpi(page: pymupdf.Page, dpi: int, max_pixels: int) -> float:
    """`dpi`, or less for a poster or a plan whose picture would be too large."""
    return float(min(dpi, 72 * (max_pixels / max(abs(page.rect), 1)) ** 0.5))


def read_by_ocr(document: pymupdf.Document, page: Page) -> Page:
    """The page as Tesseract reads it, or unchanged if that adds nothing."""
    with suppress(*PDF_ERRORS, IndexError):
        source = document[page.number - 1]
        dpi = max(int(capped_dpi(source, OCR_DPI, MAX_OCR_PIXELS)), 1)
        with pymupdf.open(stream=source.get_pixmap(dpi=dpi).pdfocr_tobytes()) as picture:
            found = load_page(picture, 1)
        if _length(found) > _length(page):
            upright = source.rotation_matrix * found.upright
            return Page(page.number, found.box, upright, found.lines, hidden=page.hidden)
    return page


def _length(page: Page) -> int:
    return sum(len(word.text) for line in page.lines for word in line.words)
