"""From the lines of a page to its paragraphs."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from codeloupe.reading.documents.pdf.geometry import Line
from codeloupe.reading.documents.pdf.markers import are_consecutive, starts_item, starts_with_bullet

Paragraph = list[Line]

SINGLE_SPACING = 1.55
"""The widest distance between baselines, in type sizes, that needs no evidence to be one text."""
DOUBLE_SPACING = 2.6
_SUBITEMS = 12
"""How many marked lines may stand between two items of one list."""
_SENTENCE_END = re.compile(r"[.!?:;。！？؟][\"”’)]?(?: ?(?:\^\d+|\[\w+\]))*$")
_CONTENTS_ENTRY = re.compile(r"(?:[.·_…] ?){4,}\w{1,4}$")


def line_spacing(lines: Sequence[Line]) -> float:
    """The widest spacing within a paragraph, learnt from sentences that run over two lines."""
    pitches = [
        pitch
        for above, below in pairwise(lines)
        if _runs_on(above, below) and 0.8 < (pitch := _pitch(above, below)) < DOUBLE_SPACING
    ]
    return max(SINGLE_SPACING, median(pitches) * 1.1) if len(pitches) > 1 else SINGLE_SPACING


def paragraphs(flow: Sequence[Line], spacing: float) -> list[Paragraph]:
    found: list[Paragraph] = []
    margin = max(line.x1 for line in flow)
    items = _items(flow)
    for line in flow:
        if found and line not in items and _continues(found[-1], line, margin, spacing):
            found[-1].append(line)
        else:
            found.append([line])
    wraps = any(_runs_on(a, b) and _is_full(a, b, margin) for a, b in pairwise(flow))
    return [
        piece
        for paragraph in found
        for piece in ([[line] for line in paragraph] if _is_list(paragraph, wraps) else [paragraph])
    ]


def _items(flow: Sequence[Line]) -> set[Line]:
    """The lines that open an item however full the line above is: their markers form a series."""
    items = {line for line in flow if line.opens_item}
    marked = [line for line in flow if starts_item(line.text) or line.words[0].text.isdigit()]
    for number, line in enumerate(marked):
        for other in marked[number + 1 : number + _SUBITEMS]:
            if abs(other.x0 - line.x0) < line.size and are_consecutive(line.text, other.text):
                items |= {line, other}
    return items


def _is_list(paragraph: Paragraph, wraps: bool) -> bool:
    """Whether lines with no markers are items. The longest always looks full, as if it wrapped."""
    if all(_SENTENCE_END.search(line.text) for line in paragraph):
        return len(paragraph) > 2 or not wraps
    same_opening = len({line.words[0].text for line in paragraph}) == 1
    return (
        not wraps
        and (len(paragraph) > 2 or same_opening)
        and not _SENTENCE_END.search(paragraph[-1].text)
        and all(
            line.text[0].isupper()
            and not (line.text.isupper() or line.bold or line.text[-1] in ",-")
            and abs(line.x0 - paragraph[-1].x0) < 1
            for line in paragraph
        )
    )


def resumes(paragraph: Paragraph, line: Line) -> bool:
    """Whether a paragraph goes on in another column, or below a picture that narrowed it."""
    last = paragraph[-1]
    if not _same_size(last, line) or _starts_with_marker(line) or _SENTENCE_END.search(last.text):
        return False
    below = 0 < _pitch(last, line) < SINGLE_SPACING and abs(last.x0 - line.x0) < line.size
    return len(last.words) > 3 and (_runs_on(last, line) or (below and last.bold == line.bold))


def _continues(paragraph: Paragraph, line: Line, margin: float, spacing: float) -> bool:
    last = paragraph[-1]
    if not _same_size(last, line) or last.shared_width(line) <= 0:
        return False
    if _CONTENTS_ENTRY.search(last.text[-40:]) or _opens_item(paragraph, line, margin):
        return False
    title = last.bold and not line.bold and not _is_full(last, line, margin)
    if _runs_on(last, line) and not title:
        return _pitch(last, line) < DOUBLE_SPACING
    if _pitch(last, line) > spacing:
        return False
    ended = _SENTENCE_END.search(last.text) is not None
    if last.bold != line.bold or last.underlined != line.underlined:
        return not ended and not paragraph[0].bold and _is_full(last, line, margin)
    if ended:
        indented = line.x0 > last.x0 + line.size / 2 and not _starts_with_marker(last)
        outdented = line.x0 < last.x0 - line.size / 2 and len(paragraph) > 1
        return not indented and not outdented and _is_full(last, line, margin)
    centred = abs(last.mid_x - line.mid_x) < 2 < abs(last.x0 - line.x0)
    # A picture or an indent can narrow a paragraph, so a long unfinished line also counts.
    long = last.width > (margin - last.x0) * 0.75 and len(last.words) > 5
    return long or (centred and last.bold) or last.text[-1] in ",-" or _is_full(last, line, margin)


def _starts_with_marker(line: Line) -> bool:
    return line.opens_item or starts_with_bullet(line.text) or starts_item(line.text)


def _opens_item(paragraph: Paragraph, line: Line, margin: float) -> bool:
    """A number at the start of a line opens an item, unless a sentence wrapped just before it."""
    if not _starts_with_marker(line):
        return False
    last = paragraph[-1]
    sibling = _starts_with_marker(paragraph[0]) and line.x0 < paragraph[0].x0 + line.size / 2
    finished = _SENTENCE_END.search(last.text) or last.text.endswith(("; and", "; or"))
    return bool(
        starts_with_bullet(line.text) or sibling or finished or not _is_full(last, line, margin)
    )


def _is_full(last: Line, line: Line, margin: float) -> bool:
    """Whether the first word of `line` had no room at the end of `last`."""
    first = line.words[0]
    needed = first.width + line.size
    for word in line.words[1:]:
        if not word.glued or not word.text.isascii():
            break
        needed += word.width
    return last.x1 + needed > margin and last.width > line.size * 8


def _runs_on(last: Line, line: Line) -> bool:
    lower_case = line.text[0].islower() and line.words[0].text.islower()
    return lower_case and not _SENTENCE_END.search(last.text[-30:])


def _pitch(above: Line, below: Line) -> float:
    return (below.y1 - above.y1) / below.size


def _same_size(first: Line, second: Line) -> bool:
    return abs(first.size - second.size) <= first.size * 0.08
