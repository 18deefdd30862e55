"""Telling several rows between two rules from one row whose cells wrap."""

from collections.abc import Sequence
from itertools import pairwise

from codeloupe.reading.documents.pdf.geometry import Cell, Line, bands, bounds
from codeloupe.reading.documents.rows import is_figure

Columns = dict[Cell, list[Line]]
"""The lines of one row, under the ruled cell that each stands in."""

ROW_PITCH = 1.4
"""Lines further apart than this, in type sizes, are spaced as rows and not as wrapped text."""


def split_rows(rows: Sequence[list[Cell]]) -> list[list[Cell]]:
    found: list[list[Cell]] = []
    for number, row in enumerate(rows):
        neighbours = [*rows[max(number - 1, 0) : number], *rows[number + 1 : number + 2]]
        spanning = {cell for other in neighbours for cell in other}
        own = [cell for cell in row if cell.lines and cell not in spanning]
        subrows = _subrows(own) if len(own) > 1 else []
        if len(subrows) < 2:
            found.append(row)
            continue
        # A label that the first column gives only once is that of the whole group.
        if sum(row[0] in subrow for subrow in subrows) == 1 and len(own) > 2:
            spanning.add(row[0])
        found += (
            [cell if cell in spanning else _part(cell, subrow.get(cell, [])) for cell in row]
            for subrow in subrows
        )
    return found


def are_stacked_figures(above: Line, below: Line) -> bool:
    """A number does not wrap, so one under another starts a new row."""
    return is_figure(above.text) and is_figure(below.text) and above.text[-1] not in "-/,:"


def _part(cell: Cell, lines: list[Line]) -> Cell:
    return Cell(cell.x0, cell.y0, cell.x1, cell.y1, lines, cell.shaded)


def _subrows(cells: Sequence[Cell]) -> list[Columns]:
    if any(line.words[0].tilt for cell in cells for line in cell.lines):
        return []
    stored = _in_stored_order(cells)
    if len(stored) > 1 and all(_is_below(above, below) for above, below in pairwise(stored)):
        candidates, is_stored_so = stored, True
    else:
        candidates, is_stored_so = _by_level(cells), False
    rows = candidates[:1]
    for candidate in candidates[1:]:
        if _starts_row(rows[-1], candidate, is_stored_so, len(candidates)):
            rows.append(candidate)
        else:
            for cell, lines in candidate.items():
                rows[-1].setdefault(cell, []).extend(lines)
    return rows


def _in_stored_order(cells: Sequence[Cell]) -> list[Columns]:
    """Most files store a table cell by cell, so a step back to the left starts a row."""
    placed = [(line, cell) for cell in cells for line in cell.lines]
    rows: list[Columns] = []
    last: Cell | None = None
    for line, cell in sorted(placed, key=lambda pair: (pair[0].order, pair[1].x0)):
        if last is None or cell.x0 < last.x0:
            rows.append({})
        rows[-1].setdefault(cell, []).append(line)
        last = cell
    return rows


def _by_level(cells: Sequence[Cell]) -> list[Columns]:
    cell_of = {line: cell for cell in cells for line in cell.lines}
    rows: list[Columns] = []
    for band in bands(cell_of):
        rows.append({})
        for line in band:
            rows[-1].setdefault(cell_of[line], []).append(line)
    return rows


def _is_below(above: Columns, below: Columns) -> bool:
    bottom = bounds([line for lines in above.values() for line in lines])[3]
    return all(line.mid_y > bottom for lines in below.values() for line in lines)


def _starts_row(above: Columns, below: Columns, is_stored_so: bool, count: int) -> bool:
    pairs = {cell: (above[cell][-1], lines[0]) for cell, lines in below.items() if cell in above}
    if len(pairs) < 2:
        return False
    # The boxes of a form have a label in one type over a value in another.
    restyled = all(
        (a.size, a.words[0].font) != (b.size, b.words[0].font) for a, b in pairs.values()
    )
    if (restyled and count < 3) or any(a.text.endswith(":") for a, _ in pairs.values()):
        return False
    figures = sum(are_stacked_figures(*pair) for pair in pairs.values())
    complete = len(pairs) == len(above)
    # A gap in one column shows that the row above had a cell that wrapped, and is over.
    pitches = [(b.y1 - a.y1) / b.size for a, b in pairs.values()]
    gap = max(pitches) - min(pitches) > 0.4
    if (figures > 1 and (is_stored_so or complete)) or (is_stored_so and gap):
        return True
    # A row may have one value in lower case, but a figure under a figure outweighs it.
    running_on = sum(_runs_on(above[cell], pair[1]) for cell, pair in pairs.items())
    if running_on > (figures if is_stored_so and complete else 0):
        return False
    spaced = min(pitches) > ROW_PITCH
    full = any(_is_full(cell, *pair) for cell, pair in pairs.items())
    if is_stored_so:
        return figures > 0 or complete or spaced or not full
    return complete and not full and (figures > 0 or (spaced and min(count, len(pairs)) > 2))


def _runs_on(lines: Sequence[Line], following: Line) -> bool:
    ending = lines[-1].text
    lower_case = following.text[0].islower() and not lines[0].text[0].islower()
    return (lower_case and ending[0].isalpha()) or (len(ending) > 1 and ending[-1] in ",-/&")


def _is_full(cell: Cell, line: Line, following: Line) -> bool:
    """Whether the next word had no room on a line of words."""
    room = cell.width - 2 * min(line.x0 - cell.x0, cell.x1 - line.x1, line.size)
    needed = line.width + following.words[0].width + line.size / 4
    return needed > room and not is_figure(line.text)
