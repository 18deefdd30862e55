"""The numbers that a requirement asks for, and the ways in which code may write each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus

from codeloupe.text.tokens import pieces, stem

_NUMBER = re.compile(
    r"(?<![\w.,/:\[-])(?P<value>\d{1,3}(?:,\d{3})+|\d{1,15}(?:\.\d{1,6})?)(?![\d/:\]]|[.,-]\d)"
    r"\)?(?P<unit>\s?%|[ -]?[A-Za-z]+)?"
)
_LABELLED = re.compile(
    r"(?:\b(?i:section|step|table|figure|appendix|attachment|part|phase|item|clause|article|level"
    r"|version|revision|rev\.?|page|case|tier|no\.)|\b[A-Z]{2,}\w*|\b[A-Z]\w+[A-Z]\w*|[§#])\s?$"
)
_NAMES_A_STATUS = re.compile(r"\bHTTP\s?$")
_STARTS_AN_ITEM = re.compile(r"(?:^|[\n.:;])\s*\(?$")
_LITERAL = re.compile(r"(?<![A-Za-z\d.])\d[\d_]{0,19}(?:\.\d{1,9})?(?:\s*\*\s*\d[\d_]{0,19}){0,5}")
_SCALES = (
    {"millisecond": 0.001, "ms": 0.001, "second": 1, "minute": 60, "hour": 3600, "day": 86400}
    | {"week": 604800},
    {"day": 1, "year": 365},
    {"month": 1, "year": 12},
    {"byte": 1, "kb": 1e3, "kilobyte": 1e3, "mb": 1e6, "megabyte": 1e6, "gb": 1e9, "gigabyte": 1e9},
    {"byte": 1, "kb": 2**10, "kib": 2**10, "mb": 2**20, "mib": 2**20, "gb": 2**30, "gib": 2**30},
    {"%": 0.01, "percent": 0.01, "whole": 1},
)
_STATUS_NAMES = {
    float(status): stem("status" + "".join(pieces(status.name))) for status in HTTPStatus
}


@dataclass(frozen=True)
class Quantity:
    written: str
    values: frozenset[float]
    """The number, and what it comes to in smaller or larger units."""
    names: frozenset[str] = frozenset()
    """Terms that stand for it, as `StatusUnauthorized` does for 401."""


def quantities(text: str, with_bare: bool = True) -> list[Quantity]:
    """Step numbers, references, versions, 0 and 1 are left out. A bare number has no unit."""
    found = dict.fromkeys(_quantities(text))
    return [one for one in found if with_bare or len(one.values) > 1 or one.names]


def literals(code: str) -> set[float]:
    """Every number in some code, and the value of each product such as `15 * 60`."""
    found = set()
    for written in _LITERAL.findall(code):
        product = 1.0
        for factor in written.replace("_", "").split("*"):
            product *= float(factor)
            found |= {float(factor), product}
    return found


def _quantities(text: str) -> Iterator[Quantity]:
    for found in _NUMBER.finditer(text):
        before = text[max(0, found.start() - 24) : found.start()]
        value = float(found["value"].replace(",", ""))
        unit = (found["unit"] or "").strip(" -").lower()
        labelled = _LABELLED.search(before) and not _NAMES_A_STATUS.search(before)
        numbers_an_item = _STARTS_AN_ITEM.search(before) and not (found["unit"] or "A").islower()
        if value in (0, 1) or labelled or numbers_an_item:
            continue
        values = _in_other_units(value, unit)
        written = found[0].replace(")", "") if values else found["value"]
        yield Quantity(written, frozenset({value, *values}), _status_names(value, text))


def _in_other_units(value: float, unit: str) -> set[float]:
    found = set()
    for scale in _SCALES:
        if size := scale.get(unit) or scale.get(unit.removesuffix("s")):
            found |= {round(value * size / other, 6) for other in scale.values()}
    return found - {1}


def _status_names(value: float, text: str) -> frozenset[str]:
    if value not in _STATUS_NAMES or not re.search(r"(?i)status|http|respon|answer", text):
        return frozenset()
    bare = stem("".join(pieces(HTTPStatus(int(value)).name)))
    return frozenset({_STATUS_NAMES[value], bare})
