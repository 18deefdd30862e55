"""Taking the citations out of a sentence, however a model wrote them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from codeloupe.grounding.sentences import mask_code

_RANGE = r"\d{1,6}(?: ?[-–] ?\d{1,6})?"
_LABEL = r"(?:evidence|sources?):? ?"
# `items[1] is` is an index, but `the key[1].` is a sloppy citation.
_NUMBERS = re.compile(
    rf"(?:(?<!\w)|(?=\[[\d, ]{{1,40}}\](?:[.\[]|$)))"
    rf"\[\^?(?:{_LABEL})?({_RANGE}(?: ?[,;] ?{_RANGE})*)(?:†[^\]]{{0,30}})?\]"
    rf"|【(\d{{1,6}})[^】]{{0,30}}】|\({_LABEL}({_RANGE}(?: ?, ?{_RANGE})*)\)",
    re.IGNORECASE,
)
_LINES = r"(?P<first>\d{1,9})(?: ?[-–] ?L?(?P<last>\d{1,9}))?"
_LOCATION = re.compile(
    r"(?:(?P<open>[\[(])(?:[\w .-]{1,100}: )?)?`?(?<![\w./-])"
    r"(?P<path>[\w./-]{0,200}\w\.[A-Za-z]\w{0,5})`?"
    rf"(?:(?::|#L|,? lines? ){_LINES}|,? (?:p\.|page) ?(?P<page>\d{{1,9}}))`?(?(open)[\])]?)"
)
_BARE_LINES = re.compile(
    rf"\(lines? {_LINES}\)|(?:on|at|in) lines? (?P<line>\d{{1,9}})(?: ?[-–] ?\d+)?"
)
_MARK = "\ue000"  # stands for a citation while the words around it are tidied
_TIDYING = tuple(
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (rf"{_MARK}(?:,? ?(?:and )?{_MARK})+", _MARK),
        (rf"\*\*{_MARK}\*\*|\((?:see )?{_MARK}\)", _MARK),
        (
            rf"\b(?:according to|as (?:shown|seen|stated) in|per) "
            rf"(?:the )?(?:evidence )?{_MARK},? ?",
            "",
        ),
        (rf"(?: ?[,–])? ?{_MARK}(?=[ .,;:!?]|$)|{_MARK}", ""),
        (r"(?<=[^.]\.)\.$", ""),
        (r",? (?=\.$)", ""),
    )
)
_LONGEST_RANGE = 20


@dataclass(frozen=True)
class WrittenPlace:
    """A location that the model spelled out. With no path, it is in the cited evidence."""

    path: str
    first: int | None
    last: int | None
    page: int | None = None


def take_citations(text: str) -> tuple[str, tuple[int, ...], tuple[WrittenPlace, ...]]:
    """Return the sentence without its citations, the evidence numbers, and the locations."""
    numbers: list[int] = []
    places: list[WrittenPlace] = []
    for marker in reversed(list(_NUMBERS.finditer(mask_code(text)))):
        numbers[:0] = _expand(marker[marker.lastindex or 0])
        text = text[: marker.start()] + _MARK + text[marker.end() :]

    def take_location(found: re.Match[str]) -> str:
        first, last, page = (int(found[g]) if found[g] else None for g in ("first", "last", "page"))
        places.append(WrittenPlace(found["path"], first, last or first, page))
        # In brackets it is a citation, which the program writes. Otherwise it is part of the text.
        return _MARK if found["open"] else f"`{found['path']}`"

    def take_lines(found: re.Match[str]) -> str:
        first = int(found["first"] or found["line"])
        places.append(WrittenPlace("", first, int(found["last"] or first)))
        return _MARK

    began_in_capitals = text[:1].isupper()
    text = _BARE_LINES.sub(take_lines, _LOCATION.sub(take_location, text))
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    text = text.strip()
    if began_in_capitals and text.partition(" ")[0].isalpha() and text.partition(" ")[0].islower():
        text = text[0].upper() + text[1:]
    return text, tuple(dict.fromkeys(numbers)), tuple(places)


def _expand(ranges: str) -> Iterator[int]:
    for first, last in re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", ranges):
        low, high = int(first), int(last or first)
        yield from range(low, high + 1) if 0 <= high - low <= _LONGEST_RANGE else (low, high)
