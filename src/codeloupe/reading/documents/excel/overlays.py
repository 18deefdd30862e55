"""What lies over or around a sheet's cells: tick boxes, shapes, comments, headers and footers."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import get_column_letter

from codeloupe.reading.documents.asides import PAGE_FOOTER, PAGE_HEADER, PAGE_NUMBER, margin_text
from codeloupe.reading.documents.common.normalization import one_line
from codeloupe.reading.documents.excel.cells import Font, rich_text
from codeloupe.reading.documents.excel.grid import Grid
from codeloupe.reading.documents.excel.package import PackagePart
from codeloupe.reading.documents.office.drawing_text import drawing_paragraphs, is_hidden
from codeloupe.reading.documents.office.markup import RELATION, name_of
from codeloupe.reading.documents.office.runs import RunReader
from codeloupe.reading.withdrawn import Mark

_USUAL_ROW_HEIGHT = 190_500
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|.)')
_MARGIN_CODES = {"&&": "&", "&P": PAGE_NUMBER, "&N": PAGE_NUMBER, "&L": " ", "&C": " ", "&R": " "}


def place_tick_boxes(grid: Grid, part: PackagePart, sheet: Element) -> None:
    """Write each tick box or option button of a form, with its label, into the cell under it."""
    states = {key: settings.xml() for key, settings in part.related("ctrlProp")}
    labels = {
        named.get("id"): shape
        for _, drawing in (part.related("drawing") if states else ())
        for shape in drawing.xml().iterfind(".//{*}sp")
        for named in shape.iterfind("./*/{*}cNvPr")
    }
    for control in sheet.iterfind(".//{*}control"):
        state = states.get(control.get(f"{RELATION}id", ""))
        corners = control.findall("{*}controlPr/{*}anchor/*")
        if state is not None and corners and state.get("objectType") in ("CheckBox", "Radio"):
            row = int(sum(map(_row_position, corners)) / len(corners))
            column = int(corners[0].findtext("{*}col") or 0)
            box = "☒" if state.get("checked") == "Checked" else "☐"
            grid.locate(row, column)
            label = drawing_paragraphs(
                labels.get(control.get("shapeId"), control), grid.cells.reader
            )
            grid.put(row, column, one_line(" ".join((grid.value(row, column), box, *label))))


def _row_position(corner: Element) -> float:
    """Counted in rows. A box often begins in the row above its own."""
    offset = int(corner.findtext("{*}rowOff") or 0) / _USUAL_ROW_HEIGHT
    return int(corner.findtext("{*}row") or 0) + min(offset, 0.99)


def drawing_lines(part: PackagePart, sheet: Element, reader: RunReader) -> Iterator[str]:
    """Text boxes, shapes, SmartArt and the titles of charts, whose values are in cells."""
    placed = {control.get("shapeId") for control in sheet.iterfind(".//{*}control")}
    for _, drawing in part.related("drawing"):
        graphics = dict(drawing.related("chart", "chartEx", "diagramData"))
        for anchor in drawing.xml():
            if lines := list(_shape_lines(anchor, graphics, placed, reader)):
                yield f"Drawing{_position(anchor)}:"
                yield from lines


def _shape_lines(
    group: Element, graphics: dict[str, PackagePart], placed: set[str | None], reader: RunReader
) -> Iterator[str]:
    for shape in group:
        if any(named.get("id") in placed for named in shape.iterfind("./*/{*}cNvPr")):
            continue
        if name_of(shape) == "grpSp":
            lines = list(_shape_lines(shape, graphics, placed, reader))
        else:
            keys = (node.get(f"{RELATION}{name}") for node in shape.iter() for name in ("id", "dm"))
            roots = (shape, *(graphics[key].xml() for key in keys if key in graphics))
            lines = [line for root in roots for line in drawing_paragraphs(root, reader)]
        if is_hidden(shape):
            reader.leave_out(lines, Mark.HIDDEN)
        else:
            yield from lines


def _position(anchor: Element) -> str:
    column, row = anchor.findtext("{*}from/{*}col"), anchor.findtext("{*}from/{*}row")
    return f" at {get_column_letter(int(column) + 1)}{int(row) + 1}" if column and row else ""


def comments(part: PackagePart, reader: RunReader) -> list[tuple[str, str]]:
    """Each note, comment and reply, with the address of its cell."""
    found = [
        (comment.get("ref", ""), one_line(comment.findtext("{*}text") or ""))
        for _, threads in part.related("threadedComment")
        for comment in threads.xml()
    ]
    threaded = {
        cell for cell, _ in found
    }  # Each thread is also stored as a note, for old versions.
    for _, notes in part.related("comments"):
        for note in notes.xml().iterfind("{*}commentList/*"):
            if note.get("ref") not in threaded:
                pieces = (piece for text in note.iterfind("{*}text") for piece in rich_text(text))
                text = reader.line((font or Font()).run(words) for words, font in pieces)
                found.append((note.get("ref", ""), text))
    return [(cell, text) for cell, text in found if text]


def margin_lines(sheet: Element) -> Iterator[str]:
    for margin in sheet.iterfind("{*}headerFooter/*"):
        shown = _MARGIN_CODE.sub(lambda code: _MARGIN_CODES.get(code[0], ""), margin.text or "")
        if text := margin_text(one_line(shown)):
            yield (PAGE_HEADER if name_of(margin).endswith("Header") else PAGE_FOOTER) + text
