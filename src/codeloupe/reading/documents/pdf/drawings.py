"""The ruling lines and shading of a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pymupdf

from codeloupe.reading.documents.pdf.geometry import Box, Line, turned
from codeloupe.reading.documents.pdf.markers import starts_with_bullet

Path = dict[str, Any]
"""A shape, as `pymupdf.Page.get_cdrawings` gives it."""

SNAP = 3.0
"""Rules closer than this, in points, are one rule."""
TICK_BOX = 15.0
MAX_BULLETS = 200
"""A page with more dots has a scatter plot or dotted rules."""


@dataclass
class Drawings:
    across: list[Box] = field(default_factory=list)
    down: list[Box] = field(default_factory=list)
    shading: list[Box] = field(default_factory=list)
    curves: int = 0


def page_drawings(
    paths: Sequence[Path], strikes: Sequence[Sequence[float]], upright: pymupdf.Matrix
) -> Drawings:
    found = Drawings()
    rules: list[Box] = []
    for path in paths:
        curves = sum(item[0] == "c" for item in path["items"])
        found.curves += curves
        extent = turned(path["rect"], upright)
        if curves or (SNAP < extent.width < TICK_BOX and SNAP < extent.height < TICK_BOX):
            continue
        if "s" in path["type"]:
            rules += (turned(side, upright) for side in _sides(path["items"]))
        if "f" in path["type"]:
            rectangles = [item[1] for item in path["items"] if item[0] == "re"] or [path["rect"]]
            boxes = [turned(corners, upright) for corners in rectangles]
            rules += boxes
            if min(path.get("fill") or [1]) < 0.98:
                found.shading += (box for box in boxes if min(box.width, box.height) > SNAP)
    for strike in (turned(corners, upright) for corners in strikes):
        area = Box(strike.x0 - 1, strike.y0 - 1, strike.x1 + 1, strike.y1 + 1)
        rules = [
            rule
            for rule in rules
            if rule.height > SNAP or not area.holds(rule) or rule.width > area.width
        ]
    across = _merged([rule for rule in rules if rule.height <= SNAP < rule.width])
    found.across = [rule for rule in across if rule.width > TICK_BOX]
    down = _merged([_flipped(rule) for rule in rules if rule.width <= SNAP < rule.height])
    found.down = [_flipped(rule) for rule in down]
    return found


def mark_underlined(lines: Sequence[Line], across: Sequence[Box]) -> None:
    for line in lines:
        line.underlined = any(
            abs(rule.y0 - line.y1) < line.size / 4
            and abs(rule.x0 - line.x0) + abs(rule.x1 - line.x1) < line.size
            for rule in across
        )


def add_drawn_bullets(lines: list[Line], paths: Sequence[Path], upright: pymupdf.Matrix) -> None:
    """Browsers draw a list's bullets as shapes. Write each at the start of its line."""
    shapes = [turned(path["rect"], upright) for path in paths if _is_dot(path)]
    for number, line in enumerate(lines if len(shapes) < MAX_BULLETS else ()):
        first = line.words[0]
        reach = Box(
            line.x0 - line.size * 2, line.y0 + line.size * 0.2, line.x0, line.y1 - line.size * 0.25
        )
        beside = [dot for dot in shapes if reach.holds(dot) and dot.width < line.size * 0.55]
        if len(beside) == 1 and not first.tilt and not starts_with_bullet(line.text):
            bullet = replace(first, x0=beside[0].x0, x1=beside[0].x1, text="•", struck=False)
            lines[number] = Line.of([bullet, *line.words], line.order)


def _is_dot(path: Path) -> bool:
    x0, y0, x1, y1 = path["rect"]
    is_square = 2 <= x1 - x0 < TICK_BOX and abs((x1 - x0) - (y1 - y0)) < 0.3
    return is_square and any(item[0] != "l" for item in path["items"])


def _sides(items: Sequence[tuple[Any, ...]]) -> Iterator[tuple[float, ...]]:
    for kind, *shape in items:
        if kind == "l":
            yield (*shape[0], *shape[1])
        elif kind in ("re", "qu"):
            x0, y0, x1, y1 = shape[0] if kind == "re" else pymupdf.Quad(shape[0]).rect
            yield from ((x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1))


def _flipped(box: Box) -> Box:
    return Box(box.y0, box.x0, box.y1, box.x1)


def _merged(rules: Sequence[Box]) -> list[Box]:
    """Join horizontal rules that continue each other: borders are drawn cell by cell."""
    levels: list[list[Box]] = []
    for rule in sorted(rules, key=lambda rule: rule.mid_y):
        if levels and rule.mid_y - levels[-1][0].mid_y <= SNAP:
            levels[-1].append(rule)
        else:
            levels.append([rule])
    merged: list[Box] = []
    for level in levels:
        y = max(level, key=lambda rule: rule.width).mid_y
        for rule in sorted(level, key=lambda rule: rule.x0):
            if merged and merged[-1].y0 == y and rule.x0 <= merged[-1].x1 + SNAP:
                merged[-1].x1 = max(merged[-1].x1, rule.x1)
            else:
                merged.append(Box(rule.x0, y, rule.x1, y))
    return merged
