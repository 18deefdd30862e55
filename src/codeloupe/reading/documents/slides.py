"""A PowerPoint presentation as one part per slide."""

from collections.abc import Iterable, Iterator

import pptx
from pptx.oxml import parse_xml
from pptx.shapes.base import BaseShape
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.slide import Slide
from pptx.table import Table

from codeloupe.errors import UnreadableError
from codeloupe.reading.documents.cleaning import one_line
from codeloupe.reading.documents.limits import check_page_count
from codeloupe.reading.documents.markup import drawing_paragraphs, graphic_lines
from codeloupe.reading.documents.office import office_package
from codeloupe.reading.documents.passages import Entry, part_of
from codeloupe.reading.documents.rows import could_be_header, labelled, reads_as_header
from codeloupe.reading.model import Reading, ReadOptions

_RUNNING = "./*/p:nvPr/p:ph[@type='ftr' or @type='sldNum' or @type='dt']"
_ROW_HEIGHT = 180_000
"""Shapes whose tops are this close (half a centimetre) are read from left to right."""


def read_slides(data: bytes, options: ReadOptions) -> Reading:
    parts, pictures = [], []
    with office_package(data, options, "PowerPoint", ".pptx") as file:
        slides = pptx.Presentation(file).slides
        check_page_count(len(slides), "slides", options)
        for number, slide in enumerate(slides, 1):
            if entries := _entries(slide):
                parts.append(part_of(entries, number))
            elif slide.element.xpath(".//p:pic"):
                pictures.append(str(number))
    advice = "To read pictures, export it as PDF and turn on OCR in Settings (CODELOUPE_OCR)."
    if not parts:
        raise UnreadableError(f"This presentation has no text. {advice}")
    subject = (
        f"slides {', '.join(pictures)} were" if pictures[1:] else f"slide {''.join(pictures)} was"
    )
    problem = f"{subject} not read: the content is a picture. {advice}"
    return Reading(tuple(parts), (problem,) if pictures else ())


def _entries(slide: Slide) -> list[Entry]:
    title = slide.shapes.title
    heading = "" if title is None else " ".join(drawing_paragraphs(title.element))
    lines = list(_lines((shape for shape in slide.shapes if shape != title), slide))
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
        lines += (f"Speaker notes: {line}" for line in drawing_paragraphs(notes.element))
    entries = [Entry(line, heading) for line in lines]
    return [Entry(heading, heading, is_heading=True), *entries] if heading else entries


def _lines(shapes: Iterable[BaseShape], slide: Slide) -> Iterator[str]:
    for shape in _in_reading_order(shapes):
        if isinstance(shape, GroupShape):
            yield from _lines(shape.shapes, slide)
        elif isinstance(shape, GraphicFrame) and shape.has_table:
            yield from filter(None, _rows(shape.table))
        elif isinstance(shape, GraphicFrame):
            for key in shape.element.xpath(".//c:chart/@r:id | .//@r:dm"):
                yield from graphic_lines(parse_xml(slide.part.related_part(key).blob))
        elif not shape.element.xpath(_RUNNING):
            yield from drawing_paragraphs(shape.element)


def _in_reading_order(shapes: Iterable[BaseShape]) -> list[BaseShape]:
    rows: list[list[BaseShape]] = []
    for shape in sorted(shapes, key=lambda shape: shape.top or 0):
        if rows and (shape.top or 0) - (rows[-1][0].top or 0) < _ROW_HEIGHT:
            rows[-1].append(shape)
        else:
            rows.append([shape])
    return [shape for row in rows for shape in sorted(row, key=lambda shape: shape.left or 0)]


def _rows(table: Table) -> Iterator[str]:
    rows = [[one_line(cell.text) for cell in row.cells] for row in table.rows]
    for number, row in enumerate(table.rows):
        for column, cell in enumerate(row.cells):
            for below in rows[number + 1 : number + cell.span_height]:
                below[column] = rows[number][column]
    header: list[str] = []
    opening = True
    for number, values in enumerate(rows):
        yield labelled(header, values)
        if opening and sum(map(bool, values)) > 1:
            styled = table.first_row and could_be_header(values)
            header = values if styled or reads_as_header(values, rows[number + 1 :]) else []
            opening = False
