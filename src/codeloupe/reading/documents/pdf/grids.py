"""Tables and forms that are drawn with ruling lines."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise, product

from codeloupe.reading.documents.pdf.drawings import SNAP, Drawings
from codeloupe.reading.documents.pdf.geometry import Box, Cell, Line, Table, Word, bounds
from codeloupe.reading.documents.pdf.subrows import split_rows

MAX_CROSSINGS = 50_000
"""Past this, the lines are a chart, a map or a technical drawing."""


class _Grid:
    """The cells that a set of connected rules enclose. Open outer edges count as closed."""

    def __init__(self, across: Sequence[Box], down: Sequence[Box]) -> None:
        self.box = Box(*bounds([*across, *down]))
        self._xs = _distinct([self.box.x0, self.box.x1, *(rule.x0 for rule in down)])
        self._ys = _distinct([self.box.y0, self.box.y1, *(rule.y0 for rule in across)])
        columns, rows = range(len(self._xs) - 1), range(len(self._ys) - 1)
        self._floors = set(_covered(((r.y0, r.x0, r.x1) for r in across), self._ys, self._xs))
        self._walls = set(_covered(((r.x0, r.y0, r.y1) for r in down), self._xs, self._ys))
        self._cells: dict[tuple[int, int], Cell] = {}
        for row, column in product(rows, columns):
            if (row, column) not in self._cells:
                self._add_cell(row, column)
        self.rows = [
            list(dict.fromkeys(self._cells[row, column] for column in columns)) for row in rows
        ]

    def cell_at(self, word: Word) -> Cell | None:
        return self._cells.get((bisect(self._ys, word.mid_y) - 1, bisect(self._xs, word.mid_x) - 1))

    def is_table_for(self, lines: Sequence[Line]) -> bool:
        """Frames and input boxes that happen to touch have no row of text, or cut through text."""
        within = [line for line in lines if self.box.y0 <= line.mid_y <= self.box.y1]
        ends = [(self.cell_at(line.words[0]), self.cell_at(line.words[-1])) for line in within]
        filled = {cell for pair in ends for cell in pair if cell}
        cut = sum((first is None) != (last is None) for first, last in ends)
        return len(filled) > max(1, cut * 4) and any(len(row) > 1 for row in self.rows)

    def _add_cell(self, top: int, left: int) -> None:
        right, bottom = left + 1, top + 1
        while right < len(self._xs) - 1 and not (
            (right, top) in self._walls or (top, right) in self._cells
        ):
            right += 1
        while bottom < len(self._ys) - 1 and not any(
            (bottom, column) in self._floors or (column > left and (column, bottom) in self._walls)
            for column in range(left, right)
        ):
            bottom += 1
        cell = Cell(self._xs[left], self._ys[top], self._xs[right], self._ys[bottom])
        self._cells.update(dict.fromkeys(product(range(top, bottom), range(left, right)), cell))


def ruled_tables(lines: Sequence[Line], drawings: Drawings) -> tuple[list[Table], list[Line]]:
    """The tables with their text, and the lines that are outside all of them."""
    tables, outside = [], list(lines)
    if len(drawings.across) * len(drawings.down) > MAX_CROSSINGS:
        return [], outside
    grids = [_Grid(across, down) for across, down in _connected(drawings)]
    # Smallest first, so that a table in a frame keeps its text.
    for grid in sorted(grids, key=lambda grid: grid.box.width * grid.box.height):
        if not grid.is_table_for(outside):
            continue
        outside = [rest for line in outside for rest in _distribute(line, grid)]
        rows = [row for row in grid.rows if any(cell.lines for cell in row)]
        cells = {cell for row in rows for cell in row}
        for cell in cells:
            cell.shaded = any(fill.holds(cell) for fill in drawings.shading)
        if rows:
            order = min(line.order for cell in cells for line in cell.lines)
            tables.append(Table(*bounds([grid.box]), split_rows(rows), order))
    return tables, outside


def _distribute(line: Line, grid: _Grid) -> Iterator[Line]:
    """Put the words of a line into their cells, and yield those that are in none."""
    if not grid.box.y0 <= line.mid_y <= grid.box.y1:
        yield line
        return
    for cell, group in groupby(line.words, key=grid.cell_at):
        words = list(group)
        piece = line if len(words) == len(line.words) else Line.of(words, line.order)
        if cell:
            cell.lines.append(piece)
        else:
            yield piece


def _connected(drawings: Drawings) -> list[tuple[list[Box], list[Box]]]:
    """Groups of horizontal and vertical rules that touch."""
    groups: list[tuple[set[Box], list[Box]]] = []
    for wall in drawings.down:
        across = {
            rule
            for rule in drawings.across
            if wall.y0 - SNAP <= rule.y0 <= wall.y1 + SNAP
            and rule.x0 - SNAP <= wall.x0 <= rule.x1 + SNAP
        }
        down, apart = [wall], []
        for group in groups:
            if across.isdisjoint(group[0]):
                apart.append(group)
            else:
                across, down = across | group[0], down + group[1]
        groups = [*apart, (across, down)]
    return [(list(across), down) for across, down in groups if len(across) > 1]


def _distinct(positions: Iterable[float]) -> list[float]:
    found: list[float] = []
    for position in sorted(positions):
        if not found or position - found[-1] > SNAP:
            found.append(position)
    return found


def _covered(
    rules: Iterable[tuple[float, float, float]], levels: Sequence[float], stops: Sequence[float]
) -> Iterator[tuple[int, int]]:
    """The grid edges that rules run along, each as its level and its place on that level."""
    for position, start, end in rules:
        level = bisect(levels, position) - 1
        for place, (low, high) in enumerate(pairwise(stops)):
            if start <= (low + high) / 2 <= end:
                yield level, place
