"""The text of DrawingML: shapes, slides' tables, SmartArt and the titles of charts."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from xml.etree.ElementTree import Element

from codeloupe.reading.documents.common.list_markers import format_list_number, tick_mark
from codeloupe.reading.documents.common.symbol_fonts import symbol_text
from codeloupe.reading.documents.office.equations import EquationReader
from codeloupe.reading.documents.office.markup import DRAWING, is_on, name_of, parents_of
from codeloupe.reading.documents.office.runs import Run, RunReader, Script
from codeloupe.reading.withdrawn import Mark

_SYMBOL_CODES = re.compile("[\uf020-\uf0ff]+")
_NUMBER_FORMS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
}
_NUMBER_ENDINGS = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}
_BULLETS = frozenset(["buNone", "buChar", "buAutoNum", "buBlip"])


def drawing_paragraphs(
    root: Element, reader: RunReader, inherited: Sequence[Element] = ()
) -> Iterator[str]:
    """The paragraphs under an element. `inherited` are its list styles, the nearest first."""
    for body in parents_of(root, f".//{DRAWING}p"):
        styles = [*body.iterfind(f"{DRAWING}lstStyle"), *inherited]
        counts: dict[int, int] = {}
        for paragraph in body.iterfind(f"{DRAWING}p"):
            own = paragraph.findall(f"{DRAWING}pPr")
            depth = int(own[0].get("lvl", 0)) if own else 0
            formats = own + [f for s in styles for f in s.iterfind(f"{DRAWING}lvl{depth + 1}pPr")]
            defaults = [d for one in formats for d in one.iterfind(f"{DRAWING}defRPr")]
            runs = list(_runs(paragraph, defaults, reader))
            marker = _marker(formats, depth, counts) if any(run.text for run in runs) else ""
            if text := reader.line(runs):
                yield f"{marker} {text}".lstrip()


def is_hidden(shape: Element) -> bool:
    properties = shape.find("./*/{*}cNvPr")
    return properties is not None and is_on(properties.get("hidden"))


def _runs(parent: Element, defaults: Sequence[Element], reader: RunReader) -> Iterator[Run]:
    for node in parent:
        match name_of(node):
            case "r" | "fld":
                yield from _run(defaults, node)
            case "br":
                yield Run(" ")
            case "oMath":
                yield EquationReader(reader, partial(_run, defaults)).run(node)
            case _:
                yield from _runs(node, defaults, reader)


def _run(defaults: Sequence[Element], run: Element) -> Iterator[Run]:
    formats = [*run.iterfind(f"{DRAWING}rPr"), *defaults]
    # The symbol font is only for private-use codes: ordinary text often names one too.
    symbols = partial(symbol_text, _typeface(formats, "sym"))
    text = _SYMBOL_CODES.sub(lambda codes: symbols(codes[0]), run.findtext("{*}t") or "")
    if text == (run.findtext("{*}t") or ""):
        text = symbol_text(_typeface(formats, "latin"), text)
    struck = _attribute(formats, "strike") in ("sngStrike", "dblStrike")
    baseline = float(_attribute(formats, "baseline").rstrip("%") or 0)
    script = Script.SUPER if baseline > 0 else Script.SUB if baseline < 0 else Script.NORMAL
    yield Run(text, Mark.STRUCK if struck else None, script)


def _attribute(formats: Sequence[Element], name: str) -> str:
    return next((one.attrib[name] for one in formats if name in one.attrib), "")


def _typeface(formats: Sequence[Element], kind: str) -> str:
    return _attribute(
        [font for one in formats for font in one.iterfind(DRAWING + kind)], "typeface"
    )


def _marker(formats: Sequence[Element], depth: int, counts: dict[int, int]) -> str:
    """A paragraph's automatic number or tick mark. Updates the count at each depth."""
    bullet = next((node for one in formats for node in one if name_of(node) in _BULLETS), None)
    previous = counts.get(depth)
    for level in [level for level in counts if level >= depth]:
        del counts[level]
    if bullet is None:
        return ""
    if name_of(bullet) != "buAutoNum":
        return tick_mark(_typeface(formats, "buFont"), bullet.get("char", ""))
    counts[depth] = 0 if previous is None else previous + 1
    kind = bullet.get("type", "")
    number = format_list_number(
        int(bullet.get("startAt", 1)) + counts[depth], _NUMBER_FORMS.get(kind[:7])
    )
    endings = (form for ending, form in _NUMBER_ENDINGS.items() if kind.endswith(ending))
    return next(endings, "{}.").format(number)
