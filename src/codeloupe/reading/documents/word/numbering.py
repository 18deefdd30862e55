"""The automatic numbers of lists and headings, which Word computes and does not store."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from codeloupe.reading.documents.common.list_markers import format_list_number, tick_mark
from codeloupe.reading.documents.office.markup import is_on
from codeloupe.reading.documents.word.styles import Styles, W, value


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
            fonts = levels[depth].find(f"{W}rPr/{W}rFonts")
            font = "" if fonts is None else fonts.get(f"{W}ascii", "")
            return tick_mark(font, value(levels[depth], "lvlText") or "") or "•"
        all_decimal = is_on(value(levels.get(depth), "isLgl"))

        def number(placeholder: re.Match[str]) -> str:
            level = int(placeholder[1]) - 1
            form = None if all_decimal else value(levels.get(level), "numFmt")
            return format_list_number(counts.get(level, 1), form)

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
