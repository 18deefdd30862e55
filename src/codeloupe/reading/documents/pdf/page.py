"""Load one page: its lines and tables, and any reason why part of it could not be read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import pymupdf

from codeloupe.reading.documents.pdf.characters import Corners, RawLine, raw_lines
from codeloupe.reading.documents.pdf.drawings import (
    Drawings,
    add_drawn_bullets,
    mark_underlined,
    page_drawings,
)
from codeloupe.reading.documents.pdf.file import PDF_ERRORS
from codeloupe.reading.documents.pdf.geometry import Box, Line, turned
from codeloupe.reading.documents.pdf.hidden import remove_hidden
from codeloupe.reading.documents.pdf.strikes import mark_struck
from codeloupe.reading.documents.pdf.symbols import decode_symbols
from codeloupe.reading.documents.pdf.tick_boxes import with_tick_boxes
from codeloupe.reading.documents.pdf.words import page_text

MARGIN = 0.14
"""The share of a page's height, at the top and at the bottom, in which running lines stand."""
SPARSE = 200
"""A page with fewer characters in its body may be a scan with only a stamp or a caption as text."""
OUTLINE_CURVES = 150
"""About ten letters' worth."""
_BROKEN_CONTENT = re.compile(
    r"syntax error|zlib error|read error|cannot load (?:object|content|page)|not a stream"
    r"|non-page object|page may not be correct|cannot find (?:page|XObject)"
)


class Flaw(Enum):
    SCANNED = auto()
    OUTLINES = auto()
    GARBLED = auto()
    DAMAGED = auto()


@dataclass(eq=False)
class Page:
    number: int
    box: Box = field(default_factory=lambda: Box(0, 0, 0, 0))
    upright: pymupdf.Matrix = field(default_factory=lambda: pymupdf.Matrix(1, 1))
    """From the coordinates of the file to those of the lines."""
    lines: list[Line] = field(default_factory=list)
    drawings: Drawings = field(default_factory=Drawings)
    flaw: Flaw | None = None
    printed_number: str = ""
    hidden: list[str] = field(default_factory=list)
    running: dict[str, Line] = field(default_factory=dict)
    """Headers, footers and watermarks, each under its wording without the page number."""


def load_page(document: pymupdf.Document, number: int) -> Page:
    pymupdf.TOOLS.reset_mupdf_warnings()
    try:
        return _load(document[number - 1], number)
    except (*PDF_ERRORS, IndexError):
        return Page(number, flaw=Flaw.DAMAGED)


def _load(source: pymupdf.Page, number: int) -> Page:
    raw, paths = raw_lines(source), source.get_cdrawings()
    pictures = [image["bbox"] for image in source.get_image_info()]
    decode_symbols(raw)
    hidden = remove_hidden(raw, source, pictures, paths)
    raw = [line for line in raw if line["spans"]]
    strikes = mark_struck(raw, source, pictures, paths)
    lines, upright, unknown_share = page_text(raw)
    box = turned(source.rect * source.derotation_matrix, upright)
    page = Page(number, box, upright, lines, page_drawings(paths, strikes, upright), hidden=hidden)
    if unknown_share > 0.4:
        page.lines, page.flaw = [], Flaw.GARBLED
    elif _BROKEN_CONTENT.search(pymupdf.TOOLS.mupdf_warnings()):
        page.flaw = Flaw.DAMAGED
    elif _ocr_length(raw) < SPARSE:
        page.flaw = _flaw_of_sparse(page, pictures)
    page.lines = with_tick_boxes(page.lines, source, paths, upright)
    add_drawn_bullets(page.lines, paths, upright)
    # A link is underlined too, but is no heading.
    links = [turned(link["from"], upright) for link in source.get_links()]
    plain = [line for line in page.lines if not any(link.holds(line) for link in links)]
    mark_underlined(plain, page.drawings.across)
    return page


def _ocr_length(raw: Sequence[RawLine]) -> int:
    return sum(len(span["chars"]) for line in raw for span in line["spans"] if not span["alpha"])


def _flaw_of_sparse(page: Page, pictures: Sequence[Corners]) -> Flaw | None:
    """Beside text, a small picture or drawing is a logo. Alone, it is the page's content."""
    reach = page.box.height * (0.5 - MARGIN)
    level = [line for line in page.lines if not line.words[0].tilt]
    body = [line for line in level if abs(line.mid_y - page.box.mid_y) < reach]
    if sum(len(line.text) for line in body) >= SPARSE:
        return None
    boxes = [turned(picture, page.upright) for picture in pictures]
    if page.lines:  # A picture among the header's lines is a letterhead.
        boxes = [box for box in boxes if abs(box.mid_y - page.box.mid_y) < reach]
    covered = sum(box.width * box.height for box in boxes)
    if covered > max(page.box.width * page.box.height, 1) * (0.25 if body else 0.03):
        return Flaw.SCANNED
    if page.drawings.curves > OUTLINE_CURVES * (10 if page.lines else 1):
        return Flaw.OUTLINES
    return None
