"""One page: what stands on it, and whether all of it could be read."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

import pymupdf

from codeloupe.reading.documents.pdf.drawings import Drawings, mark_underlined, page_drawings
from codeloupe.reading.documents.pdf.geometry import Box, Line, Word
from codeloupe.reading.documents.pdf.opening import PDF_ERRORS
from codeloupe.reading.documents.pdf.words import page_text, turned

MARGIN = 0.14
"""The share of a page's height, at the top and at the bottom, in which running lines stand."""
SPARSE = 200
"""A page with fewer characters may be a scan with only a stamp, a caption or a footer as text."""
OUTLINE_CURVES = 150
"""About ten letters' worth."""
_BROKEN_CONTENT = re.compile(
    r"syntax error|zlib error|read error|cannot load (?:object|content|page)|not a stream"
    r"|non-page object|page may not be correct|cannot find (?:page|XObject)"
)
_TICK_BOXES = (pymupdf.mupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.mupdf.PDF_WIDGET_TYPE_RADIOBUTTON)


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


def load_page(document: pymupdf.Document, number: int) -> Page:
    pymupdf.TOOLS.reset_mupdf_warnings()
    try:
        return _load(document[number - 1], number)
    except (*PDF_ERRORS, IndexError):
        return Page(number, flaw=Flaw.DAMAGED)


def _load(source: pymupdf.Page, number: int) -> Page:
    lines, upright, unknown_share = page_text(source)
    box = turned(source.rect * source.derotation_matrix, upright)
    page = Page(number, box, upright, lines, page_drawings(source, upright))
    if unknown_share > 0.4:
        page.lines, page.flaw = [], Flaw.GARBLED
    elif _BROKEN_CONTENT.search(pymupdf.TOOLS.mupdf_warnings()):
        page.flaw = Flaw.DAMAGED
    elif sum(len(line.text) for line in lines) < SPARSE:
        page.flaw = _flaw_of_sparse(page, source)
    _add_tick_boxes(page, source)
    # A link is underlined too, but is no heading.
    links = [turned(link["from"], upright) for link in source.get_links()]
    plain = [line for line in page.lines if not any(link.holds(line) for link in links)]
    mark_underlined(plain, page.drawings.across)
    return page


def _flaw_of_sparse(page: Page, source: pymupdf.Page) -> Flaw | None:
    """Beside text, a small picture or drawing is a logo. Alone, it is the page's content."""
    reach = page.box.height * (0.5 - MARGIN)
    has_body = any(abs(line.mid_y - page.box.mid_y) < reach for line in page.lines)
    if _picture_share(source) > (0.25 if has_body else 0.03):
        return Flaw.SCANNED
    if page.drawings.curves > OUTLINE_CURVES * (10 if page.lines else 1):
        return Flaw.OUTLINES
    return None


def _picture_share(source: pymupdf.Page) -> float:
    covered = sum(abs(pymupdf.Rect(image["bbox"])) for image in source.get_image_info())
    return float(covered / max(abs(source.rect), 1))


def _add_tick_boxes(page: Page, source: pymupdf.Page) -> None:
    """Write each tick box of a form as ☒ or ☐, in place of the symbol that draws it."""
    for widget in source.widgets(_TICK_BOXES):
        box = turned(widget.rect, page.upright)
        page.lines = [line for line in page.lines if len(line.text) > 1 or not box.holds(line)]
        _, state = source.parent.xref_get_key(widget.xref, "AS")
        ticked = widget.field_value not in ("Off", "", False, None) and state != "/Off"
        size = min(max(box.height, 1), 10)
        top, bottom = box.mid_y - size / 2, box.mid_y + size / 2
        word = Word(box.x0, top, box.x1, bottom, "☒" if ticked else "☐", size, "", bold=False)
        page.lines.append(Line.of([word], len(page.lines)))
