"""An Office equation (OMML) on one line, as people type it: `(a+b)/2`, `10^6`, `√(x)`."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from codeloupe.reading.documents.office.markup import is_on, name_of
from codeloupe.reading.documents.office.runs import BOUNDARY, Run, RunReader
from codeloupe.reading.withdrawn import Mark

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_MATH_LETTERS = re.compile("[\U0001d400-\U0001d7ff\u210e]+")
_SINGLE_TERM = re.compile(r"[-−]?(?:\d+(?:[.,]\d+)*|[^\W\d_]+|\S)|\([^()]*\)")
_SCRIPT_SIGNS = {"sub": "_", "sup": "^"}
_STRIKES = ("strikeH", "strikeBLTR", "strikeTLBR")


@dataclass(frozen=True)
class EquationReader:
    reader: RunReader
    runs_of: Callable[[Element], Iterable[Run]]
    """Reads a run or a tracked deletion, which Word and PowerPoint each format their own way."""

    def run(self, equation: Element) -> Run:
        return Run(f"{BOUNDARY}{self._text(equation)}{BOUNDARY}")

    def _text(self, node: Element | None) -> str:
        text = "" if node is None else self.reader.line(self._runs(node))
        return _MATH_LETTERS.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]), text)

    def _runs(self, parent: Element) -> Iterator[Run]:
        for node in parent:
            match name_of(node):
                case "r" | "del" | "moveFrom":
                    yield from self.runs_of(node)
                case name if name.endswith("Pr"):
                    pass
                case "sSup" | "sSub" | "sSubSup":
                    base = self._part(node, "e")
                    yield Run(_grouped(base) if _is_compound(node) else base)
                    yield Run(self._scripts(node) + BOUNDARY)
                case "borderBox" if any(is_on(_setting(node, line)) for line in _STRIKES):
                    yield Run(self._part(node, "e"), Mark.STRUCK)
                case "phant" if not is_on(_setting(node, "show", "on")):
                    yield Run(self._part(node, "e"), Mark.HIDDEN)
                case "ins" | "moveTo" | "box" | "borderBox" | "phant" | "e":
                    yield from self._runs(node)
                case _:
                    yield Run(f"{BOUNDARY}{self._structure(node)}{BOUNDARY}")

    def _structure(self, node: Element) -> str:
        match name_of(node):
            case "f":
                return self._fraction(node)
            case "rad":
                degree, base = self._part(node, "deg"), self._part(node, "e")
                return base and (f"({base})^(1/{_grouped(degree)})" if degree else f"√({base})")
            case "d":
                inner = _setting(node, "sepChr", "|").join(self._parts(node, "e"))
                return inner and _setting(node, "begChr", "(") + inner + _setting(
                    node, "endChr", ")"
                )
            case "nary":
                rest = f"{self._scripts(node)} {self._part(node, 'e')}"
                return rest.strip() and _setting(node, "chr", "∫") + rest
            case "m":
                rows = [self._parts(row, "e") for row in node.iterfind(f"{MATH}mr")]
                return f"[{'; '.join(map(', '.join, rows))}]" if any(map(any, rows)) else ""
            case "eqArr":
                return "; ".join(filter(None, self._parts(node, "e"))).replace("&", "")
            case _:
                return self._decorated(node)

    def _decorated(self, node: Element) -> str:
        match name_of(node):
            case "limLow" | "limUpp" as name:
                base, limit = self._part(node, "e"), self._part(node, "lim")
                return base + (limit and ("_" if name == "limLow" else "^") + _grouped(limit))
            case "sPre":
                return f" {self._scripts(node)} {self._part(node, 'e')}"
            case "acc" | "bar" as name:
                base = _grouped(self._part(node, "e"))
                return base and base + _setting(
                    node, "chr", "\u0302" if name == "acc" else "\u0305"
                )
            case _:
                return self._text(node)

    def _fraction(self, node: Element) -> str:
        above, below = self._part(node, "num"), self._part(node, "den")
        if not above or not below or _setting(node, "type") == "noBar":
            return "; ".join(filter(None, (above, below)))
        return f"{_grouped(above)}/{_grouped(below)}"

    def _scripts(self, node: Element) -> str:
        scripts = ((sign, self._part(node, name)) for name, sign in _SCRIPT_SIGNS.items())
        return "".join(sign + _grouped(text) for sign, text in scripts if text)

    def _part(self, node: Element, name: str) -> str:
        return self._text(node.find(MATH + name))

    def _parts(self, node: Element, name: str) -> list[str]:
        return [self._text(part) for part in node.iterfind(MATH + name)]


def _setting(node: Element, name: str, default: str = "off") -> str:
    found = node.find(f"{node.tag}Pr/{MATH}{name}")
    return default if found is None else found.get(f"{MATH}val", "")


def _is_compound(script: Element) -> bool:
    """Whether a script's base is itself a fraction or a power, which then needs brackets."""
    return any(name_of(node) in ("f", "sSup") for node in script.iterfind(f"{MATH}e/*"))


def _grouped(text: str) -> str:
    return text if not text or _SINGLE_TERM.fullmatch(text) else f"({text})"
