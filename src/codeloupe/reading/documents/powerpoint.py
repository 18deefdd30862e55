"""A PowerPoint presentation as one part per slide."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

import pptx
from pptx.oxml import parse_xml
from pptx.shapes.base import BaseShape
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.slide import Slide, SlideLayout, SlideMaster
from pptx.table import Table

from codeloupe.reading.documents.asides import (
    HIDDEN_SLIDE,
    PAGE_FOOTER,
    comment_line,
    hidden_problem,
)
from codeloupe.reading.documents.common.limits import check_page_count
from codeloupe.reading.documents.common.normalization import one_line
from codeloupe.reading.documents.common.passages import Entry, part_of
from codeloupe.reading.documents.office.charts import graphic_lines
from codeloupe.reading.documents.office.drawing_text import drawing_paragraphs, is_hidden
from codeloupe.reading.documents.office.markup import is_on, resolve_alternate_content
from codeloupe.reading.documents.office.package import (
    embedded_files_problem,
    no_text,
    office_package,
)
from codeloupe.reading.documents.office.runs import RunReader
from codeloupe.reading.documents.rows import could_be_header, labelled, reads_as_header
from codeloupe.reading.model import Reading, ReadOptions
from codeloupe.reading.withdrawn import Mark, withdrawn_problems

_FOOTERS = ("ftr", "dt", "hdr")
_TITLES = ("title", "ctrTitle")
_ROW_HEIGHT = 180_000
"""Shapes whose tops are this close (half a centimetre) are read from left to right."""
_OCR = "To read pictures, export it as PDF and turn on OCR in Settings (CODELOUPE_OCR)."


def read_slides(data: bytes, options: ReadOptions) -> Reading:
    parts, pictures, hidden, embedded = [], [], [], 0
    deck = _Deck()
    with office_package(data, options, "PowerPoint", ".pptx") as file:
        slides = pptx.Presentation(file).slides
        check_page_count(len(slides), "slides", options)
        for number, slide in enumerate(slides, 1):
            deck.reader.where = f"slide {number}"
            resolve_alternate_content(slide.element)
            heading, lines = deck.content(slide)
            if not lines and slide.element.xpath(".//p:pic"):
                pictures.append(str(number))
            lines += [*(deck.repeated(slide) if lines else ()), *deck.remarks(slide)]
            embedded += len(slide.element.xpath(".//p:oleObj"))
            if lines and not is_on(slide.element.get("show", "1")):
                hidden.append(str(number))
                heading = (heading or "Untitled") + HIDDEN_SLIDE
            if lines:
                parts.append(part_of([Entry(line, heading) for line in lines], number))
    left_out = withdrawn_problems(deck.reader.withdrawn)
    left_out += embedded_files_problem(embedded, "PowerPoint")
    if not parts:
        raise no_text("This presentation has no text", left_out, _OCR)
    problems = _pictures_problem(pictures) + left_out + hidden_problem("slides", hidden)
    return Reading(tuple(parts), problems)


def _pictures_problem(numbers: list[str]) -> tuple[str, ...]:
    subject = (
        f"slides {', '.join(numbers)} were" if numbers[1:] else f"slide {''.join(numbers)} was"
    )
    return (f"{subject} not read: the content is a picture. {_OCR}",) if numbers else ()


@dataclass
class _Deck:
    reader: RunReader = field(default_factory=RunReader)
    _comments: int = 0
    _footers: set[str] = field(default_factory=set)
    _templates: set[str] = field(default_factory=set)

    def content(self, slide: Slide) -> tuple[str, list[str]]:
        """The slide's title, and its lines from the title on."""
        title = slide.shapes.title
        heading = "" if title is None else " ".join(self._lines([title], slide))
        others = (one for one in slide.shapes if one != title and _role(one) not in _FOOTERS)
        return heading, list(filter(None, (heading, *self._lines(others, slide))))

    def repeated(self, slide: Slide) -> Iterator[str]:
        """Footers, and the fixed text of a layout or master, on the first slide that shows them."""
        shown: Slide | SlideLayout | SlideMaster = slide
        for template in (slide.slide_layout, slide.slide_layout.slide_master):
            if not is_on(shown.element.get("showMasterSp", "1")):
                break
            if template.part.partname not in self._templates:
                self._templates.add(template.part.partname)
                resolve_alternate_content(template.element)
                fixed = (shape for shape in template.shapes if not shape.is_placeholder)
                yield from self._unseen(self._lines(fixed, template))
            shown = template
        typed = (
            s for s in slide.shapes if _role(s) in _FOOTERS and not s.element.xpath(".//a:fld")
        )
        yield from (PAGE_FOOTER + line for line in self._unseen(self._lines(typed, slide)))

    def _unseen(self, lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            if line not in self._footers and any(map(str.isalnum, line)):
                self._footers.add(line)
                yield line

    def remarks(self, slide: Slide) -> Iterator[str]:
        """Speaker notes, then comments and their replies."""
        if slide.has_notes_slide:
            resolve_alternate_content(slide.notes_slide.element)
            for shape in slide.notes_slide.shapes:
                if _role(shape) not in (*_FOOTERS, "sldNum"):
                    notes = drawing_paragraphs(shape.element, self.reader)
                    yield from (f"Speaker notes: {line}" for line in notes)
        for relation in slide.part.rels.values():
            if relation.reltype.endswith("/comments") and not relation.is_external:
                for text in filter(None, self._threads(parse_xml(relation.target_part.blob))):
                    self._comments += 1
                    yield comment_line(self._comments, text)

    def _threads(self, comments: Element) -> Iterator[str]:
        for comment in comments:
            yield one_line(comment.findtext("{*}text") or "")  # the legacy form
            for body in (
                *comment.iterfind("{*}txBody"),
                *comment.iterfind("{*}replyLst/*/{*}txBody"),
            ):
                yield " ".join(drawing_paragraphs(body, self.reader))

    def _lines(
        self, shapes: Iterable[BaseShape], slide: Slide | SlideLayout | SlideMaster
    ) -> Iterator[str]:
        for shape in _in_reading_order(shapes):
            lines = self._shape(shape, slide)
            if is_hidden(shape.element):
                self.reader.leave_out(lines, Mark.HIDDEN)
            else:
                yield from lines

    def _shape(self, shape: BaseShape, slide: Slide | SlideLayout | SlideMaster) -> Iterator[str]:
        if isinstance(shape, GroupShape):
            yield from self._lines(shape.shapes, slide)
        elif isinstance(shape, GraphicFrame) and shape.has_table:
            yield from filter(None, self._rows(shape.table))
        elif isinstance(shape, GraphicFrame):
            for key in shape.element.xpath(".//*[local-name()='chart']/@r:id | .//@r:dm"):
                graphic = resolve_alternate_content(parse_xml(slide.part.related_part(key).blob))
                yield from graphic_lines(graphic, self.reader)
        elif _role(shape) != "sldNum":
            styles = _list_styles(shape, slide.slide_layout) if isinstance(slide, Slide) else []
            yield from drawing_paragraphs(shape.element, self.reader, styles)

    def _rows(self, table: Table) -> Iterator[str]:
        rows = [
            [" ".join(drawing_paragraphs(cell._tc, self.reader)) for cell in row.cells]
            for row in table.rows
        ]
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


def _role(shape: BaseShape) -> str:
    """The kind of a placeholder, or "" for any other shape."""
    return next((str(ph.get("type", "body")) for ph in shape.element.xpath("./*/p:nvPr/p:ph")), "")


def _list_styles(shape: BaseShape, layout: SlideLayout) -> list[Element]:
    """The text styles that a placeholder takes from its layout and its master."""
    if not (role := _role(shape)):
        return []
    model = layout.placeholders.get(shape.placeholder_format.idx)
    style = "title" if role in _TITLES else "other" if role in _FOOTERS else "body"
    return [
        *([] if model is None else model.element.xpath("./p:txBody/a:lstStyle")),
        *layout.slide_master.element.xpath(f"./p:txStyles/p:{style}Style"),
    ]


def _in_reading_order(shapes: Iterable[BaseShape]) -> list[BaseShape]:
    rows: list[list[BaseShape]] = []
    for shape in sorted(shapes, key=lambda shape: shape.top or 0):
        if rows and (shape.top or 0) - (rows[-1][0].top or 0) < _ROW_HEIGHT:
            rows[-1].append(shape)
        else:
            rows.append([shape])
    return [shape for row in rows for shape in sorted(row, key=lambda shape: shape.left or 0)]
