"""Running headers and footers, and the page number that is printed in them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from codeloupe.reading.documents.pdf.geometry import Line, bands, body_size
from codeloupe.reading.documents.pdf.page import MARGIN, Page
from codeloupe.reading.documents.rows import is_figure

MAX_BANDS = 4
FRAME_RULES = 6
"""The most horizontal rules that a double frame, a header and a footer have between them."""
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


class _Running(NamedTuple):
    wording: str
    """The text, with `#` for the page number."""
    label: str = ""


class _Sighting(NamedTuple):
    page: Page
    line: Line
    running: _Running
    distance: float
    band: Sequence[Line]


def remove_running_lines(pages: Sequence[Page]) -> None:
    """Set aside the lines that repeat in the margins, and note printed page numbers."""
    running = _repeated_lines(pages)
    found = {page: [*_peel(page, True, running), *_peel(page, False, running)] for page in pages}
    # Copies of one short page repeat everything, and none of it is a header.
    if all(len(found[page]) >= len(page.lines) and not page.flaw for page in pages):
        return
    stamps = Counter(text for page in pages for text in {line.text for line in _stamps(page)})
    for page, lines in found.items():
        labels = (running[line].label for line in reversed(lines) if line in running)
        page.printed_number = next(filter(None, labels), "")
        lines += (line for line in _stamps(page) if stamps[line.text] > 1)
        page.lines = [line for line in page.lines if line not in lines]
        for line in lines:
            wording, label = running.get(line, _Running(line.text))
            if not (_ALONE.fullmatch(wording) and label in (page.printed_number, str(page.number))):
                page.running[wording] = line


def _repeated_lines(pages: Sequence[Page]) -> dict[Line, _Running]:
    size = body_size(line for page in pages for line in page.lines)
    sightings: dict[_Pattern, list[_Sighting]] = defaultdict(list)
    for page in pages:
        for at_top in (True, False):
            for band in _margin(page, at_top):
                for line in band:
                    distance = line.y0 - page.box.y0 if at_top else page.box.y1 - line.y1
                    for pattern, running in _patterns(line, page, at_top, size):
                        sightings[pattern].append(_Sighting(page, line, running, distance, band))
    return {
        sighting.line: sighting.running
        for pattern, seen in sorted(sightings.items(), key=lambda item: item[0].offset is not None)
        for sighting in _repeated(pattern, seen, len(pages))
    }


def _stamps(page: Page) -> list[Line]:
    """Watermarks, and sideways lines in the margins. Those in a table are its column headings."""
    return [
        line
        for line in page.lines
        if line.is_diagonal or (line.words[0].tilt and _is_in_side_margin(line, page))
    ]


def _is_in_side_margin(line: Line, page: Page) -> bool:
    ruled = any(rule.shared_width(line) > 0 for rule in page.drawings.across)
    reach = page.box.width * (0.5 - MARGIN / (2 if ruled else 1))
    return abs(line.mid_x - page.box.mid_x) > reach


def _margin(page: Page, at_top: bool) -> list[list[Line]]:
    """The bands in one margin, from the edge inwards. A table's own rows are not among them."""
    depth = page.box.height * MARGIN
    low, high = (page.box.y0, page.box.y0 + depth) if at_top else (page.box.y1 - depth, page.box.y1)
    inner = high if at_top else low
    # The sides of a frame around the page reach the body too, but few rules meet them.
    walls = [
        wall
        for wall in page.drawings.down
        if wall.y0 < inner < wall.y1
        and (wall.height < page.box.height * 0.9 or len(page.drawings.across) > FRAME_RULES)
    ]
    lines = [
        line
        for line in _level_lines(page)
        if low <= line.mid_y <= high and sum(wall.y0 < line.mid_y < wall.y1 for wall in walls) < 3
    ]
    if page.lines and not lines and not at_top:
        # Wide margins lift a page number further in.
        lowest = max(page.lines, key=lambda line: line.y1)
        if lowest.text.isdigit() and lowest.y0 > low - depth and _stands_apart([lowest], page):
            return [[lowest]]
    return bands(lines)[:: 1 if at_top else -1][:MAX_BANDS]


def _level_lines(page: Page) -> list[Line]:
    return [line for line in page.lines if not line.words[0].tilt]


