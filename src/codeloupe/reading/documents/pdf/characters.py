"""The characters of a page as MuPDF extracts them, before they are grouped into words."""

import math
from typing import NotRequired, TypedDict

import pymupdf

Corners = tuple[float, float, float, float]


class Char(TypedDict):
    c: str
    bbox: Corners


class Span(TypedDict):
    chars: list[Char]
    size: float
    font: str
    flags: int
    char_flags: int
    color: int
    alpha: int
    origin: tuple[float, float]
    bbox: Corners
    struck: NotRequired[bool]


class RawLine(TypedDict):
    spans: list[Span]
    dir: tuple[float, float]
    wmode: int
    bbox: Corners


def raw_lines(page: pymupdf.Page) -> list[RawLine]:
    content = page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)
    return [line for block in content["blocks"] for line in block["lines"]]


def span_text(span: Span) -> str:
    return "".join([char["c"] for char in span["chars"]])


def main_span(line: RawLine) -> Span:
    """The span in the largest type, beside which others are superscripts or subscripts."""
    spans = line["spans"]
    if len(spans) == 1:
        return spans[0]
    return max(spans, key=lambda span: len(span_text(span).strip()) and span["size"])


def angle_of(line: RawLine) -> float:
    return math.degrees(math.atan2(line["dir"][1], line["dir"][0]))


def baseline_of(span: Span, upright: pymupdf.Matrix) -> float:
    return float(span["origin"][0] * upright.b + span["origin"][1] * upright.d)
