"""The properties of a Word paragraph or run, whether set on it or inherited from a style."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from codeloupe.reading.documents.office.markup import is_on, name_of
from codeloupe.reading.documents.office.runs import Script
from codeloupe.reading.withdrawn import Mark

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_BODY_LEVEL = 9
_HEADING_STYLE = re.compile(r"heading (\d)", re.IGNORECASE)
_SCRIPTS = {"superscript": Script.SUPER, "subscript": Script.SUB}

_Settings = dict[str, str]
"""Run properties by name, such as `strike`; and fonts by their use, such as `ascii`."""


class RunFormat(NamedTuple):
    mark: Mark | None
    script: Script
    ascii_font: str
    other_font: str
    offset: str
    """How far the text is raised or lowered by hand, in half points."""


def value(element: Element | None, path: str) -> str | None:
    """The `val` of the element at a path such as `pPr/pStyle`: "" if it has none."""
    steps = "/".join(W + step for step in path.split("/"))
    found = None if element is None else element.find(steps)
    return None if found is None else found.get(f"{W}val", "")


class Styles:
    def __init__(self, root: Element) -> None:
        self._by_id = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}
        self._default_ids = {
            style.get(f"{W}type"): name
            for name, style in self._by_id.items()
            if is_on(style.get(f"{W}default"))
        }
        self._defaults = _settings(root.find(f"{W}docDefaults/{W}rPrDefault"))
        self._styled: dict[tuple[str | None, ...], _Settings] = {}

    def run_format(self, run: Element, paragraph: Element, table: Element | None) -> RunFormat:
        names = (
            value(table, "tblPr/tblStyle"),
            value(paragraph, "pPr/pStyle") or self._default_ids.get("paragraph"),
            value(run, "rPr/rStyle"),
        )
        if names not in self._styled:
            self._styled[names] = self._combined(names)
        settings = self._styled[names] | _settings(run)
        struck = is_on(settings.get("strike")) or is_on(settings.get("dstrike"))
        return RunFormat(
            Mark.HIDDEN if is_on(settings.get("vanish")) else Mark.STRUCK if struck else None,
            _SCRIPTS.get(settings.get("vertAlign", ""), Script.NORMAL),
            settings.get("ascii", ""),
            settings.get("hAnsi") or settings.get("ascii", ""),
            settings.get("position", ""),
        )

    def _combined(self, names: tuple[str | None, ...]) -> _Settings:
        """The nearest style wins, except that each one flips a toggle (ECMA-376, 17.7.3)."""
        levels = [
            dict(item for style in [*self._chain(name)][::-1] for item in _settings(style).items())
            for name in names
        ]
        settings = dict(item for level in (self._defaults, *levels) for item in level.items())
        for toggle in ("strike", "vanish"):
            default = is_on(self._defaults.get(toggle))
            flips = sum(is_on(level[toggle]) != default for level in levels if toggle in level)
            settings[toggle] = str((default + flips) % 2)
        return settings

    def inherited(self, paragraph: Element, path: str) -> str | None:
        settings = (value(holder, path) for holder in (paragraph, *self.of(paragraph)))
        return next((setting for setting in settings if setting is not None), None)

    def of(self, paragraph: Element) -> Iterator[Element]:
        return self._chain(value(paragraph, "pPr/pStyle"))

    def _chain(self, name: str | None) -> Iterator[Element]:
        """A style, then those that it is based on."""
        seen = set()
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


def _settings(holder: Element | None) -> _Settings:
    settings = {}
    for node in () if holder is None else holder.iterfind(f"{W}rPr/*"):
        settings[name_of(node)] = node.get(f"{W}val", "")
        for use in ("ascii", "hAnsi") if name_of(node) == "rFonts" else ():
            if font := node.get(f"{W}{use}Theme") or node.get(W + use):
                settings[use] = font
    return settings
