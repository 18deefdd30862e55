"""Finding the characters that are struck out.

A PDF has no such style. A strike is a thin shape that happens to be drawn through letters, as a
chart's grid line or a misplaced table rule can be too.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import pymupdf

from codeloupe.reading.documents.pdf.characters import (
    Char,
    Corners,
    RawLine,
    Span,
    angle_of,
    baseline_of,
    main_span,
    span_text,
)
from codeloupe.reading.documents.pdf.drawings import Path
from codeloupe.reading.documents.pdf.geometry import Box, turned

LOWEST, USUAL, HIGHEST = 0.14, 0.3, 0.56
"""The heights of a strike above the baseline, in type sizes."""
MAX_THICKNESS = 0.25
"""In type sizes. A thicker line is a highlight."""
MAX_OVERSHOOT = 3.0
"""How far a strike may start before its text, in type sizes."""
_THIN = 4.0
_LAST = 2**31
_WHITE = (1.0, 1.0, 1.0)
_UNSHOWN = pymupdf.mupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.mupdf.PDF_ANNOT_IS_NO_VIEW
_COMBINING_STRIKES = frozenset("\u0335\u0336")


@dataclass(slots=True, eq=False)
class _Stroke(Box):
    thickness: float
    colour: tuple[float, ...]
    sequence: int
    """The position in the order of painting."""


class _Text(NamedTuple):
    """A span, turned so that it runs from left to right."""

    span: Span
    box: Box
    baseline: float
    main_baseline: float
    main_size: float


class _Crossing(NamedTuple):
    char: Char
    box: Box
    size: float
    at_own_height: bool


def mark_struck(
    lines: Sequence[RawLine],
    source: pymupdf.Page,
    pictures: Sequence[Corners],
    paths: Sequence[Path],
) -> list[Corners]:
    """Give struck characters spans of their own, and return where the strikes are drawn."""
    struck = {id(char) for char in (*_annotated(lines, source), *_with_combining_strike(lines))}
    strokes = [*_strokes(paths), *(_Stroke(*picture, 0, (), _LAST) for picture in pictures)]
    by_angle: dict[int, list[RawLine]] = defaultdict(list)
    for line in lines if strokes else ():
        by_angle[round(angle_of(line) / 5) * 5].append(line)
    drawn = []
    for angle in (angle for angle in by_angle if angle % 90 == 0):
        upright = pymupdf.Matrix(-angle)
        for stroke, crossings in _strikes(by_angle[angle], strokes, paths, upright):
            struck.update(id(crossing.char) for crossing in crossings)
            box = turned((stroke.x0, stroke.y0, stroke.x1, stroke.y1), ~upright)
            drawn.append((box.x0, box.y0, box.x1, box.y1))
    for line in lines if struck else ():
        line["spans"] = [
            {**span, "chars": list(chars), "struck": is_struck}
            for span in line["spans"]
            for is_struck, chars in groupby(span["chars"], key=lambda char: id(char) in struck)
        ]
    return drawn


def _annotated(lines: Sequence[RawLine], source: pymupdf.Page) -> Iterator[Char]:
    """The characters that a viewer's strike-out tool has marked."""
    areas = [
        pymupdf.Quad(annotation.vertices[first : first + 4]).rect
        for annotation in source.annots([pymupdf.mupdf.PDF_ANNOT_STRIKE_OUT])
        if not annotation.flags & _UNSHOWN
        for first in range(0, len(annotation.vertices or ()) - 3, 4)
    ]
    for area in (Box(*area) for area in areas):
        for line in lines:
            x0, y0, x1, y1 = line["bbox"]
            if x0 < area.x1 and area.x0 < x1 and y0 < area.y1 and area.y0 < y1:
                chars = (char for span in line["spans"] for char in span["chars"])
                yield from (char for char in chars if area.holds(Box(*char["bbox"])))


def _with_combining_strike(lines: Sequence[RawLine]) -> Iterator[Char]:
    for line in lines:
        if not all(span_text(span).isascii() for span in line["spans"]):
            chars = (char for span in line["spans"] for char in span["chars"])
            for pair in pairwise(chars):
                if pair[1]["c"] in _COMBINING_STRIKES:
                    yield from pair


def _strokes(paths: Sequence[Path]) -> Iterator[_Stroke]:
    """Thin shapes, but not the sides of boxes or the level parts of a plotted line."""
    for path in paths:
        stroked = "s" in path["type"]
        if not path.get("stroke_opacity" if stroked else "fill_opacity", 1):
            continue
        shapes = [path["rect"]]
        if not _is_thin(path["rect"]):
            items = path["items"]
            if any(a[0] == b[0] == "l" and a[2] == b[1] for a, b in pairwise(items)):
                continue
            shapes = [
                item[1] if item[0] == "re" else (*item[1], *item[2])
                for item in items
                if item[0] in ("re", "l")
            ]
        colour = tuple(path.get("color" if stroked else "fill") or ())
        for x0, y0, x1, y1 in filter(_is_thin, shapes):
            thickness = (path.get("width") or 0) if stroked else min(abs(x1 - x0), abs(y1 - y0))
            yield _Stroke(x0, y0, x1, y1, thickness, colour, path["seqno"])


def _is_thin(corners: Sequence[float]) -> bool:
    return min(abs(corners[2] - corners[0]), abs(corners[3] - corners[1])) <= _THIN


