"""The ruling lines and shading of a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pymupdf

from codeloupe.reading.documents.pdf.geometry import Box, Line
from codeloupe.reading.documents.pdf.words import turned

SNAP = 3.0
"""Rules closer than this, in points, are one rule."""
TICK_BOX = 15.0


@dataclass
class Drawings:
    across: list[Box] = field(default_factory=list)
    down: list[Box] = field(default_factory=list)
    shading: list[Box] = field(default_factory=list)
    curves: int = 0


def page_drawings(page: pymupdf.Page, upright: pymupdf.Matrix) -> Drawings:
    found = Drawings()
    rules: list[Box] = []
    for path in page.get_cdrawings():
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
