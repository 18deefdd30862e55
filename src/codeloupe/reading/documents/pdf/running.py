"""Running headers and footers, and the page number that is printed in them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codeloupe.reading.documents.pdf.geometry import Line, bands, body_size
from codeloupe.reading.documents.pdf.page import MARGIN, Page

MAX_BANDS = 4
_NUMBER = re.compile(r"(?<![\w.,])(?:[A-Z]{1,2}-)?(\d{1,4}|[ivx]{1,6})(?![\w,]|\.\d)")
_ALONE = re.compile(r"\W*(?:page\W*)?#(?:\s*(?:of|/)\s*\d+)?\W*(?:p ?a ?g ?e)?", re.IGNORECASE)
_IN_A_LINE = re.compile(r"^\W*# |[^\w\s] ?#$|\s#$|\b(?:page|p\.|seite) ?#|# ?(?:of|/) ?\d", re.I)
_NUMBERED_TITLE = re.compile(r"\w+ #")
_ROMAN = {"i": 1, "v": 5, "x": 10}


class _Pattern(NamedTuple):
    """What stays the same from page to page: the words, and the offset of a page number."""

    text: str
    size: int
    at_top: bool
    offset: int | None = None


class _Sighting(NamedTuple):
    page: Page
    line: Line
    label: str
    distance: float


def remove_running_lines(pages: Sequence[Page]) -> None:
    """Take the lines that repeat in the margins off the pages, and note printed page numbers."""
    size = body_size(line for page in pages for line in page.lines)
    sightings: dict[_Pattern, list[_Sighting]] = defaultdict(list)
    for page in pages:
        for at_top in (True, False):
            for line in (line for band in _margin(page, at_top) for line in band):
                distance = line.y0 - page.box.y0 if at_top else page.box.y1 - line.y1
                for pattern, label in _patterns(line, page, at_top, size):
                    sightings[pattern].append(_Sighting(page, line, label, distance))
    running = {
        sighting.line: sighting.label
        for pattern, seen in sorted(sightings.items(), key=lambda item: item[0].offset is not None)
        for sighting in _repeated(pattern, seen, len(pages))
    }
    found = {page: [*_peel(page, True, running), *_peel(page, False, running)] for page in pages}
    # Copies of one short page repeat everything, and none of it is a header.
    if all(len(found[page]) >= len(page.lines) and not page.flaw for page in pages):
        return
    watermarks = Counter(line.text for page in pages for line in page.lines if line.is_diagonal)
    for page, lines in found.items():
        page.lines = [
            line
            for line in page.lines
            if line not in lines and not (line.is_diagonal and watermarks[line.text] > 1)
        ]
        page.printed_number = next(filter(None, map(running.get, lines[::-1])), "")


def _margin(page: Page, at_top: bool) -> list[list[Line]]:
    """The bands in one margin, from the edge inwards. A table's own rows are not among them."""
    depth = page.box.height * MARGIN
    low, high = (page.box.y0, page.box.y0 + depth) if at_top else (page.box.y1 - depth, page.box.y1)
    walls = [wall for wall in page.drawings.down if depth < wall.height < page.box.height * 0.9]
    lines = [
        line
        for line in page.lines
        if low <= line.mid_y <= high and sum(wall.y0 < line.mid_y < wall.y1 for wall in walls) < 3
    ]
    if page.lines and not lines and not at_top:
        # Wide margins lift a page number further in.
        lowest = max(page.lines, key=lambda line: line.y1)
        if lowest.text.isdigit() and lowest.y0 > low - depth and _stands_apart([lowest], page):
            return [[lowest]]
    return bands(lines)[:: 1 if at_top else -1][:MAX_BANDS]


def _patterns(line: Line, page: Page, at_top: bool, size: float) -> Iterator[tuple[_Pattern, str]]:
    yield _Pattern(line.text, round(line.size), at_top), ""
    for number in _NUMBER.finditer(line.text):
        masked = f"{line.text[: number.start()]}#{line.text[number.end() :]}"
        offset = _value(number[1]) - page.number
        is_title = line.size > size * 1.1 or (at_top and _NUMBERED_TITLE.fullmatch(masked))
        if _ALONE.fullmatch(masked):
            yield _Pattern("#", 0, at_top, offset), number[0]
        elif _IN_A_LINE.search(masked) and not is_title:
            yield _Pattern(masked, 0, at_top, offset), number[0]


def _value(numeral: str) -> int:
    if numeral.isdigit():
        return int(numeral)
    values = [_ROMAN[letter] for letter in numeral]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))


def _repeated(pattern: _Pattern, seen: Sequence[_Sighting], page_count: int) -> list[_Sighting]:
    if pattern.text == "#":
        lone = pattern.offset == 0 or "page" in seen[0].line.text.casefold()
        return list(seen) if len(seen) > 1 or lone else []
    needed = 2 if page_count <= 4 or pattern.offset is not None else 3
    return [
        one
        for one in seen
        if len({other.page for other in seen if abs(other.distance - one.distance) < 6}) >= needed
    ]


def _peel(page: Page, at_top: bool, running: dict[Line, str]) -> Iterator[Line]:
    """Running lines from the edge inwards, as far as the first line of the body."""
    for depth, band in enumerate(_margin(page, at_top)):
        repeated = [line for line in band if line in running]
        # Beside a page number stands the chapter's name, which changes too often to repeat.
        beside_number = depth == 0 and any(running[line] for line in repeated)
        if beside_number and _stands_apart(band, page):
            yield from band
        elif len(repeated) >= len(band) / 2 and not _heads_columns(band, page):
            yield from repeated
        else:
            return


def _stands_apart(band: Sequence[Line], page: Page) -> bool:
    others = (line for line in page.lines if line not in band)
    return all(abs(line.mid_y - band[0].mid_y) > band[0].size * 2 for line in others)


def _heads_columns(band: Sequence[Line], page: Page) -> bool:
    """Whether a band is the repeated header of a table: the band below has the same columns."""
    below = bands(line for line in page.lines if line.y0 > band[0].y1)[:1]
    if len(band) < 2 or not below or below[0][0].y0 - band[0].y1 > band[0].size * 1.5:
        return False
    in_body = below[0][0].y1 < page.box.mid_y and len(below[0]) == len(band)
    return in_body and all(abs(a.x0 - b.x0) < 2 for a, b in zip(band, below[0], strict=True))
