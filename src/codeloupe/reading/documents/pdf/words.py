"""From the characters of a page to its words and lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import pymupdf

from codeloupe.reading.documents.common.normalization import (
    SOFT_HYPHEN,
    UNSPACED,
    one_line,
    superscript,
)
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
from codeloupe.reading.documents.pdf.geometry import Box, Line, Word, turned
from codeloupe.reading.documents.pdf.lines import (
    in_logical_order,
    is_right_to_left,
    merge_line_pieces,
    normalize_ocr_lines,
)


class PageText(NamedTuple):
    lines: list[Line]
    upright: pymupdf.Matrix
    """From the page's own coordinates to those of the lines."""
    unknown_share: float
    """How many of the characters have no known meaning."""


_TOKEN = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_UNKNOWN = re.compile("[\ufffd\ue000-\uf8ff\x00-\x08\x0e-\x1f\x80-\x9f]")
_NO_CHARACTER = "\ufffd" + "".join(map(chr, [*range(0x20), *range(0x80, 0xA0)]))
_BOLD_FONT = re.compile(r"bold|black|heavy|demi|cmbx|sfbx|-medi$", re.IGNORECASE)
_FOOTNOTE_DIGITS = re.compile(r"(?<=\d)[⁰¹²³⁴-⁹]+")
_PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def page_text(raw: Sequence[RawLine]) -> PageText:
    _mark_stacked_characters(raw)
    texts = ["".join(span_text(span) for span in line["spans"]) for line in raw]
    angles: Counter[int] = Counter()
    for line, text in zip(raw, texts, strict=True):
        angles[round(angle_of(line) / 90) * 90 % 360] += len(text.strip())
    angle = max(angles, key=angles.__getitem__, default=0)
    everything = "".join("".join(texts).split())
    # Mirrored, a right-to-left page has its columns, cells and indents where all others do.
    mirrored = is_right_to_left(everything)
    upright = pymupdf.Matrix(-angle) * pymupdf.Matrix(-1 if mirrored else 1, 1)
    lines = []
    for line in raw:
        tilt = round((angle_of(line) - angle) / 15) * 15 % 360
        if words := list(_words(line, upright, level=not line["wmode"] and not tilt)):
            for word in words:
                word.tilt = tilt
            lines.append(Line.of(words, 0))
    lines = [in_logical_order(line, mirrored) for line in merge_line_pieces(lines)]
    if raw and all(span["alpha"] == 0 for line in raw for span in line["spans"]):
        lines = normalize_ocr_lines(lines)
    for order, found in enumerate(lines):
        found.order = order
    return PageText(lines, upright, len(_UNKNOWN.findall(everything)) / max(len(everything), 1))


def _mark_stacked_characters(raw: Sequence[RawLine]) -> None:
    """Some programs set vertical text as upright characters, each on a line of its own."""
    stacked = []
    for above, below in pairwise(raw):
        spans = above["spans"] + below["spans"]
        if sum(len(span["chars"]) for span in spans) != 2 or above["dir"][0] < 0.9:
            continue
        (x0, y0, x1, _), (next_x0, next_y0, _, _) = above["bbox"], below["bbox"]
        in_column = abs(next_x0 - x0) < (x1 - x0) * 0.7 and 0 < next_y0 - y0 < (x1 - x0) * 1.7
        if in_column and all(_UNSPACED.match(span_text(span)) for span in spans):
            stacked += [above, below]
    for line in stacked:
        line["dir"], line["wmode"] = (0.0, 1.0), 1


def _words(line: RawLine, upright: pymupdf.Matrix, level: bool) -> Iterator[Word]:
    spans = [span for span in line["spans"] if span["chars"]]
    if not spans:
        return
    main = main_span(line)
    baseline = baseline_of(main, upright)
    if spans[-1]["chars"][-1]["c"] == SOFT_HYPHEN:
        spans[-1]["chars"][-1]["c"] = "-"  # The word goes on in the next line.
    before: Word | None = None
    spaced = True
    for span in spans:
        size, text = _size(span, upright, level), span_text(span)
        rise = baseline - baseline_of(span, upright)
        is_raised = level and span["size"] < main["size"] * 0.9 and rise > main["size"] * 0.15
        bold = bool(span["flags"] & pymupdf.TEXT_FONT_BOLD or _BOLD_FONT.search(span["font"]))
        for token in _TOKEN.finditer(text):
            chars = span["chars"][token.start() : token.end()]
            spaced = spaced or (token.start() > 0 and text[token.start() - 1].isspace())
            word = _spelling(token[0], chars, upright)
            if not word:
                continue
            if before is None and word == "\ufffd":
                word = "•"  # Fonts of icons give their bullets private codes.
            box = turned(_corners(chars), upright)
            if level:  # Fonts overstate their height, some by several lines.
                box.y0, box.y1 = baseline - rise - size * 0.8, baseline - rise + size * 0.2
            glued = before is not None and _is_glued(before, word, box, spaced)
            if is_raised:
                word = superscript(word, before.text if before and glued else "")
            before = Word(box.x0, box.y0, box.x1, box.y1, word, size, span["font"], bold, glued)
            before.struck = span.get("struck", False)
            spaced = False
            yield before
        spaced = spaced or text[-1].isspace()


def _is_glued(before: Word, word: str, box: Box, spaced: bool) -> bool:
    """Trust what the page shows where it differs from the spaces that the file stores."""
    if spaced:
        return word[0] in ",.;:)" and abs(box.x0 - before.x1) < before.size * 0.08
    return box.x0 - before.x1 < before.size * 0.4 or _UNSPACED.match(word) is not None


def _size(span: Span, upright: pymupdf.Matrix, level: bool) -> float:
    """The type size. Fonts drawn as pictures state it in units of their own."""
    height = turned(span["bbox"], upright).height
    misstated = level and height > span["size"] * 5
    return max(round(height if misstated else span["size"], 1), 0.1)


def _corners(chars: Sequence[Char]) -> Corners:
    first, last = chars[0]["bbox"], chars[-1]["bbox"]
    return (
        min(first[0], last[0]),
        min(first[1], last[1]),
        max(first[2], last[2]),
        max(first[3], last[3]),
    )


def _spelling(token: str, chars: Sequence[Char], upright: pymupdf.Matrix) -> str:
    if token.isascii() and token.isprintable():
        return token
    if SOFT_HYPHEN in token:
        # A soft hyphen that takes up room is printed, so it is a hyphen to the reader.
        boxes = [turned(char["bbox"], upright) for char in chars]
        rooms = [*(abs(b.x0 - a.x0) for a, b in pairwise(boxes)), boxes[-1].width]
        token = "".join(
            "-" if char == SOFT_HYPHEN and room > 0.5 else char
            for char, room in zip(token, rooms, strict=True)
        )
    token = _FOOTNOTE_DIGITS.sub(lambda mark: f"^{mark[0].translate(_PLAIN_DIGITS)}", token)
    if token[1:]:
        token = token.strip(_NO_CHARACTER)
    return one_line(_UNKNOWN.sub("\ufffd", token))
