"""Boxes, words, lines and tables, in points, on a page rotated so that its text is upright."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import pymupdf


@dataclass(slots=True, eq=False)
class Box:
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def mid_x(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def mid_y(self) -> float:
        return (self.y0 + self.y1) / 2

    def holds(self, other: "Box") -> bool:
        """Whether the centre of `other` lies in this box."""
        return self.y0 <= other.mid_y <= self.y1 and self.x0 <= other.mid_x <= self.x1

    def shared_width(self, other: "Box") -> float:
        return min(self.x1, other.x1) - max(self.x0, other.x0)

    def is_level_with(self, other: "Box") -> bool:
        shared = min(self.y1, other.y1) - max(self.y0, other.y0)
        return shared > min(self.height, other.height) / 2


@dataclass(slots=True, eq=False)
class Word(Box):
    text: str
    size: float
    font: str
    bold: bool
    glued: bool = False
    """No space stands between this word and the one before it."""
    tilt: int = 0
    """Degrees from the direction of the page's text, as in a watermark or a stamp in the margin."""
    struck: bool = False
    """Struck words keep their place in the layout, and are left out only of the text."""


@dataclass(slots=True, eq=False)
class Line(Box):
    """Words that follow each other on one baseline, with no wide gap."""

    words: list[Word]
    text: str
    size: float
    bold: bool
    order: int
    """The position in the file, which is usually the order that the author meant."""
    underlined: bool = False
    opens_item: bool = False
    """The line starts with a number that hangs in the margin."""

    @property
    def is_diagonal(self) -> bool:
        return self.words[0].tilt % 90 != 0

    @classmethod
    def of(cls, words: list[Word], order: int) -> "Line":
        text = "".join(word.text if word.glued else f" {word.text}" for word in words).strip()
        sizes: Counter[float] = Counter()
        for word in words:
            sizes[word.size] += len(word.text)
        size = sizes.most_common(1)[0][0]
        x0, _, x1, _ = bounds(words)
        # A superscript or a large bullet would make lines seem closer than they are.
        _, y0, _, y1 = bounds([word for word in words if word.size == size])
        lettered = [word for word in words if any(map(str.isalpha, word.text))] or words
        return cls(x0, y0, x1, y1, words, text, size, all(word.bold for word in lettered), order)


@dataclass(slots=True, eq=False)
class Cell(Box):
    lines: list[Line] = field(default_factory=list)
    shaded: bool = False


@dataclass(slots=True, eq=False)
class Table(Box):
    rows: list[list[Cell]]
    """A cell that spans rows is in each of them."""
    order: int = 0


AnyBox = TypeVar("AnyBox", bound=Box)


def turned(corners: Sequence[float], matrix: pymupdf.Matrix) -> Box:
    """A box after a quarter turn or a mirroring. `pymupdf.Rect` is too slow to use per word."""
    x0, y0, x1, y1 = corners
    left, right = x0 * matrix.a + y0 * matrix.c, x1 * matrix.a + y1 * matrix.c
    top, bottom = x0 * matrix.b + y0 * matrix.d, x1 * matrix.b + y1 * matrix.d
    return Box(min(left, right), min(top, bottom), max(left, right), max(top, bottom))


def bounds(boxes: Sequence[Box]) -> tuple[float, float, float, float]:
    return (
        min(box.x0 for box in boxes),
        min(box.y0 for box in boxes),
        max(box.x1 for box in boxes),
        max(box.y1 for box in boxes),
    )


def bands(boxes: Iterable[AnyBox]) -> list[list[AnyBox]]:
    """Boxes that are level with each other, from the top down and each from the left."""
    found: list[list[AnyBox]] = []
    for box in sorted(boxes, key=lambda box: box.y0):
        if found and found[-1][0].is_level_with(box):
            found[-1].append(box)
        else:
            found.append([box])
    return [sorted(band, key=lambda box: box.x0) for band in found]


def body_size(lines: Iterable[Line]) -> float:
    """The type size that most characters have."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)
