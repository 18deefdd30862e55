"""Chunking: choose the rows at which source code is cut into passages.

The syntax tree offers places to cut, and each has a cost: little between definitions, more the
deeper it lies in one. The cheapest series of cuts that keeps passages in size is chosen.
"""

import re
from itertools import pairwise

from tree_sitter import Node

from codeloupe.languages.grammar import Grammar
from codeloupe.reading.chunking import MAX_PASSAGE_LINES, min_passage_size
from codeloupe.reading.syntax.definitions import LocatedDefinition
from codeloupe.reading.syntax.lines import Lines

_PASSAGE_COST = 2.0
"""Paid for every passage, so that small neighbours are merged."""
_SHORT_PASSAGE_COST = 16.0
"""Paid in full by an empty passage, and less and less up to `min_passage_size`."""
_OVERFLOW_COST = 7.0
"""A passage may run over a little, to avoid a short one or keep a comment with its code."""
_BETWEEN_DEFINITIONS = 0.0
_AROUND_BIG_DEFINITION = -3.0
"""A reward: the end of a split function should not share a passage with the next function."""
_BETWEEN_STATEMENTS = 1.5
_PER_LEVEL = 0.4
_AFTER_BLANK_LINE = -0.7
_AWKWARD = 20.0
"""Below a header, comment or decorator, or above a closing bracket."""
_DEEPEST_LEVEL = 12
_SPARE_ROWS = 9
"""Left free beside a definition that is kept whole, for a class header or closing brackets."""

_CLOSER = re.compile(r'\s*(?:[)\]}][\s)\]};,]*|\{|"{3}|\*/|end|fi|done|esac|;;|#\s*endif\b.*)\s*')
_OPENER_ENDINGS = ("{", "(", "[", ":", "=", "=>", " do", " then")
_PREAMBLE_BEGINNINGS = ("#", "//", "/*", "*/", "@")


def choose_cuts(
    root: Node, grammar: Grammar, lines: Lines, found: list[LocatedDefinition], size: int
) -> list[int]:
    """The first row of each passage, and lastly the number of rows."""
    row_count = len(lines.rows)
    if len(lines.text) <= size and row_count <= MAX_PASSAGE_LINES:
        return [0, row_count]
    levels = _statement_levels(root, lines, size)
    edges, kept_whole = _definition_edges(lines, found, size)
    offered = sorted({0, row_count, *levels, *edges})
    for row, following in pairwise(offered):
        # A long string or comment, or code that did not parse, can be cut at any line.
        if not _fits(lines, row, following - 1, size):
            levels.update(dict.fromkeys(range(row + 1, following), _DEEPEST_LEVEL))
    costs = {
        row: _statement_cost(grammar, lines, row, level)
        for row, level in levels.items()
        if not kept_whole[row] and lines.rows[row].strip()
    }
    costs.update((row, cost) for row, cost in edges.items() if not kept_whole[row])
    costs[0] = costs[row_count] = 0.0
    return _cheapest(lines, costs, size)


def _fits(lines: Lines, first_row: int, last_row: int, size: int) -> bool:
    return (
        last_row - first_row < MAX_PASSAGE_LINES - _SPARE_ROWS
        and lines.length(first_row, last_row) <= size
    )


def _statement_levels(root: Node, lines: Lines, size: int) -> dict[int, int]:
    """The rows that begin a child of a big node, each with its depth in the tree."""
    levels: dict[int, int] = {}
    pending = [(root, 0)]
    while pending:
        node, level = pending.pop()
        previous_row = lines.row_at(node.start_byte)
        for child in node.children:
            start, end = child.byte_range
            first_row, last_row = lines.row_at(start), lines.last_row(start, end)
            own_line = first_row > previous_row
            if own_line:
                levels.setdefault(first_row, min(level, _DEEPEST_LEVEL))
            # A block that shares a line, as in `} else {`, cannot be cut off as a whole.
            limit = size if own_line else size // 4
            if last_row > first_row and not _fits(lines, first_row, last_row, limit):
                pending.append((child, level + 1))
            previous_row = last_row
    return levels


def _definition_edges(
    lines: Lines, found: list[LocatedDefinition], size: int
) -> tuple[dict[int, float], bytearray]:
    """The costs of cutting around definitions, and a flag on each row that may not begin a cut."""
    edges: dict[int, float] = {}
    awkward: list[int] = []
    kept_whole = bytearray(len(lines.rows) + 1)
    for definition, first_row, name_byte in found:
        start_row, last_row = definition.start_line - 1, definition.end_line - 1
        if kept_whole[start_row] and kept_whole[last_row]:
            continue
        if _fits(lines, start_row, last_row, size):
            cost = _BETWEEN_DEFINITIONS
            whole_from = first_row if _fits(lines, first_row, last_row, size) else start_row
            kept_whole[whole_from + 1 : last_row + 1] = b"\1" * (last_row - whole_from)
            if first_row < start_row:
                awkward.append(start_row)
        else:
            cost = _AROUND_BIG_DEFINITION
            name_row = lines.row_at(name_byte)
            awkward += range(first_row + 1, name_row + 1)
            if name_row < last_row:
                awkward.append(_next_filled_row(lines, name_row + 1))
        for row in (first_row, _next_filled_row(lines, last_row + 1)):
            edges[row] = min(cost, edges.get(row, cost))
    awkward += [row for row in edges if 0 < row < len(lines.rows) and _breaks_block(lines, row)]
    edges.update(dict.fromkeys(awkward, _AWKWARD))
    return edges, kept_whole


def _next_filled_row(lines: Lines, row: int) -> int:
    while row < len(lines.rows) and not lines.rows[row].strip():
        row += 1
    return row


def _breaks_block(lines: Lines, row: int) -> bool:
    """Whether a cut above `row` would part a block from its opening or closing line."""
    above = row - 1
    while above > 0 and not lines.rows[above].strip():
        above -= 1
    return (
        lines.rows[above].rstrip().endswith(_OPENER_ENDINGS)
        or _CLOSER.fullmatch(lines.rows[row]) is not None
    )


def _statement_cost(grammar: Grammar, lines: Lines, row: int, level: int) -> float:
    above = lines.rows[row - 1].lstrip()
    is_preamble = above.startswith(_PREAMBLE_BEGINNINGS) or grammar.line_mark.match(above)
    if is_preamble or _breaks_block(lines, row):
        return _AWKWARD
    return _BETWEEN_STATEMENTS + level * _PER_LEVEL + (0.0 if above else _AFTER_BLANK_LINE)


def _cheapest(lines: Lines, costs: dict[int, float], size: int) -> list[int]:
    """The shortest path through the offered cuts. A step that cannot be split is always allowed."""
    rows = sorted(costs)
    offsets = [lines.starts[row] for row in rows]
    shortest = min_passage_size(size)
    totals, came_from = [0.0], [0]
    for end in range(1, len(rows)):
        best, best_start = float("inf"), end - 1
        for start in range(end - 1, -1, -1):
            length = offsets[end] - offsets[start]
            too_big = length > size + shortest or rows[end] - rows[start] > MAX_PASSAGE_LINES
            if too_big and start < end - 1:
                break
            total = totals[start]
            if length > size:
                total += _OVERFLOW_COST
            elif length < shortest:
                total += _SHORT_PASSAGE_COST * (1 - length / shortest)
            if total < best:
                best, best_start = total, start
        totals.append(best + _PASSAGE_COST + costs[rows[end]])
        came_from.append(best_start)
    path = [len(rows) - 1]
    while path[-1]:
        path.append(came_from[path[-1]])
    return [rows[index] for index in reversed(path)]
