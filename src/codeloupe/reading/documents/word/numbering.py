"""The automatic numbers of lists and headings, which Word computes and does not store."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from codeloupe.reading.documents.word.styles import Styles, W, is_on, value

_NUMERALS = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LARGEST_SPELLED = 3999


class Numbering:
    """Counts paragraphs as they come, so each must be passed once and in order."""

    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {item.get(f"{W}numId"): item for item in root.iter(f"{W}num")}
        self._schemes = {s.get(f"{W}abstractNumId"): s for s in root.iter(f"{W}abstractNum")}
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[Element, int]] = set()

    def marker(self, paragraph: Element) -> str:
        """The number or bullet that Word shows before the paragraph."""
        item = self._lists.get(self._styles.inherited(paragraph, "pPr/numPr/numId"))
        scheme = self._scheme(item)
        if item is None or scheme is None:
            return ""
        levels = {
            int(level.get(f"{W}ilvl", 0)): level
            for level in (*scheme.iter(f"{W}lvl"), *item.iter(f"{W}lvl"))
        }
        depth = int(self._styles.inherited(paragraph, "pPr/numPr/ilvl") or 0)
        counts = self._advance(item, scheme, levels, depth)
        if value(levels.get(depth), "numFmt") == "bullet":
            return "•"
        all_decimal = is_on(value(levels.get(depth), "isLgl"))

        def number(placeholder: re.Match[str]) -> str:
            level = int(placeholder[1]) - 1
            form = None if all_decimal else value(levels.get(level), "numFmt")
            return _spelled(counts.get(level, 1), form)

        return re.sub(r"%(\d)", number, value(levels.get(depth), "lvlText") or "")

    def _scheme(self, item: Element | None) -> Element | None:
        scheme = self._schemes.get(value(item, "abstractNumId"))
        if link := value(scheme, "numStyleLink"):
            return next((s for s in self._schemes.values() if value(s, "styleLink") == link), None)
        return scheme

    def _advance(
        self, item: Element, scheme: Element, levels: dict[int, Element], depth: int
    ) -> dict[int, int]:
        counts = {level: count for level, count in self._counts[scheme].items() if level <= depth}
        restart = value(item.find(f"{W}lvlOverride[@{W}ilvl='{depth}']"), "startOverride")
        if restart and (item, depth) not in self._started:
            counts[depth] = int(restart)
        elif depth in counts:
            counts[depth] += 1
        for level in range(depth + 1):
            counts.setdefault(level, int(value(levels.get(level), "start") or 1))
        self._started.add((item, depth))
        self._counts[scheme] = counts
        return counts


def _spelled(number: int, form: str | None) -> str:
    if form == "none":
        return ""
    if form == "decimalZero":
        return f"{number:02}"
    if not form or not form.endswith(("Letter", "Roman")) or not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    laps, letter = divmod(number - 1, 26)
    text = chr(ord("a") + letter) * (laps + 1) if form.endswith("Letter") else _roman(number)
    return text.upper() if form.startswith("upper") else text


def _roman(number: int) -> str:
    text = ""
    for worth, numeral in _NUMERALS:
        times, number = divmod(number, worth)
        text += numeral * times
    return text
