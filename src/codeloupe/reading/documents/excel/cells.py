"""The text that a cell shows, from its value, its font and its number format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from xml.etree.ElementTree import Element

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import MAC_EPOCH, from_ISO8601, to_excel

from codeloupe.reading.documents.common.symbol_fonts import symbol_text
from codeloupe.reading.documents.office.markup import is_on, name_of
from codeloupe.reading.documents.office.number_formats import formatted_number, formatted_text
from codeloupe.reading.documents.office.runs import Run, RunReader, Script
from codeloupe.reading.withdrawn import Mark

SHEET = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_FORMATS = {
    **BUILTIN_FORMATS,
    # openpyxl has these two without their separators, and lacks the East Asian dates.
    44: r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)',
    47: "mm:ss.0",
    **dict.fromkeys((*range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys(range(32, 36), "h:mm"),
}
_SCRIPTS = {"superscript": Script.SUPER, "subscript": Script.SUB}
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")


class Font(NamedTuple):
    name: str = ""
    bold: bool = False
    struck: bool = False
    script: Script = Script.NORMAL

    def run(self, text: str) -> Run:
        return Run(symbol_text(self.name, text), Mark.STRUCK if self.struck else None, self.script)


class Style(NamedTuple):
    font: Font = Font()
    number_format: str = "General"


RichText = tuple[tuple[str, Font | None], ...]
"""Pieces of text, each with its own font or else in that of its cell."""


def font_of(element: Element) -> Font:
    settings = {name_of(node): node.get("val", "") for node in element}
    return Font(
        settings.get("name") or settings.get("rFont", ""),
        is_on(settings.get("b")),
        is_on(settings.get("strike")),
        _SCRIPTS.get(settings.get("vertAlign", ""), Script.NORMAL),
    )


def cell_styles(stylesheet: Element) -> dict[str, Style]:
    """Each style by the index that cells give."""
    fonts = {str(at): font_of(font) for at, font in enumerate(stylesheet.iterfind("{*}fonts/*"))}
    codes = {str(number): code for number, code in _FORMATS.items()}
    for own in stylesheet.iterfind("{*}numFmts/*"):
        codes[own.get("numFmtId", "")] = own.get("formatCode", "")
    return {
        str(at): Style(
            fonts.get(style.get("fontId", "0"), Font()),
            codes.get(style.get("numFmtId", "0"), "General"),
        )
        for at, style in enumerate(stylesheet.iterfind("{*}cellXfs/*"))
    }


def rich_text(element: Element) -> RichText:
    """A shared string, an inline string or a note. Pronunciation guides are left out."""
    pieces = [(element.findtext(f"{SHEET}t") or "", None)] if len(element) else []
    runs = (
        (run.findtext(f"{SHEET}t") or "", next(map(font_of, run.findall(f"{SHEET}rPr")), None))
        for run in element.findall(f"{SHEET}r")
    )
    return tuple((_unescaped(text), font) for text, font in (*pieces, *runs) if text)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)


@dataclass(frozen=True)
class CellReader:
    reader: RunReader
    strings: list[RichText]
    epoch: datetime

    def text(self, cell: Element, style: Style) -> str:
        return self.reader.line(self._runs(cell, style))

    def rich(self, pieces: RichText, style: Style) -> Iterator[Run]:
        # A format's own words stand around the text, which "@" stands for.
        before, shown, after = formatted_text("@", style.number_format).partition("@")
        runs = [(font or style.font).run(text) for text, font in pieces]
        yield style.font.run(before if runs else "")
        yield from (run if shown else run._replace(mark=Mark.HIDDEN) for run in runs)
        yield style.font.run(after if runs else "")

    def _runs(self, cell: Element, style: Style) -> Iterator[Run]:
        stored = cell.findtext(f"{SHEET}v") or ""
        match cell.get("t", "n"):
            case "inlineStr":
                for inline in cell.findall(f"{SHEET}is"):
                    yield from self.rich(rich_text(inline), style)
            case _ if not stored:
                pass
            case "s":
                yield from self.rich(self.strings[int(stored)], style)
            case "b":
                yield style.font.run("TRUE" if is_on(stored) else "FALSE")
            case "n":
                yield self._number(float(stored), style)
            case "d":  # Strict Open XML stores dates and times as text.
                if style.number_format == "General":
                    style = style._replace(number_format="yyyy-mm-dd")
                serial = to_excel(from_ISO8601(stored), self.epoch)  # type: ignore[no-untyped-call]
                yield self._number(serial, style)
            case _:
                yield from self.rich(((_unescaped(stored), None),), style)

    def _number(self, value: float, style: Style) -> Run:
        text = formatted_number(value, style.number_format, self.epoch == MAC_EPOCH)
        if value and not text:
            return Run(formatted_number(value, "General"), Mark.HIDDEN)
        return style.font.run(text)
