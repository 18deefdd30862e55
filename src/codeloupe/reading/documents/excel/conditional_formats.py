"""Conditional formats that strike cells out, such as every row whose status is "Dropped"."""

import re
from collections.abc import Iterator, Set
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import column_index_from_string, range_boundaries

from codeloupe.reading.documents.excel.cells import font_of
from codeloupe.reading.documents.excel.grid import Grid
from codeloupe.reading.withdrawn import Mark

_COMPARISON = re.compile(r'(\$?)([A-Z]{1,3})(\$?)(\d+)\s*(=|<>)\s*(?:"([^"]*)"|(TRUE|FALSE))')


def striking_formats(stylesheet: Element) -> frozenset[str]:
    formats = enumerate(stylesheet.iterfind("{*}dxfs/*"))
    return frozenset(
        str(at) for at, one in formats if any(font_of(f).struck for f in one.iterfind("{*}font"))
    )


def strike_by_rules(grid: Grid, sheet: Element, striking: Set[str]) -> list[str]:
    """Applies the rules that compare a cell with a word. Returns the ranges of the other rules."""
    struck: set[tuple[int, int]] = set()
    undecided = []
    for group in sheet.iterfind("{*}conditionalFormatting"):
        for rule in group.iterfind("{*}cfRule"):
            if rule.get("dxfId") in striking and (ranges := group.get("sqref", "").split()):
                if comparison := _COMPARISON.fullmatch(_formula(rule, ranges[0])):
                    struck.update(_matching(grid, ranges, comparison))
                else:
                    undecided += ranges
    for row, column in sorted(struck):
        grid.locate(row, column)
        grid.cells.reader.leave_out([grid.value(row, column)], Mark.STRUCK)
        grid.put(row, column, "")
        grid.rows[row] = grid.rows[row]._replace(emptied=True)
    return undecided


def _formula(rule: Element, first_range: str) -> str:
    formula = (rule.findtext("{*}formula") or "").strip().removeprefix("=")
    if rule.get("type") == "cellIs" and rule.get("operator") == "equal":
        return f"{first_range.partition(':')[0]}={formula}"
    return formula if rule.get("type") == "expression" else ""


def _matching(
    grid: Grid, ranges: list[str], comparison: re.Match[str]
) -> Iterator[tuple[int, int]]:
    """A rule is written for its first cell. References with no `$` move with the cell."""
    fixed_column, letters, fixed_row, digits, operator, word, truth = comparison.groups()
    first_column, first_row, _, _ = range_boundaries(ranges[0])
    for left, top, right, bottom in map(range_boundaries, ranges):
        for row in range((top or 1) - 1, min(bottom or len(grid.rows), len(grid.rows))):
            width = len(grid.rows[row].values)
            for column in range((left or 1) - 1, min(right or width, width)):
                down = 0 if fixed_row else row + 1 - (first_row or 1)
                across = 0 if fixed_column else column + 1 - (first_column or 1)
                tested = grid.value(
                    int(digits) - 1 + down, column_index_from_string(letters) - 1 + across
                )
                if (tested.casefold() == (truth or word).casefold()) == (operator == "="):
                    yield row, column
