"""A sheet's data validation: the entries of its drop-down lists, and limits on length."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import range_boundaries

from codeloupe.reading.documents.common.sheet_tables import Row

_RANGE = re.compile(r"(?:(?P<sheet>'.+'|[^'!(]+)!)?(?P<area>\$?[A-Z]{1,3}\$?\d*(?::[$A-Z\d]+)?)")
_INDIRECT = re.compile(r"INDIRECT\((\$?)([A-Z]{1,3})(\$?)(\d+)\)")
_LAST = 1_048_576


class Area(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def has(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right


def area_of(reference: str) -> Area:
    left, top, right, bottom = range_boundaries(reference)
    return Area(left or 1, top or 1, right or _LAST, bottom or _LAST)


class Rule(NamedTuple):
    areas: tuple[Area, ...]
    formula: str
    """Of a list. Its relative references are those of the first cell."""
    longest: int


def rules_of(sheet: Element) -> Iterator[Rule]:
    """Lists that refer to another sheet are often stored in an extension, under the same names."""
    for rule in sheet.iterfind(".//{*}dataValidation"):
        areas = tuple(map(area_of, (rule.get("sqref") or rule.findtext("{*}sqref", "")).split()))
        formulas = ["".join(one.itertext()).strip() for one in rule if "}formula" in str(one.tag)]
        has_most = rule.get("operator", "between") in ("between", "lessThan", "lessThanOrEqual")
        if not (areas and formulas):
            continue
        if rule.get("type") == "list":
            yield Rule(areas, formulas[0].removeprefix("="), 0)
        elif rule.get("type") == "textLength" and has_most and formulas[-1].isdecimal():
            yield Rule(areas, "", int(formulas[-1]) - (rule.get("operator") == "lessThan"))


class Lists:
    def __init__(self, sheets: Mapping[str, Sequence[Row]], workbook: Element) -> None:
        self._sheets = sheets
        names = workbook.iterfind("{*}definedNames/*")
        self._names = {name.get("name", "").casefold(): name.text or "" for name in names}

    def entries(self, rule: Rule, sheet: str, row: int, column: int) -> tuple[str, ...]:
        """Empty for a formula that is no literal, range, name or name held in a cell."""
        formula = rule.formula
        if formula.startswith('"'):
            entries = formula[1:-1].replace('"&"', "").replace('""', '"').split(",")
            return tuple(filter(None, map(str.strip, entries)))
        if found := _INDIRECT.fullmatch(formula):
            first, held = rule.areas[0], area_of(found[2] + found[4])
            left = held.left + (0 if found[1] else column - first.left)
            top = held.top + (0 if found[3] else row - first.top)
            formula = "".join(self._values(sheet, Area(left, top, left, top)))
        if not (found := _RANGE.fullmatch(self._names.get(formula.casefold(), formula))):
            return ()
        sheet = (found["sheet"] or sheet).strip("'").replace("''", "'")
        return self._values(sheet, area_of(found["area"]))

    def _values(self, sheet: str, area: Area) -> tuple[str, ...]:
        rows = self._sheets.get(sheet, ())[area.top - 1 : area.bottom]
        values = (value for row in rows for value in row.values[area.left - 1 : area.right])
        return tuple(dict.fromkeys(filter(None, values)))
