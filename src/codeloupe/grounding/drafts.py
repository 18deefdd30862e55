"""Reading a model's reply as sentences, each with what it claims to cite."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from codeloupe.grounding.sentences import Form, mask_code, split_sentences
from codeloupe.search.query import content_terms

_FENCE = re.compile(r"^[ \t]*(`{3,}|~{3,})[^\n`]*\n(.*?)(?:^[ \t]*\1[`~]*|\Z)", re.M | re.S)
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,2}[.)])\s+")
_HEADING = re.compile(r"\s*#{1,6}\s+")
_IMAGE = re.compile(r"!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])?|<img\b[^>]*>", re.IGNORECASE)
_LINK = re.compile(r"\[([^\]]*)\]\([^)\s]*\)")
_RANGE = r"\d{1,6}(?:\s*[-–]\s*\d{1,6})?"
_LABEL = r"(?:evidence|sources?)\s*:?\s*"
# `items[1] is` is an index, but `the key[1].` is a sloppy citation.
_NUMBERS = re.compile(
    rf"\s*(?:(?:(?<!\w)|(?=\[[\d, ]+\](?:[.\[]|$)))"
    rf"\[\^?(?:{_LABEL})?({_RANGE}(?:\s*[,;]\s*{_RANGE})*)\]"
    rf"|【(\d{{1,6}})[^】]*】|\({_LABEL}({_RANGE}(?:\s*,\s*{_RANGE})*)\))",
    re.IGNORECASE,
)
_LOCATION = re.compile(
    r"\s*(?P<open>[\[(`]{0,2})(?<![\w./-])(?P<path>[\w./-]*\w\.[A-Za-z]\w{0,5})`?"
    r"(?:(?::|#L|,?\s+lines?\s+)(?P<first>\d{1,9})(?:\s*[-–]\s*L?(?P<last>\d{1,9}))?"
    r"|,?\s+(?:p\.|page)\s*(?P<page>\d{1,9}))(?(open)[\])`]{0,2})"
)
_POINTING = frozenset(content_terms("evidence source see found based reference supports claim"))
_LONGEST_RANGE = 20


@dataclass(frozen=True)
class WrittenPlace:
    """A location that the model spelled out, although it was asked for numbers."""

    path: str
    first: int | None
    last: int | None
    page: int | None


@dataclass(frozen=True)
class Draft:
    text: str
    form: Form
    continues: bool = False
    numbers: tuple[int, ...] = ()
    places: tuple[WrittenPlace, ...] = ()


def parse_reply(reply: str) -> list[Draft]:
    drafts: list[Draft] = []
    at = 0
    for fence in _FENCE.finditer(reply):
        drafts += _prose(reply[at : fence.start()])
        if code := textwrap.dedent(fence[2]).strip("\n").rstrip():
            drafts.append(Draft(code, Form.CODE))
        at = fence.end()
    return _with_stray_citations_attached([*drafts, *_prose(reply[at:])])


def _prose(text: str) -> Iterator[Draft]:
    for line in text.split("\n"):
        line = _LINK.sub(_link_text, _IMAGE.sub("", line)).strip().lstrip("> ")
        form = Form.PROSE
        for marker, marked in ((_ITEM, Form.ITEM), (_HEADING, Form.HEADING)):
            if found := marker.match(line):
                line, form = line[found.end() :], marked
        for position, sentence in enumerate(split_sentences(line)):
            yield _draft(sentence, form, continues=position > 0)


def _link_text(link: re.Match[str]) -> str:
    return f"[{link[1]}]" if link[1].isdigit() else link[1]


def _draft(text: str, form: Form, continues: bool) -> Draft:
    numbers: list[int] = []
    while markers := list(_NUMBERS.finditer(mask_code(text))):
        numbers += [n for marker in markers for n in _expand(marker[marker.lastindex or 0])]
        for marker in reversed(markers):
            text = text[: marker.start()] + text[marker.end() :]
    places = []
    for found in _LOCATION.finditer(text):
        first, last, page = (found[g] and int(found[g]) for g in ("first", "last", "page"))
        places.append(WrittenPlace(found["path"], first, last or first, page))  # type: ignore[arg-type]
    text = _LOCATION.sub(_without_position, text)
    text = re.sub(r"(?:,\s*)+(?=[.]?$)|(?<=[^.]\.)\.$", "", text.strip())
    return Draft(text, form, continues, tuple(dict.fromkeys(numbers)), tuple(places))


def _without_position(location: re.Match[str]) -> str:
    """A bracketed location is a citation, which the program writes. Any other is just text."""
    return "" if location["open"].strip("`") else f" `{location['path']}`"


def _expand(ranges: str) -> Iterator[int]:
    for first, last in re.findall(r"(\d+)(?:\s*[-–]\s*(\d+))?", ranges):
        low, high = int(first), int(last or first)
        yield from range(low, high + 1) if 0 <= high - low <= _LONGEST_RANGE else (low, high)


def _with_stray_citations_attached(drafts: list[Draft]) -> list[Draft]:
    """A citation on its own, or after "the evidence is", belongs to the sentence before."""
    kept: list[Draft] = []
    for draft in drafts:
        if draft.form is Form.CODE or not _POINTING.issuperset(content_terms(draft.text)):
            kept.append(draft)
        elif kept:
            last = kept[-1]
            numbers, places = last.numbers + draft.numbers, last.places + draft.places
            kept[-1] = Draft(last.text, last.form, last.continues, numbers, places)
    return kept
