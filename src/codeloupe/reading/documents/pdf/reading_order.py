"""Reading order: down the page, column by column, and row by row where text is tabulated."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from statistics import median
from typing import NamedTuple

from codeloupe.reading.documents.pdf.geometry import Box, Cell, Line, Table, bands, bounds
from codeloupe.reading.documents.pdf.markers import is_label, is_marker
from codeloupe.reading.documents.pdf.subrows import are_stacked_figures
from codeloupe.reading.documents.rows import is_figure

Item = Line | Table
Band = list[Item]
Flow = list[Line]
"""Lines that are read one after the other and share their margins."""

MIN_GUTTER = 7.0
MAX_NESTING = 8
"""Columns within columns deeper than this are the scattered labels of a drawing."""


class _Stretch(NamedTuple):
    """A run of bands with an empty strip down it."""

    start: int
    end: int
    gutter: float


def reading_order(items: Sequence[Item], depth: int = 0) -> list[Flow | Table]:
    rows = [_with_markers_attached(band) for band in bands(items)]
    ordered: list[Flow | Table] = []
    done = 0
    for start, end, gutter in _divided_stretches(rows) if depth < MAX_NESTING else ():
        stretch = [item for band in rows[start:end] for item in band]
        left = [item for item in stretch if item.x0 < gutter]
        right = [item for item in stretch if item.x0 >= gutter]
        if _are_hanging_numbers(rows[start:end], gutter):
            rows[start:end] = [_with_number_attached(band, gutter) for band in rows[start:end]]
            continue
        if _are_columns(left, right):
            blocks = reading_order(left, depth + 1) + reading_order(right, depth + 1)
        else:
            start = next(n for n in range(start, end) if rows[n][-1].x0 >= gutter)
            while rows[end - 1][-1].x0 < gutter and not _wraps(rows[end - 2], rows[end - 1]):
                end -= 1
            if sum(len(band) > 1 for band in rows[start:end]) < 2:
                continue
            blocks = [_unruled_table(rows[start:end])]
        ordered += [*_flows(rows[done:start]), *blocks]
        done = end
    return [block for block in [*ordered, *_flows(rows[done:])] if block]


def _flows(rows: Sequence[Band]) -> Iterator[Flow | Table]:
    flow: Flow = []
    for band in rows:
        flow += map(_as_one, bands(item for item in band if isinstance(item, Line)))
        for table in (item for item in band if isinstance(item, Table)):
            yield flow
            yield table
            flow = []
    yield flow


def _as_one(lines: Sequence[Line]) -> Line:
    if len(lines) == 1:
        return lines[0]
    for line in lines:
        line.words[0].glued = False
    return Line.of([word for line in lines for word in line.words], lines[-1].order)


def _with_markers_attached(band: Band) -> Band:
    """A bullet, a clause number or a currency sign is no column of its own."""
    joined: Band = []
    for item in band:
        last = joined[-1] if joined else None
        if isinstance(last, Line) and isinstance(item, Line) and _belong_together(last, item):
            joined[-1] = _as_one([last, item])
        else:
            joined.append(item)
    return joined


def _belong_together(first: Line, second: Line) -> bool:
    gap = second.x0 - first.x1
    if not first.is_level_with(second):
        return False
    if first.text in ("$", "€", "£"):
        return True
    return is_marker(first.text) and gap < 5 * second.size and not is_figure(second.text)


def _are_hanging_numbers(rows: Sequence[Band], gutter: float) -> bool:
    """Whether all that stands left of a gutter, beside one column of text, is clause numbers."""
    split = [band for band in rows if band[0].x0 < gutter <= band[-1].x0]
    pairs = [(a, b) for a, b, *_ in split if isinstance(a, Line) and isinstance(b, Line)]
    if not pairs or sum(map(len, split)) > 2 * len(pairs):
        return False
    if not all(is_label(number.text) and not is_figure(text.text) for number, text in pairs):
        return False
    # The numbers of lines, as on a court filing, are bare and stand in the middle of sentences.
    bare = all(number.text.isdigit() for number, _ in pairs)
    if bare and any(text.text[0].islower() for _, text in pairs):
        return False
    wraps = any(band[0].x0 >= gutter for band in rows)
    return wraps or all(is_marker(number.text) for number, _ in pairs)


def _with_number_attached(band: Band, gutter: float) -> Band:
    lines = [item for item in band if isinstance(item, Line)]
    if not band[0].x0 < gutter <= band[-1].x0:
        return band
    line = _as_one(lines)
    line.opens_item = True
    return [line]


def _divided_stretches(rows: Sequence[Band]) -> list[_Stretch]:
    """The stretches of a page from the top down. Where two overlap, the longer one holds."""
    chosen: list[_Stretch] = []
    pending = [range(len(rows))]
    while pending:
        within = pending.pop()
        found: list[_Stretch] = []
        for seed in within:
            below = rows[seed + 1] if len(rows[seed]) == 1 and seed + 1 in within else []
            for low, high in _gaps(rows[seed] + below):
                if not any(seed < known.end and low < known.gutter < high for known in found):
                    found += _stretch(rows, within, seed, (low, high))
        if found:
            chosen.append(longest := max(found, key=lambda stretch: stretch.end - stretch.start))
            pending += [range(within.start, longest.start), range(longest.end, within.stop)]
    return sorted(chosen)


def _gaps(items: Sequence[Box]) -> list[tuple[float, float]]:
    found = []
    ordered = sorted(items, key=lambda item: item.x0)
    reach = ordered[0].x1
    for item in ordered[1:]:
        if item.x0 - reach >= MIN_GUTTER:
            found.append((reach, item.x0))
        reach = max(reach, item.x1)
    return found


def _narrowed(gap: tuple[float, float], band: Band) -> tuple[float, float] | None:
    low, high = gap
    for item in band:
        if item.x1 > low and item.x0 < high:
            if item.x0 - low > high - item.x1:
                high = item.x0
            else:
                low = item.x1
    return (low, high) if high - low >= MIN_GUTTER else None


def _stretch(
    rows: Sequence[Band], within: range, seed: int, gap: tuple[float, float]
) -> list[_Stretch]:
    """The stretch that grows from a gap in one band, if there is one."""
    start, end = seed, seed + 1
    while end in within and (narrowed := _narrowed(gap, rows[end])):
        gap, end = narrowed, end + 1
    while start - 1 in within and (narrowed := _narrowed(gap, rows[start - 1])):
        gap, start = narrowed, start - 1
    gutter = sum(gap) / 2
    lefts = [n for n in range(start, end) if rows[n][0].x0 < gutter]
    rights = [n for n in range(start, end) if rows[n][-1].x0 >= gutter]
    if not lefts or not rights or lefts[0] > rights[-1] or rights[0] > lefts[-1]:
        return []  # One side stands above the other, like a date over an address.
    # Below the right side, the left side goes on only while it is plainly the same column.
    right_order = min(rows[n][-1].order for n in rights)
    last = rights[-1] + 1
    while last < end and (
        rows[last][0].order < right_order or _is_near(*rows[last - 1 : last + 1])
    ):
        last += 1
    if rights[-1] + 1 < last == end and end in within:
        above, lowest, below = rows[end - 2 : end + 1]
        if _space(lowest, below) < _space(above, lowest) * 0.7:
            last -= 1  # A heading for the full-width text below.
    several = sum(map(len, rows[start:last])) > 2 and (last - start > 1 or _has_table(rows[start]))
    return [_Stretch(start, last, gutter)] if several else []


def _has_table(band: Band) -> bool:
    return any(isinstance(item, Table) for item in band)


def _is_near(above: Band, below: Band) -> bool:
    return _space(above, below) < below[0].height * 0.7


def _space(above: Band, below: Band) -> float:
    return below[0].y0 - max(item.y1 for item in above)


def _are_columns(left: Sequence[Item], right: Sequence[Item]) -> bool:
    """Whether two sides are read one after the other, and not across."""
    first = [item for item in left if isinstance(item, Line)]
    second = [item for item in right if isinstance(item, Line)]
    if len(first) < len(left) or len(second) < len(right):
        return True
    by_order = sorted([*first, *second], key=lambda line: line.order)
    on_left = set(first)
    switches = sum((a in on_left) != (b in on_left) for a, b in pairwise(by_order))
    level = sum(any(abs(a.y1 - b.y1) < a.size / 2 for a in first) for b in second)
    numbers = sum(is_label(line.text) for line in first) > len(first) / 2
    if (
        numbers
        and level == len(first) > 1
        and median(len(line.words) for line in second) >= 4
        and all(len(band) == 1 for band in bands(second))
    ):
        return False
    if switches > 2 and level > len(second) / 2:
        return _is_prose(first) and _is_prose(second) and _is_unbroken(first, second)
    if _is_prose(first) or level <= len(second) * 0.8:
        return True
    # Forms and spreadsheets store all labels first, then all values.
    labels = sum(line.text.endswith(":") for line in first) >= len(second) / 2
    figures = sum(is_figure(line.text) for line in second) >= len(second) / 2
    other_font = {line.words[0].font for line in first}.isdisjoint(
        line.words[0].font for line in second
    )
    terse = median(len(line.words) for line in first) < 5
    return not (labels or figures or (other_font and terse))


def _is_prose(lines: Sequence[Line]) -> bool:
    rows = bands(lines)
    widest = max(line.width for line in lines)
    full = sum(line.width > widest * 0.7 for line in lines)
    wordy = median(len(line.words) for line in lines) >= 4
    return len(rows) >= 3 and wordy and full >= len(rows) * 0.6


def _is_unbroken(left: Sequence[Line], right: Sequence[Line]) -> bool:
    """The cells of a table start together after a space; the lines of columns just go on."""
    rows: list[Band] = bands([*left, *right])
    shared_breaks = sum(len(b) > 1 and not _is_near(a, b) for a, b in pairwise(rows))
    return shared_breaks <= len(rows) / 8


def _wraps(above: Band, below: Band) -> bool:
    """Whether a band only carries on cells of the row above."""
    if not _is_near(above, below):
        return False
    if below[0].x0 >= above[0].x1:
        return True
    first = below[0]
    follows = any(item.order == first.order - 1 and item.shared_width(first) > 0 for item in above)
    mid_sentence = any(isinstance(item, Line) and item.text[0].islower() for item in below)
    return follows and (mid_sentence or len(above) > len(below) == 1)


def _stacks_figures(above: Band, below: Band) -> bool:
    return len(below) > 1 and any(
        isinstance(a, Line)
        and isinstance(b, Line)
        and a.shared_width(b) > 0
        and are_stacked_figures(a, b)
        for a, b in product(above, below)
    )


def _unruled_table(rows: Sequence[Band]) -> Table:
    items = [item for band in rows for item in band]
    x0, y0, x1, y1 = bounds(items)
    edges = [x0, *(sum(gap) / 2 for gap in _gaps(items)), x1]
    cells: list[list[Cell]] = []
    for above, band in zip([None, *rows], rows, strict=False):
        in_first_column = band[0].x0 < edges[1]
        wraps = above and (_wraps(above, band) if in_first_column else _is_near(above, band))
        if not wraps or _stacks_figures(above or [], band):
            cells.append([Cell(a, band[0].y0, b, band[0].y1) for a, b in pairwise(edges)])
        for cell in cells[-1]:
            cell.lines += (
                line for line in band if isinstance(line, Line) and cell.x0 <= line.x0 < cell.x1
            )
    return Table(x0, y0, x1, y1, cells)
