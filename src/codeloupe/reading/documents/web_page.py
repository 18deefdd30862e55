"""An HTML document as one part, with a line for each paragraph, list item or table row."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from codeloupe.errors import UnreadableError
from codeloupe.reading.documents.common.list_markers import format_list_number
from codeloupe.reading.documents.common.normalization import one_line, superscript
from codeloupe.reading.documents.common.passages import Entry, Outline, part_of
from codeloupe.reading.documents.rows import (
    MAX_REPEATED_LENGTH,
    could_be_header,
    labelled,
    reads_as_header,
)
from codeloupe.reading.model import Reading, ReadOptions
from codeloupe.reading.text import decode
from codeloupe.reading.withdrawn import Mark, Withdrawn, withdrawn_problems

_NOT_SHOWN = frozenset(
    ["head", "script", "style", "template", "noscript", "annotation", "rt", "rp", "datalist"]
)
_STRUCK = frozenset(["s", "strike", "del"])
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    """address article aside blockquote body br caption center dd details dialog div dl dt fieldset
    figcaption figure footer form header hr legend li main nav p section summary
    text""".split()  # noqa: SIM905
)
_FORMULAS = {"mfrac": "{}/{}", "msup": "{}^{}", "msub": "{}_{}", "msubsup": "{}_{}^{}"}
_FRAMES = "iframe, frame, object, embed"
_MAX_SPAN = 100

Style = dict[str, str]


class Paragraph(NamedTuple):
    text: str
    heading_level: int | None = None


class _Cell(NamedTuple):
    paragraphs: list[Paragraph]
    is_header: bool = False

    @property
    def text(self) -> str:
        return " ".join(paragraph.text for paragraph in self.paragraphs)


def read_web_page(data: bytes, options: ReadOptions) -> Reading:
    page = WebPage(decode(data))
    if not page.paragraphs:
        raise UnreadableError(" ".join(["This page shows no text.", *page.problems]))
    return Reading((part_of(entries_of(page.paragraphs)),), page.problems)


def entries_of(paragraphs: Iterable[Paragraph]) -> list[Entry]:
    outline = Outline()
    return [
        outline.body(text) if level is None else outline.heading(text, level)
        for text, level in paragraphs
    ]


class WebPage:
    """The text that a browser shows, without running scripts or fetching anything."""

    def __init__(self, source: str) -> None:
        self._tree = LexborHTMLParser(source)
        self._styles = _styles(self._tree)
        self._withdrawn: list[Withdrawn] = []
        self._done: list[Paragraph] = []
        self._line = ""
        self._marker = ""
        self.paragraphs = self._read(self._tree.body) if self._tree.body else []

    @property
    def problems(self) -> tuple[str, ...]:
        frames = len(self._tree.css(_FRAMES))
        unread = f"embedded pages or files were not read ({frames}). Save them and add them."
        return (*withdrawn_problems(self._withdrawn), *([unread] if frames else []))

    def _read(self, parent: LexborNode) -> list[Paragraph]:
        """The paragraphs inside a node, apart from those being gathered around it."""
        around = self._done, self._line, self._marker
        self._done, self._line, self._marker = [], "", ""
        self._children(parent)
        self._end_line()
        inner = self._done
        self._done, self._line, self._marker = around
        return inner

    def _text(self, parent: LexborNode) -> str:
        return " ".join(paragraph.text for paragraph in self._read(parent))

    def _end_line(self) -> None:
        if text := one_line(self._line):
            self._done.append(Paragraph(self._marker + text))
            self._marker = ""
        self._line = ""

    def _children(self, parent: LexborNode) -> None:
        self._walk(list(parent.iter(include_text=True)))

    def _walk(self, nodes: Sequence[LexborNode]) -> None:
        """With no recursion, because tags that are never closed nest thousands deep."""
        waiting: list[LexborNode | None] = list(reversed(nodes))  # None ends a block
        while waiting:
            if (node := waiting.pop()) is None:
                self._end_line()
            elif node.is_text_node:
                self._line += node.text_content or ""
            elif self._is_shown(node) and not self._add_whole(node, node.tag or ""):
                if node.tag in _BLOCKS:
                    self._end_line()
                    waiting.append(None)
                waiting += reversed(list(node.iter(include_text=True)))

    def _is_shown(self, node: LexborNode) -> bool:
        """Notes the text of a node that is struck or hidden."""
        if not node.is_element_node or node.tag in _NOT_SHOWN:
            return False
        if mark := _mark(node, self._styles.get(node.mem_id, {})):
            self._withdrawn.append(Withdrawn(self._text(node), mark))
        return not mark

    def _add_whole(self, node: LexborNode, tag: str) -> bool:
        """Add an element that has a layout of its own. False for any other."""
        if (text := self._inline(node, tag)) is not None:
            self._line += text
            return True
        if tag not in (*_HEADINGS, "table", "ol", "ul", "pre"):
            return False
        self._end_line()
        if tag in _HEADINGS:
            self._done += [Paragraph(text, _HEADINGS[tag])] if (text := self._text(node)) else []
        elif tag == "table":
            self._done += self._table(node)
        elif tag == "pre":
            self._preformatted(node)
        else:
            self._list(node)
        self._end_line()
        return True

    def _preformatted(self, node: LexborNode) -> None:
        self._children(node)
        for line in self._line.split("\n"):
            self._line = line
            self._end_line()

    def _inline(self, node: LexborNode, tag: str) -> str | None:
        """What an element shows, where that is not just the text inside it."""
        position = self._styles.get(node.mem_id, {}).get("vertical-align", tag)
        if position in ("sup", "super"):
            return superscript(self._text(node), self._line)
        if position == "sub":
            return ("_" if self._line[-1:].isdigit() else "") + self._text(node)
        if tag in _FORMULAS:
            terms = [_grouped(self._text(term)) for term in node.iter()]
            return _FORMULAS[tag].format(*terms, "", "", "")
        if tag == "msqrt":
            return f"√{_grouped(self._text(node))}"
        return _control_text(node, tag)

    def _list(self, node: LexborNode) -> None:
        step = -1 if "reversed" in node.attributes else 1
        number = _number(node, "start", 1 if step > 0 else len(list(node.iter())))
        for item in node.iter(include_text=True):
            if item.tag == "li":
                self._end_line()
                number = _number(item, "value", number)
                self._marker = _list_marker(node, number)
                number += step  # a struck item keeps its number
            self._walk([item])
            self._marker = ""

    def _table(self, table: LexborNode) -> Iterator[Paragraph]:
        for caption in self._shown(table, "caption"):
            yield from self._read(caption)
        rows = self._grid(table)
        values = [[cell.text for cell in row] for row in rows]
        header: list[str] = []
        opening = True
        for number, cells in enumerate(rows):
            if sum(map(bool, values[number])) < 2 and not header:
                # A title across the table, or a table that only lays out the page.
                yield from (paragraph for cell in cells for paragraph in cell.paragraphs)
                continue
            declared = all(cell.is_header for cell in cells if cell.paragraphs)
            is_header = (declared and could_be_header(values[number])) or (
                opening and reads_as_header(values[number], values[number + 1 : number + 6])
            )
            if line := labelled([] if is_header else header, values[number]):
                yield Paragraph(line)
            header, opening = values[number] if is_header else header, False

    def _grid(self, table: LexborNode) -> list[list[_Cell]]:
        """Each cell at its column. One that spans rows is repeated in them."""
        groups = self._shown(table, "thead", "tbody", "tfoot")
        rows = [row for group in groups for row in self._shown(group, "tr")]
        grid: list[dict[int, _Cell]] = [{} for _ in rows]
        for number, row in enumerate(rows):
            column = 0
            for node in (node for node in row.iter() if node.tag in ("td", "th")):
                while column in grid[number]:
                    column += 1
                cell = _Cell(self._read(node) if self._is_shown(node) else [], node.tag == "th")
                repeated = cell if len(cell.text) <= MAX_REPEATED_LENGTH else _Cell([])
                width = _span(node, "colspan")
                for below, cells in enumerate(grid[number : number + _span(node, "rowspan")]):
                    cells.update(dict.fromkeys(range(column, column + width), _Cell([])))
                    cells[column] = repeated if below else cell
        return [[row.get(at, _Cell([])) for at in range(max(row) + 1)] for row in grid if row]

    def _shown(self, parent: LexborNode, *tags: str) -> list[LexborNode]:
        return [node for node in parent.iter() if node.tag in tags and self._is_shown(node)]


def _styles(tree: LexborHTMLParser) -> dict[int, Style]:
    """By node, what the page's own style sheets and attributes declare. The last rule wins."""
    styles: dict[int, Style] = {}
    sheets = (sheet.text() for sheet in tree.css('style:not([media="print"])'))
    for sheet in sheets:
        for selector, style in _rules(tinycss2.parse_stylesheet(sheet)):
            with suppress(SelectolaxError):  # as a browser passes over a selector that it lacks
                for node in tree.css(selector):
                    styles.setdefault(node.mem_id, {}).update(style)
    for node in tree.css("[style]"):
        styles.setdefault(node.mem_id, {}).update(_declared(node.attributes["style"] or ""))
    return styles


