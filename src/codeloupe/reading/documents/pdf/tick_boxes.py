"""Writes each tick box of a form as ☒ or ☐, whether it is a field or only drawn."""

from collections.abc import Iterator, Sequence

import pymupdf

from codeloupe.reading.documents.pdf.drawings import TICK_BOX, Path
from codeloupe.reading.documents.pdf.geometry import Box, Line, Word, turned

_FIELDS = (pymupdf.mupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.mupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_MARKS = frozenset("Xx✓✔✗✘")
_SMALLEST, _MOST = 6.0, 200


def with_tick_boxes(
    lines: list[Line], source: pymupdf.Page, paths: Sequence[Path], upright: pymupdf.Matrix
) -> list[Line]:
    for box, ticked in list(_fields(source, upright)) or _drawn(lines, paths, upright):
        lines = [rest for line in lines if (rest := _without_mark(line, box))]
        size = min(max(box.height, 1), 10)
        top, bottom = box.mid_y - size / 2, box.mid_y + size / 2
        word = Word(box.x0, top, box.x1, bottom, "☒" if ticked else "☐", size, "", bold=False)
        lines = _with_word(lines, word)
    return lines


def _fields(source: pymupdf.Page, upright: pymupdf.Matrix) -> Iterator[tuple[Box, bool]]:
    for widget in source.widgets(_FIELDS):
        _, state = source.parent.xref_get_key(widget.xref, "AS")
        ticked = widget.field_value not in ("Off", "", False, None) and state != "/Off"
        yield turned(widget.rect, upright), ticked


def _drawn(
    lines: Sequence[Line], paths: Sequence[Path], upright: pymupdf.Matrix
) -> list[tuple[Box, bool]]:
    """Small squares are boxes only if one is marked. Otherwise they may be bullets or a legend."""
    corners = dict.fromkeys(path["rect"] for path in paths if _is_box(path))
    squares = [turned(rectangle, upright) for rectangle in corners]
    if not 0 < len(squares) <= _MOST:
        return []
    marks = [word for line in lines for word in line.words if word.text in _MARKS]
    boxes = [(square, any(map(square.holds, marks))) for square in squares]
    return boxes if any(ticked for _, ticked in boxes) else []


def _is_box(path: Path) -> bool:
    x0, y0, x1, y1 = path["rect"]
    is_square = _SMALLEST <= x1 - x0 < TICK_BOX and abs((x1 - x0) - (y1 - y0)) < 2
    return is_square and "s" in path["type"] and path["items"][0][0] in ("re", "qu")


def _without_mark(line: Line, box: Box) -> Line | None:
    kept = [word for word in line.words if len(word.text) > 1 or not box.holds(word)]
    if len(kept) == len(line.words):
        return line
    return Line.of(kept, line.order) if kept else None


def _with_word(lines: list[Line], word: Word) -> list[Line]:
    """A box may stand in a gap in the middle of a line."""
    for at, line in enumerate(lines):
        if line.holds(word):
            words = sorted([*line.words, word], key=lambda one: one.x0)
            return [*lines[:at], Line.of(words, line.order), *lines[at + 1 :]]
    return [*lines, Line.of([word], len(lines))]
