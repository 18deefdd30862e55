"""Parses written locations, such as `a.py:1-2` or `a.pdf, p. 3`."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from codeloupe.reading.filetypes import file_type

_RANGE = r"L?\d{1,9}(?:(?: ?[-–—] ?| to )L?\d{1,9})?"
# Further ranges count only where the citation then ends: "a.py:3, 5 times" has one.
_RANGES = rf"{_RANGE}(?:(?:(?:, ?| and ){_RANGE}){{1,8}}(?=[\])`;]|\.?$))?"
_PATH = re.compile(r"(?<![\w./\\~@+-])(?:[A-Za-z]:(?=[\\/]))?[\w./\\~@+-]{1,300}+")
_POSITION = re.compile(
    rf"`?(?:(?:: ?(?=L)|:|#(?=L))(?P<short>{_RANGES})(?::\d{{1,4}})?"
    r"|#page=(?P<anchor>\d{1,9})"
    r"|[,:]? ?(?P<open>\()?(?:(?:at|on) )?(?:"
    rf"(?:pp?\.?|pages?|slides?) ?(?P<pages>{_RANGES})(?: \(printed [^()]{{1,20}}\))?"
    rf"|cell (?P<cell>\d{{1,9}})(?:, lines? (?P<within>{_RANGE}))?"
    r"|(?:sheet (?P<sheet>[^\[\]]{1,40}?), )?"
    rf"(?:lines?|ll?\.|rows?|paragraphs?) ?(?P<lines>{_RANGES})"
    r")(?(open)\)))(?!\w)",
    re.IGNORECASE,
)
_POSITION_FIRST = re.compile(
    rf"\b(?:lines? (?P<lines>{_RANGE})|(?:page|slide|p\.) (?P<pages>{_RANGE})) (?:of|in) `?$",
    re.IGNORECASE,
)
_SECTION = re.compile(r"(?:, (?P<section>[^\[\]]{1,300}))?(?=\])")
_SOURCE = re.compile(r"(?:(?<=[\[(])|(?<=; ))(?P<source>\w[\w .-]{0,60}): `?$")
_LOOK_BACK = 70
_MOST_PAGES = 20


@dataclass(frozen=True)
class WrittenPlace:
    """A location as a text gives it, which may not exist.

    With no path, it is in the cited evidence. With no position, it is anywhere in the file.
    """

    path: str
    first: int | None = None
    last: int | None = None
    page: int | None = None
    section: str = ""
    """A heading, or the name of a sheet."""
    source: str = ""

    def __str__(self) -> str:
        lines = (
            f"line {self.first}" if self.first == self.last else f"lines {self.first}-{self.last}"
        )
        page = "" if self.page is None else f"p. {self.page}"
        parts = (self.path, page, self.section, "" if self.first is None else lines)
        return ", ".join(filter(None, parts))


@dataclass(frozen=True)
class PlaceMention:
    """The span of text that names one or more places."""

    start: int
    end: int
    places: tuple[WrittenPlace, ...]


def spelled_places(text: str, odd_paths: Collection[str]) -> Iterator[PlaceMention]:
    """Find the written places. `odd_paths` lists real paths with spaces or other odd characters."""
    done = 0
    for token in _PATH.finditer(text):
        path = token[0].rstrip(".")
        end = token.start() + len(path)
        is_address = text.endswith(":", 0, token.start()) and path.startswith("//")
        if token.start() < done or is_address or not _is_path(path, odd_paths):
            continue
        fitting = (odd for odd in odd_paths if text.endswith(odd, done, end))
        path = max([path, *fitting], key=len)
        if found := _located(text, end - len(path), end, done):
            done = found.end
            yield found


def odd_paths_among(paths: Collection[str]) -> frozenset[str]:
    """The paths, and their file names, that no pattern could tell from the words around them."""
    odd = (path for path in paths if not _PATH.fullmatch(path))
    return frozenset(name for path in odd for name in (path, path.rpartition("/")[2]))


def ranges(written: str) -> Iterator[tuple[int, int]]:
    """The first and last number of each range in text such as `1-3, 7`."""
    for one in re.findall(_RANGE, written, re.IGNORECASE):
        numbers = re.findall(r"\d+", one)
        yield int(numbers[0]), int(numbers[-1])


def _is_path(token: str, odd_paths: Collection[str]) -> bool:
    if "." not in token and "/" not in token:
        return token[:1].isupper() and token.endswith("file") and file_type(token).known
    in_a_folder = re.search(r"\w/[\w.-]{0,99}\.[A-Za-z]\w{0,9}$", token)
    return file_type(token).known or bool(in_a_folder) or token in odd_paths


def _located(text: str, start: int, end: int, done: int) -> PlaceMention | None:
    place = WrittenPlace(text[start:end].replace("\\", "/"))
    window = max(done, start - _LOOK_BACK)
    if source := _SOURCE.search(text, window, start):
        place = replace(place, source=source["source"])
    opening = source.start() if source else start
    if position := _POSITION.match(text, end):
        places, end = _positioned(place, position.groupdict()), position.end()
    elif position := _POSITION_FIRST.search(text, window, start):
        places, opening = _positioned(place, position.groupdict()), position.start()
    elif text.endswith("[", 0, opening) and (section := _SECTION.match(text, end)):
        places, end = (replace(place, section=section["section"] or ""),), section.end()
    else:
        return None
    if text.endswith("`", done, opening) and text.startswith("`", end):
        opening, end = opening - 1, end + 1
    elif text.count("`", opening, end) % 2:
        if text.endswith("`", done, opening):
            opening -= 1
        elif text.startswith("`", end):
            end += 1
    return PlaceMention(opening, end, places)


def _positioned(place: WrittenPlace, said: dict[str, str | None]) -> tuple[WrittenPlace, ...]:
    if pages := said["pages"] or said.get("anchor"):
        return tuple(
            replace(place, page=page)
            for low, high in ranges(pages)
            for page in (range(low, high + 1) if 0 <= high - low < _MOST_PAGES else (low, high))
        )
    cell = said.get("cell")
    place = replace(place, page=int(cell) if cell else None, section=said.get("sheet") or "")
    lines = said["lines"] or said.get("short") or said.get("within") or ""
    return tuple(replace(place, first=first, last=last) for first, last in ranges(lines)) or (
        place,
    )