def _strikes(
    lines: Sequence[RawLine],
    strokes: Sequence[_Stroke],
    paths: Sequence[Path],
    upright: pymupdf.Matrix,
) -> Iterator[tuple[_Stroke, list[_Crossing]]]:
    if not (level := _level(strokes, upright)):
        return
    texts = sorted(_texts(lines, upright), key=lambda text: text.main_baseline)
    baselines = [text.main_baseline for text in texts]
    reach = max((text.main_size for text in texts), default=0)
    crossed = {}
    for stroke in level:
        near = texts[bisect(baselines, stroke.mid_y) : bisect(baselines, stroke.mid_y + reach)]
        crossed[stroke] = [found for text in near for found in _crossings(stroke, text, upright)]
    for stroke, crossings in crossed.items():
        # A strike through a line takes its superscripts too. Beside them alone, it is their
        # underline or the bar of a fraction.
        if (
            any(crossing.at_own_height and crossing.char["c"].strip() for crossing in crossings)
            and _is_strike(stroke, crossed)
            and not _is_painted_over(stroke, crossings[0].box, paths, upright)
        ):
            yield stroke, crossings


def _texts(lines: Sequence[RawLine], upright: pymupdf.Matrix) -> Iterator[_Text]:
    for line in lines:
        main = main_span(line)
        shared = baseline_of(main, upright)
        for span in line["spans"]:
            box, own = turned(span["bbox"], upright), baseline_of(span, upright)
            if line["wmode"]:  # Vertical writing has no baseline, and is struck down its middle.
                own = shared = box.mid_y + span["size"] * USUAL
            yield _Text(span, box, own, shared, main["size"])


def _level(strokes: Sequence[_Stroke], upright: pymupdf.Matrix) -> list[_Stroke]:
    """The strokes that run along the text, with those that continue each other joined."""
    levels: dict[tuple[int, tuple[float, ...]], list[_Stroke]] = defaultdict(list)
    for one in strokes:
        box = turned((one.x0, one.y0, one.x1, one.y1), upright)
        if box.height <= _THIN and box.height < box.width * 2:
            levels[round(box.mid_y * 2), one.colour].append(
                _Stroke(box.x0, box.y0, box.x1, box.y1, one.thickness, one.colour, one.sequence)
            )
    joined: list[_Stroke] = []
    for level in levels.values():
        first, *others = sorted(level, key=lambda stroke: stroke.x0)
        joined.append(first)
        for stroke in others:
            if stroke.x0 - joined[-1].x1 < 2:
                joined[-1].x1 = max(joined[-1].x1, stroke.x1)
            else:
                joined.append(stroke)
    return [stroke for stroke in joined if stroke.width > stroke.height * 1.5]


def _crossings(stroke: _Stroke, text: _Text, upright: pymupdf.Matrix) -> Iterator[_Crossing]:
    size = text.span["size"]
    at_own_height = LOWEST * size <= text.baseline - stroke.mid_y <= HIGHEST * size
    height = (text.main_baseline - stroke.mid_y) / max(text.main_size, 0.1)
    if (
        stroke.shared_width(text.box) > 0
        and stroke.thickness <= text.main_size * MAX_THICKNESS
        and (at_own_height or LOWEST <= height <= HIGHEST)
        and (stroke.colour != _WHITE or text.span["color"] & 0xFFFFFF == 0xFFFFFF)
    ):
        for char in text.span["chars"]:
            box = turned(char["bbox"], upright)
            # The second letter of a ligature has no width, and stands at the end of the first.
            slack = 0 if box.width else 0.5
            if stroke.x0 + slack < box.mid_x <= stroke.x1 + slack:
                yield _Crossing(char, box, size, at_own_height)


def _is_strike(stroke: _Stroke, crossed: dict[_Stroke, list[_Crossing]]) -> bool:
    """A word processor's strike starts and ends with its text. One drawn by hand is looser."""
    boxes = sorted((crossing.box for crossing in crossed[stroke]), key=lambda box: box.x0)
    size = max(crossing.size for crossing in crossed[stroke])
    before, after = boxes[0].x0 - stroke.x0, stroke.x1 - boxes[-1].x1
    mostly_text = sum(box.width for box in boxes) > stroke.width * 0.6
    several_cells = any(b.x0 - a.x1 > size for a, b in pairwise(boxes))
    if before + after < size * (0.4 if several_cells and not mostly_text else 1):
        return True
    loosely_fits = before < size * MAX_OVERSHOOT and (mostly_text or several_cells)
    return loosely_fits and not _is_ruling(stroke, crossed, size)


def _is_ruling(stroke: _Stroke, crossed: dict[_Stroke, list[_Crossing]], size: float) -> bool:
    """Whether a stroke is one of the parallel rules of a table or a chart."""
    offsets = [
        other.mid_y - stroke.mid_y
        for other, crossings in crossed.items()
        if not crossings
        and other.colour == stroke.colour
        and abs(other.x0 - stroke.x0) + abs(other.x1 - stroke.x1) < 2
    ]
    # A strike through a whole row has that row's own rules close on both sides.
    sides = {offset > 0 for offset in offsets if abs(offset) < size * 1.25}
    return bool(offsets) and len(sides) < 2


def _is_painted_over(
    stroke: _Stroke, char: Box, paths: Sequence[Path], upright: pymupdf.Matrix
) -> bool:
    """The label of an arrow stands on a white patch, which hides the line behind it."""
    point = Box(char.x0, stroke.y0, char.x1, stroke.y1)
    return any(
        path.get("fill") == _WHITE
        and path["seqno"] > stroke.sequence
        and path.get("fill_opacity") == 1
        and turned(path["rect"], upright).holds(point)
        for path in paths
    )
