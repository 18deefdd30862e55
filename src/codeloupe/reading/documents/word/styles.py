"""The properties of a Word paragraph, whether set on it or inherited from its style."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_BODY_LEVEL = 9
_HEADING_STYLE = re.compile(r"heading (\d)", re.IGNORECASE)


def value(element: Element | None, path: str) -> str | None:
    """The `val` of the element at a path such as `pPr/pStyle`: "" if it has none."""
    steps = "/".join(W + step for step in path.split("/"))
    found = None if element is None else element.find(steps)
    return None if found is None else found.get(f"{W}val", "")


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


class Styles:
    def __init__(self, root: Element) -> None:
        self._by_id = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}

    def inherited(self, paragraph: Element, path: str) -> str | None:
        settings = (value(holder, path) for holder in (paragraph, *self.of(paragraph)))
        return next((setting for setting in settings if setting is not None), None)

    def of(self, paragraph: Element) -> Iterator[Element]:
        """A paragraph's style, then those that it is based on."""
        name, seen = value(paragraph, "pPr/pStyle"), set()
        while name in self._by_id and name not in seen:
            seen.add(name)
            yield self._by_id[name]
            name = value(self._by_id[name], "basedOn")

    def heading_level(self, paragraph: Element) -> int | None:
        """0 for the title, 1 for the highest heading, None for any other paragraph."""
        if level := self.inherited(paragraph, "pPr/outlineLvl"):
            return int(level) + 1 if int(level) < _BODY_LEVEL else None
        names = [value(style, "name") or "" for style in self.of(paragraph)]
        if names and names[0].casefold() == "title":
            return 0
        return next(
            (int(found[1]) for found in map(_HEADING_STYLE.fullmatch, names) if found), None
        )

    def is_bold(self, paragraph: Element) -> bool:
        by_style = self.inherited(paragraph, "rPr/b")
        runs = [run for run in paragraph.iter(f"{W}r") if (run.findtext(f"{W}t") or "").strip()]
        settings = ("" if value(r, "rPr/rStyle") == "Strong" else value(r, "rPr/b") for r in runs)
        return all(is_on(by_style if setting is None else setting) for setting in settings)