def _patterns(
    line: Line, page: Page, at_top: bool, size: float
) -> Iterator[tuple[_Pattern, _Running]]:
    yield _Pattern(line.text, round(line.size), at_top), _Running(line.text)
    for number in _NUMBER.finditer(line.text):
        masked = f"{line.text[: number.start()]}#{line.text[number.end() :]}"
        offset = _value(number[1]) - page.number
        is_title = line.size > size * 1.1 or (at_top and _NUMBERED_TITLE.fullmatch(masked))
        if _ALONE.fullmatch(masked) and (not offset or line.size < size * 1.5):
            yield _Pattern("#", 0, at_top, offset), _Running(masked, number[0])
        elif _IN_A_LINE.search(masked) and not is_title:
            yield _Pattern(masked, 0, at_top, offset), _Running(masked, number[0])


def _value(numeral: str) -> int:
    if numeral.isdigit():
        return int(numeral)
    values = [_ROMAN[letter] for letter in numeral]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))


def _repeated(pattern: _Pattern, seen: Sequence[_Sighting], page_count: int) -> list[_Sighting]:
    if pattern.text == "#":
        # One number is believed only if it is the page's position, or is called a page.
        seen = [one for one in seen if sum(is_figure(line.text) for line in one.band) < 3]
        lone = pattern.offset == 0 and any(len(one.band) < 3 for one in seen)
        if lone or any("page" in one.line.text.casefold() for one in seen):
            return seen
    needed = 2 if page_count <= 4 or pattern.offset is not None else 3
    return [
        one
        for one in seen
        if len({other.page for other in seen if abs(other.distance - one.distance) < 6}) >= needed
    ]


def _peel(page: Page, at_top: bool, running: dict[Line, _Running]) -> list[Line]:
    """Running lines from the edge inwards, as far as the first line of the body."""
    peeled: list[list[Line]] = []
    for band in _margin(page, at_top):
        repeated = [line for line in band if line in running]
        # A short table can lie wholly in the margin. Its rows differ from page to page.
        differs = peeled and len(repeated) < len(band) == len(peeled[-1])
        if differs and _shares_columns(band, peeled[-1], _are_aligned):
            peeled.pop()
            break
        # Beside a page number stands the chapter's name, which changes too often to repeat.
        beside_number = not peeled and any(running[line].label for line in repeated)
        if len(repeated) == len(band) or (beside_number and _stands_apart(band, page)):
            peeled.append(band)
        elif len(repeated) >= len(band) / 2 and not _continues_body(band, peeled, page, at_top):
            peeled.append(repeated)
        else:
            break
    while peeled and _continues_body(peeled[-1], peeled[:-1], page, at_top):
        peeled.pop()
    return [line for band in peeled for line in band]


def _stands_apart(band: Sequence[Line], page: Page) -> bool:
    others = (line for line in _level_lines(page) if line not in band)
    return all(abs(line.mid_y - band[0].mid_y) > band[0].size * 2 for line in others)


def _continues_body(
    band: Sequence[Line], outer: Sequence[Sequence[Line]], page: Page, at_top: bool
) -> bool:
    """Whether a band is one more row of the table, or one more line of the text, next to it."""
    taken = {line for lines in (band, *outer) for line in lines}
    side = 1 if at_top else -1
    inner = [
        line
        for line in _level_lines(page)
        if line not in taken and (line.mid_y - band[0].mid_y) * side > band[0].size / 2
    ]
    rows = bands(inner)[::side][:MAX_BANDS]
    if not rows:
        return False
    size = band[0].size
    pitch, *pitches = (abs(a[0].y1 - b[0].y1) for a, b in pairwise([band, *rows]))
    alike = [[line for line in row if abs(line.size - size) <= size * 0.15] for row in rows]
    if len(band) == 1:
        aligned = any(_are_aligned(band[0], line) for row in alike[:2] for line in row)
        return aligned and pitch < size * 1.7
    if pitch < size * 2.5:
        return any(_shares_columns(band, row, _overlap) for row in alike)
    regular = pitch < max(pitches, default=size * 4) * 1.2
    return regular and any(_shares_columns(band, row, _are_aligned) for row in alike)


def _shares_columns(
    band: Sequence[Line], row: Sequence[Line], match: Callable[[Line, Line], bool]
) -> bool:
    """Whether each line of the shorter of two bands has its like in the other."""
    few, many = sorted((band, row), key=len)
    partners = {next((other for other in many if match(line, other)), None) for line in few}
    return len(partners - {None}) == len(few) > 1


def _overlap(first: Line, second: Line) -> bool:
    return first.shared_width(second) > 0


def _are_aligned(first: Line, second: Line) -> bool:
    return (
        min(abs(first.x0 - second.x0), abs(first.x1 - second.x1), abs(first.mid_x - second.mid_x))
        < 1.5
    )
