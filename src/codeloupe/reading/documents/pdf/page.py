"""One page: what stands on it, and whether all of it could be read."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

import pymupdf

from codeloupe.reading.documents.pdf.drawings import Drawings, mark_underlined, page_drawings
from codeloupe.reading.documents.pdf.geometry import Box, Line, Word
from codeloupe.reading.documents.pdf.opening import PDF_ERRORS
from codeloupe.reading.documents.pdf.words import page_text, turned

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
    characters = sum(len(line.text) for line in lines)
    if unknown_share > 0.4:
        page.lines, page.flaw = [], Flaw.GARBLED
    elif _BROKEN_CONTENT.search(pymupdf.TOOLS.mupdf_warnings()):
        page.flaw = Flaw.DAMAGED
    elif characters < SPARSE and _picture_share(source) > (0.25 if lines else 0.02):
        page.flaw = Flaw.SCANNED
    elif characters < SPARSE and page.drawings.curves > OUTLINE_CURVES * (10 if lines else 1):
        page.flaw = Flaw.OUTLINES
    _add_tick_boxes(page, source)
    mark_underlined(page.lines, page.drawings.across)
    return page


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
