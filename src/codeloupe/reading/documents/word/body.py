"""The paragraphs and tables of a Word document, in order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple
from xml.etree.ElementTree import Element

from codeloupe.reading.documents.asides import comment_line
from codeloupe.reading.documents.common.normalization import one_line
from codeloupe.reading.documents.office.charts import graphic_lines
from codeloupe.reading.documents.office.equations import EquationReader
from codeloupe.reading.documents.office.markup import RELATION, is_on, name_of
from codeloupe.reading.documents.office.runs import BOUNDARY, Run, RunReader, Script
from codeloupe.reading.documents.rows import (
    MAX_REPEATED_LENGTH,
    could_be_header,
    labelled,
    reads_as_header,
)
from codeloupe.reading.documents.word.characters import characters, script_of
from codeloupe.reading.documents.word.numbering import Numbering
from codeloupe.reading.documents.word.styles import Styles, W, value
from codeloupe.reading.withdrawn import Mark

# Text that was moved away, properties and pronunciation guides.
_NOT_SHOWN = frozenset(["moveFrom", "pPr", "rPr", "sdtPr", "rt"])
_MAX_COLUMNS = 63
_MAX_HEADING_LENGTH = 200
_MAX_BOLD_HEADING_LENGTH = 100
_BOLD_LEVEL = 10
"""A line that is only made bold ranks below every heading style."""
_TYPED_NUMBER = re.compile(r"\d+((?:\.[1-9]\d*)*)[.0]* ")
_HIDDEN_SHAPE = re.compile(r"visibility:\s*hidden")


class Paragraph(NamedTuple):
    text: str
    heading_level: int | None = None
    is_comment: bool = False


class Context(NamedTuple):
    """What surrounds some text: the relations of its part of the file, and its table."""

    links: Mapping[str, str]
    graphics: Mapping[str, Element]
    table: Element | None = None


@dataclass
class _OpenParagraph:
    element: Element
    context: Context
    anchored: list[Paragraph] = field(default_factory=list)
    """The notes, text boxes and charts that are anchored in it."""


@dataclass
class _Cell:
    column: int
    paragraphs: list[Paragraph]
    stands_out: bool
    continues_above: bool
    emptied: bool
    """Whether all its text was withdrawn."""

    @property
    def text(self) -> str:
        return " ".join(one.text for one in self.paragraphs if not one.is_comment)


@dataclass
class Body:
    styles: Styles
    numbering: Numbering
    notes: Mapping[tuple[str, str], tuple[Element, Context]]
    """Footnotes, endnotes and comments, by kind and id."""
    reader: RunReader = field(default_factory=RunReader)
    _cited: dict[tuple[str, str], int] = field(default_factory=dict)

    def read(self, container: Element, context: Context) -> Iterator[Paragraph]:
        for block in _children(container, "p", "tbl"):
            if name_of(block) == "p":
                yield from self._paragraph(block, context)
            else:
                yield from self._table(block, context._replace(table=block))

    def _paragraph(self, element: Element, context: Context) -> Iterator[Paragraph]:
        """The paragraph, then what is anchored in it."""
        removed = element.find(f"{W}pPr/{W}rPr/{W}del") is not None
        marker = "" if removed else self.numbering.marker(element)
        paragraph = _OpenParagraph(element, context)
        if text := self.reader.line(self._runs(element, paragraph)):
            text = one_line(f"{marker} {text}")
            yield Paragraph(text, self._heading_level(element, text))
        yield from paragraph.anchored

    def _heading_level(self, paragraph: Element, text: str) -> int | None:
        level = self.styles.heading_level(paragraph)
        if level is not None:
            return level if len(text) <= _MAX_HEADING_LENGTH else None
        titled = len(text) <= _MAX_BOLD_HEADING_LENGTH and not re.search(r"^\W|[.,;]$|: ", text)
        if not titled or not self.styles.is_bold(paragraph):
            return None
        number = _TYPED_NUMBER.match(text)
        return _BOLD_LEVEL + (number[1].count(".") if number else _BOLD_LEVEL)

    def _runs(self, parent: Element, paragraph: _OpenParagraph) -> Iterator[Run]:
        for node in parent:
            yield from self._inline(paragraph, node)

    def _inline(self, paragraph: _OpenParagraph, node: Element) -> Iterator[Run]:
        match name_of(node):
            case name if name in _NOT_SHOWN or _is_placeholder(node):
                pass
            case "del":
                yield Run(_plain_text(node), Mark.STRUCK, deleted=True)
            case "r":
                yield from self._run(node, paragraph)
            case "oMath":
                yield EquationReader(self.reader, partial(self._inline, paragraph)).run(node)
            case "oMathPara":
                for run in self._runs(node, paragraph):
                    yield from (Run(" "), run, Run(" "))
            case "hyperlink":
                yield from _linked(list(self._runs(node, paragraph)), node, paragraph.context)
            case _:
                yield from self._runs(node, paragraph)

    def _run(self, run: Element, paragraph: _OpenParagraph) -> Iterator[Run]:
        style = self.styles.run_format(run, paragraph.element, paragraph.context.table)
        for node in run:
            match name_of(node):
                case "footnoteReference" | "endnoteReference" | "commentReference" as name:
                    yield from self._note(
                        name.removesuffix("Reference"), node, paragraph, style.mark
                    )
                case "drawing" | "pict" | "object" | "txbxContent":
                    hidden = style.mark is Mark.HIDDEN
                    paragraph.anchored += self._drawing(node, paragraph.context, hidden)
                case "ins":  # In an equation, tracked changes are inside the run.
                    yield from self._run(node, paragraph)
                case "ruby" | "del":
                    yield from self._inline(paragraph, node)
                case _:
                    text = characters(node, style)
                    yield Run(text, style.mark, script_of(text, style))

    def _note(
        self, kind: str, reference: Element, paragraph: _OpenParagraph, mark: Mark | None
    ) -> Iterator[Run]:
        key = (kind, reference.get(f"{W}id", ""))
        if key not in self.notes or key in self._cited:
            return
        number = self._cited[key] = 1 + sum(cited == kind for cited, _ in self._cited)
        text = " ".join(inner.text for inner in self.read(*self.notes[key]))
        if kind == "comment":  # It is shown in the margin, however its anchor is formatted.
            if text:
                paragraph.anchored.append(Paragraph(comment_line(number, text), is_comment=True))
        elif mark:
            self.reader.leave_out([text], mark)
        else:
            paragraph.anchored.append(Paragraph(f"{kind.capitalize()} {number}: {text}".strip()))
            yield from (Run(BOUNDARY), Run(str(number), script=Script.SUPER), Run(BOUNDARY))

    def _drawing(
        self, node: Element, context: Context, hidden: bool = False
    ) -> Iterator[Paragraph]:
        """Text boxes, WordArt, charts and diagrams."""
        if hidden or _is_hidden_shape(node):
            inside = (inner for child in node for inner in self._drawing(child, context))
            self.reader.leave_out((inner.text for inner in inside), Mark.HIDDEN)
            return
        match name_of(node):
            case "txbxContent":
                lines = [inner.text for inner in self.read(node, context._replace(table=None))]
            case "chart" | "relIds":
                key = node.get(f"{RELATION}id") or node.get(f"{RELATION}dm", "")
                graphic = context.graphics.get(key)
                lines = [] if graphic is None else list(graphic_lines(graphic, self.reader))
            case "textpath":
                lines = [one_line(node.get("string", ""))]
            case _:
                lines = [inner.text for child in node for inner in self._drawing(child, context)]
        yield from map(Paragraph, filter(None, lines))

    def _table(self, table: Element, context: Context) -> Iterator[Paragraph]:
        elements = []
        for row in _children(table, "tr"):
            if row.find(f"{W}trPr/{W}del") is None:
                elements.append(row)
            else:
                self.reader.leave_out(map(_plain_text, row.iter(f"{W}p")), Mark.STRUCK)
        rows = [list(self._cells(row, context)) for row in elements]
        header: list[str] = []
        above: list[str] = []
        opening = True
        for number, cells in enumerate(rows):
            values = above = _values(cells, above)
            filled = [cell for cell in cells if cell.paragraphs]
            emptied = sum(cell.emptied for cell in cells)
            if sum(map(bool, values)) + emptied < 2 or not any(cell.text for cell in filled):
                # A title across the table, or a box around ordinary text.
                yield from (paragraph for cell in filled for paragraph in cell.paragraphs)
                continue
            declared = is_on(value(elements[number], "trPr/tblHeader")) and could_be_header(values)
            below = [row for row in rows[number + 1 : number + 6] if any(_values(row))]
            if opening and (declared or _is_header(cells, below)):
                header = values
                yield Paragraph(labelled([], values))
            else:
                yield Paragraph(labelled(header, values))
            yield from (one for cell in filled for one in cell.paragraphs if one.is_comment)
            opening = False

    def _cells(self, row: Element, context: Context) -> Iterator[_Cell]:
        column = int(value(row, "trPr/gridBefore") or 0)
        for cell in _children(row, "tc"):
            shading = cell.find(f"{W}tcPr/{W}shd")
            shaded = shading is not None and shading.get(f"{W}fill", "auto") not in (
                "auto",
                "FFFFFF",
            )
            bold = all(map(self.styles.is_bold, _children(cell, "p")))
            continued = value(cell, "tcPr/vMerge") in ("", "continue")
            withdrawn = len(self.reader.withdrawn)
            paragraphs = list(self.read(cell, context))
            is_empty = all(paragraph.is_comment for paragraph in paragraphs)
            emptied = is_empty and len(self.reader.withdrawn) > withdrawn
            yield _Cell(column, paragraphs, shaded or bold, continued, emptied)
            column += min(int(value(cell, "tcPr/gridSpan") or 1), _MAX_COLUMNS)


def _children(parent: Element, *names: str) -> Iterator[Element]:
    """Children of these names, also those inside content controls and tracked insertions."""
    for child in parent:
        if name_of(child) in names:
            yield child
        elif name_of(child) not in _NOT_SHOWN and not _is_placeholder(child):
            yield from _children(child, *names)


def _is_placeholder(node: Element) -> bool:
    """An empty content control shows a prompt such as "Click here to enter text"."""
    return name_of(node) == "sdt" and is_on(value(node, "sdtPr/showingPlcHdr"))


def _is_hidden_shape(node: Element) -> bool:
    named = (child for child in node if name_of(child) in ("docPr", "cNvPr"))
    hidden = any(is_on(child.get("hidden")) for child in named)
    return hidden or _HIDDEN_SHAPE.search(node.get("style", "")) is not None


def _plain_text(node: Element) -> str:
    return "".join(inner.text or "" for inner in node.iter() if name_of(inner) in ("t", "delText"))


def _linked(runs: list[Run], link: Element, context: Context) -> list[Run]:
    """A link's text, with its address unless the text shows that or is withdrawn."""
    address = context.links.get(link.get(f"{RELATION}id", ""), "").removeprefix("mailto:")
    shown = address.partition("//")[2].strip("/") or address
    text = "".join(run.text for run in runs if not run.mark)
    withdrawn = not text.strip() and any(run.mark for run in runs)
    return runs if withdrawn or shown in text else [*runs, Run(f" ({address})")]


def _values(cells: Sequence[_Cell], above: Sequence[str] = ()) -> list[str]:
    """A row's texts by column. A cell that is merged upwards repeats the one above."""
    texts = {cell.column: cell.text for cell in cells}
    for cell in cells:
        if cell.continues_above and cell.column < len(above):
            merged = above[cell.column]
            texts[cell.column] = cell.text or (merged if len(merged) <= MAX_REPEATED_LENGTH else "")
    return [texts.get(column, "") for column in range(min(max(texts, default=0), 999) + 1)]


def _is_header(cells: Sequence[_Cell], below: Sequence[Sequence[_Cell]]) -> bool:
    plain_below = any(not cell.stands_out for row in below for cell in row)
    if plain_below and all(cell.stands_out for cell in cells):
        return could_be_header(_values(cells))
    return reads_as_header(_values(cells), [_values(row) for row in below])
