"""Repair lines that a PDF stores in pieces, twice, or out of order."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from codeloupe.reading.documents.common.normalization import UNSPACED
from codeloupe.reading.documents.pdf.geometry import Line, Word, body_size

_UNSPACED = re.compile(f"[{UNSPACED}]")
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\ufb1d-\ufdff\ufe70-\ufefc]")
_LETTER = re.compile(r"[^\W\d_]")
_DASH_IN_COMPOUND = re.compile(r"(?<=\w)—(?=\w)")


def merge_line_pieces(pieces: Sequence[Line]) -> list[Line]:
    return _rejustified(_joined(_without_overprint(pieces)))


def is_right_to_left(text: str) -> bool:
    return len(_RIGHT_TO_LEFT.findall(text)) > len(_LETTER.findall(text)) / 2


def _without_overprint(lines: Sequence[Line]) -> list[Line]:
    """Bold and shadows are sometimes made by printing the same words twice."""
    kept: list[Line] = []
    for line in lines:
        if not any(
            other.text == line.text and abs(other.x0 - line.x0) + abs(other.y0 - line.y0) < 2
            for other in kept[-3:]
        ):
            kept.append(line)
    return kept


def _joined(lines: Sequence[Line]) -> list[Line]:
    """Join the pieces into which wide spaces and vertical writing break a line."""
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _adjoins(groups[-1][-1], line):
            edges = groups[-1][-1].text[-1] + line.text[0]
            line.words[0].glued = all(map(_UNSPACED.match, edges))
            groups[-1].append(line)
        else:
            groups.append([line])
    return [_merged(group) for group in groups]


def _adjoins(last: Line, line: Line) -> bool:
    if last.words[0].tilt or line.words[0].tilt or not last.is_level_with(line):
        return False
    onwards = line.x0 > last.x0 or _RIGHT_TO_LEFT.search(last.text + line.text) is not None
    return onwards and -0.6 < -last.shared_width(line) / line.size < 0.7


def _rejustified(lines: Sequence[Line]) -> list[Line]:
    """Join evenly spread words that span the same width as an unbroken line near them."""
    rows: list[list[Line]] = []
    for line in lines:
        if (
            rows
            and rows[-1][-1].is_level_with(line)
            and 0 < line.x0 - rows[-1][-1].x1 < line.size * 5
        ):
            rows[-1].append(line)
        else:
            rows.append([line])
    found = []
    for number, row in enumerate(rows):
        gaps = [after.x0 - before.x1 for before, after in pairwise(row)]
        justified = (
            gaps
            and max(gaps) - min(gaps) < 1.5
            and (len(gaps) > 1 or gaps[0] < row[0].size * 1.5 or len(row[0].words) < 3)
            and any(
                abs(other.x0 - row[0].x0) + abs(other.x1 - row[-1].x1) < 1.5
                for other, *broken in rows[max(number - 2, 0) : number + 3]
                if not broken
            )
        )
        found += [_merged(row)] if justified else row
    return found


def _merged(pieces: Sequence[Line]) -> Line:
    return Line.of([word for line in pieces for word in line.words], 0) if pieces[1:] else pieces[0]


def in_logical_order(line: Line, mirrored: bool) -> Line:
    """Order words by where they stand, since files store mixed directions in any order."""
    if not mirrored and not _RIGHT_TO_LEFT.search(line.text):
        return line
    units: list[list[Word]] = []
    for word in sorted(line.words, key=lambda word: word.mid_x):
        if units and word.x0 - units[-1][-1].x1 < word.size * 0.1:
            units[-1].append(word)
        else:
            units.append([word])
    words: list[Word] = []
    for reverse, run in groupby(units, key=lambda unit: _runs_backwards(unit, mirrored)):
        for unit in list(run)[:: -1 if reverse else 1]:
            for position, word in enumerate(unit[:: -1 if reverse else 1]):
                word.glued = position > 0 and not _changes_script(words[-1], word)
                words.append(word)
    return Line.of(words, 0)


def _runs_backwards(unit: Sequence[Word], mirrored: bool) -> bool:
    text = "".join(word.text for word in unit)
    if _RIGHT_TO_LEFT.search(text):
        return not mirrored
    return mirrored and _LETTER.search(text) is not None


def _changes_script(before: Word, after: Word) -> bool:
    last, first = before.text[-1], after.text[0]
    return last.isalpha() and first.isalpha() and last.isascii() != first.isascii()


def normalize_ocr_lines(lines: Sequence[Line]) -> list[Line]:
    """Even out OCR text, where each word has a size of its own and hyphens are dashes."""
    usual = body_size(lines)
    for line in lines:
        sizes = sorted(word.size for word in line.words)
        size = usual if sizes[len(sizes) // 2] < usual * 1.5 else usual * 2
        for word in line.words:
            word.size, word.y0 = size, word.y1 - size
            if len(_DASH_IN_COMPOUND.findall(word.text)) > 1:
                word.text = _DASH_IN_COMPOUND.sub("-", word.text)
    return [Line.of(line.words, 0) for line in lines]
