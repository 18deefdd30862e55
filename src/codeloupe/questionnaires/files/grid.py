"""A table as both formats give it. Rows and columns count from 1."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


class Cell(NamedTuple):
    text: str = ""
    stands_out: bool = False
    options: tuple[str, ...] | None = None
    """Those of its drop-down list. Empty if it has one whose entries cannot be worked out."""
    is_fixed: bool = False
    """It holds a formula or a table, so nothing may be written over it."""
    merged_into: tuple[int, int] | None = None
    last_column: int = 0
    """Of the columns that it is merged across."""
    longest: int = 0


@dataclass(frozen=True)
class Grid:
    name: str
    part: str
    """Where the writer finds it: a sheet's file in the package, or a table's position."""
    cells: Mapping[tuple[int, int], Cell]
    is_hidden: bool = False
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    heading: str = ""

    def at(self, row: int, column: int) -> Cell:
        return self.cells.get((row, column), Cell())

    def shown_at(self, row: int, column: int) -> Cell:
        """The cell, or the one that it is merged into."""
        return self.at(*(self.at(row, column).merged_into or (row, column)))

    @cached_property
    def texts(self) -> dict[int, dict[int, str]]:
        """By row and column, in order, without what is empty or in a hidden column."""
        rows: dict[int, dict[int, str]] = {}
        for (row, column), cell in sorted(self.cells.items()):
            if cell.text and column not in self.hidden_columns:
                rows.setdefault(row, {})[column] = cell.text
        return rows

    @cached_property
    def columns(self) -> list[int]:
        return sorted({column for _, column in self.cells} - self.hidden_columns)


class Edit(NamedTuple):
    part: str
    row: int
    column: int
    text: str
    is_choice: bool = False
    label: str = ""
    """Text in the cell, such as "Response:", which stays above the answer."""
