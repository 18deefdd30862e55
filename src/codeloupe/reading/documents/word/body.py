"""The paragraphs and tables of a Word document, in order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element

from codeloupe.reading.documents.cleaning import one_line, raised
from codeloupe.reading.documents.markup import graphic_lines, name_of
from codeloupe.reading.documents.rows import (
    MAX_REPEATED_LENGTH,
    could_be_header,
    labelled,
    reads_as_header,
)
from codeloupe.reading.documents.word.numbering import Numbering
from codeloupe.reading.documents.word.styles import Styles, W, is_on, value

_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
# Deleted and moved-away text, the second copy of a drawing, properties and pronunciation guides.
_NOT_SHOWN = frozenset(["del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"])
_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_MAX_COLUMNS = 63
_MAX_HEADING_LENGTH = 200
_MAX_BOLD_HEADING_LENGTH = 100
_BOLD_LEVEL = 10
"""A line that is only made bold ranks below every heading style."""
_TYPED_NUMBER = re.compile(r"\d+((?:\.[1-9]\d*)*)[.0]* ")


class Paragraph(NamedTuple):
    text: str
    heading_level: int | None = None


@dataclass
class _Cell:
    column: int
    paragraphs: list[Paragraph]
    stands_out: bool
    continues_above: bool

    @property
    def text(self) -> str:
        return " ".join(paragraph.text for paragraph in self.paragraphs)


@dataclass
class Body:
    styles: Styles
    numbering: Numbering
    notes: Mapping[tuple[str, str], Element]
    """Footnotes, endnotes and comments, by kind and id."""
    links: Mapping[str, str]
    graphics: Mapping[str, Element]
    _cited: dict[tuple[str, str], int] = field(default_factory=dict)

    def read(self, container: Element) -> Iterator[Paragraph]:
        for block in _children(container, "p", "tbl"):
            yield from self._paragraph(block) if name_of(block) == "p" else self._table(block)

    def _paragraph(self, paragraph: Element) -> Iterator[Paragraph]:
        """The paragraph, then the notes and text boxes that are anchored in it."""
        removed = paragraph.find(f"{W}pPr/{W}rPr/{W}del") is not None
        marker = "" if removed else self.numbering.marker(paragraph)
        anchored: list[Paragraph] = []
        if text := one_line(self._inline(paragraph, anchored)):
            text = one_line(f"{marker} {text}")
            yield Paragraph(text, self._heading_level(paragraph, text))
        yield from anchored

    def _heading_level(self, paragraph: Element, text: str) -> int | None:
        level = self.styles.heading_level(paragraph)
        if level is not None:
            return level if len(text) <= _MAX_HEADING_LENGTH else None
        titled = len(text) <= _MAX_BOLD_HEADING_LENGTH and not re.search(r"^\W|[.,;]$|: ", text)
        if not titled or not self.styles.is_bold(paragraph):
            return None
        number = _TYPED_NUMBER.match(text)
        return _BOLD_LEVEL + (number[1].count(".") if number else _BOLD_LEVEL)

    def _inline(self, parent: Element, anchored: list[Paragraph]) -> str:
        text = ""
        for node in parent:
            match name_of(node):
                case name if name in _NOT_SHOWN or _is_placeholder(node):
                    pass
                case "t":
                    text += node.text or ""
                case name if name in _CHARACTERS:
                    text += _CHARACTERS[name]
                case "footnoteReference" | "endnoteReference" | "commentReference" as name:
                    text += self._note(name.removesuffix("Reference"), node, anchored)
                case "txbxContent":
                    anchored += (Paragraph(inner.text) for inner in self.read(node))
                case "chart" | "relIds":
                    anchored += self._graphic(node)
                case _:
                    text += self._wrapped(node, self._inline(node, anchored), text)
        return text

    def _wrapped(self, node: Element, inner: str, before: str) -> str:
        """What a run, a link or a field adds to the text inside it."""
        if name_of(node) == "hyperlink":
            address = self.links.get(node.get(f"{_RELATION}id", ""), "").removeprefix("mailto:")
            shown = address.partition("//")[2].strip("/") or address
            return inner if shown in inner else f"{inner} ({address})"
        if name_of(node) == "checkBox":
            return "☒ " if _is_ticked(node) else "☐ "
        if name_of(node) != "r":
            return inner
        if inner.startswith("^") or value(node, "rPr/vertAlign") == "superscript":
            return raised(inner.removeprefix("^"), before)
        return inner

    def _note(self, kind: str, reference: Element, anchored: list[Paragraph]) -> str:
        key = (kind, reference.get(f"{W}id", ""))
        if key not in self.notes or key in self._cited:
            return ""
        number = self._cited[key] = 1 + sum(cited == kind for cited, _ in self._cited)
        text = " ".join(paragraph.text for paragraph in self.read(self.notes[key]))
        anchored.append(Paragraph(f"{kind.capitalize()} {number}: {text}".strip()))
        return "" if kind == "comment" else f"^{number}"

    def _graphic(self, node: Element) -> list[Paragraph]:
        graphic = self.graphics.get(node.get(f"{_RELATION}id") or node.get(f"{_RELATION}dm", ""))
        return [] if graphic is None else [Paragraph(line) for line in graphic_lines(graphic)]

    def _table(self, table: Element) -> Iterator[Paragraph]:
        elements = [row for row in _children(table, "tr") if row.find(f"{W}trPr/{W}del") is None]
        rows = [list(self._cells(row)) for row in elements]
        header: list[str] = []
        above: list[str] = []
        opening = True
        for number, cells in enumerate(rows):
            values = above = _values(cells, above)
            filled = [cell for cell in cells if cell.paragraphs]
            if sum(map(bool, values)) < 2 or not filled:
                # A title across the table, or a box around ordinary text.
                yield from (paragraph for cell in filled for paragraph in cell.paragraphs)
                continue
            declared = is_on(value(elements[number], "trPr/tblHeader")) and could_be_header(values)
            if opening and (declared or _is_header(cells, rows[number + 1 : number + 6])):
                header = values
                yield Paragraph(labelled([], values))
            else:
                yield Paragraph(labelled(header, values))
            opening = False

    def _cells(self, row: Element) -> Iterator[_Cell]:
        column = int(value(row, "trPr/gridBefore") or 0)
        for cell in _children(row, "tc"):
            shading = cell.find(f"{W}tcPr/{W}shd")
            shaded = shading is not None and shading.get(f"{W}fill", "auto") not in (
                "auto",
                "FFFFFF",
            )
            bold = all(map(self.styles.is_bold, _children(cell, "p")))
            continued = value(cell, "tcPr/vMerge") in ("", "continue")
            yield _Cell(column, list(self.read(cell)), shaded or bold, continued)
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


def _is_ticked(box: Element) -> bool:
    state = value(box, "checked")
    return is_on(value(box, "default") if state is None else state)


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