def _rules(rules: Iterable[Any]) -> Iterator[tuple[str, Style]]:
    for rule in rules:
        if rule.type == "qualified-rule" and (style := _declared(rule.content)):
            yield tinycss2.serialize(rule.prelude), style
        elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
            # What any screen or printer shows is read.
            for selector, style in _rules(tinycss2.parse_rule_list(rule.content)):
                if style.get("display", "none") != "none":
                    yield selector, {"display": style["display"]}


def _declared(block: object) -> Style:
    wanted = ("display", "visibility", "text-decoration", "vertical-align")
    return {
        name: tinycss2.serialize(one.value).strip().lower()
        for one in tinycss2.parse_blocks_contents(block)
        if one.type == "declaration" and (name := one.lower_name.removesuffix("-line")) in wanted
    }


def _mark(node: LexborNode, style: Style) -> Mark | None:
    display = style.get("display", "none" if "hidden" in node.attributes else "")
    if display == "none" or style.get("visibility") == "hidden":
        return Mark.HIDDEN
    is_struck = node.tag in _STRUCK or "line-through" in style.get("text-decoration", "")
    return Mark.STRUCK if is_struck else None


def _control_text(node: LexborNode, tag: str) -> str | None:
    if tag == "select":
        chosen = node.css_first("option[selected]") or node.css_first("option")
        return f" {chosen.text()} " if chosen else ""
    if tag != "input":
        return None
    kind = (node.attributes.get("type") or "").lower()
    if kind in ("checkbox", "radio"):
        return " ☒ " if "checked" in node.attributes else " ☐ "
    return "" if kind in ("hidden", "password") else f" {node.attributes.get('value') or ''} "


def _list_marker(parent: LexborNode, number: int) -> str:
    if parent.tag == "ul":
        return "• "
    formats = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
    number_format = formats.get(parent.attributes.get("type") or "", "decimal")
    return f"{format_list_number(number, number_format)}. "


def _grouped(term: str) -> str:
    return term if term.isalnum() else f"({term})"


def _span(cell: LexborNode, attribute: str) -> int:
    return min(max(_number(cell, attribute, 1), 1), _MAX_SPAN)


def _number(node: LexborNode, attribute: str, default: int) -> int:
    written = (node.attributes.get(attribute) or "").strip()
    return int(written) if written.isdecimal() and len(written) < 10 else default
