"""Groups requirements by theme, and words them for a reader who has no list of ids."""

import re
from collections import Counter
from collections.abc import Iterable
from textwrap import shorten
from typing import NamedTuple

from codeloupe.evidence import Place
from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.requirements.model import Category, Requirement, without_labels
from codeloupe.text.markdown import one_line

_NUMBER = re.compile(
    r"^(?:(?:Sec(?:tion)?|Part|Volume|Tab|Factor|Chapter)\.? (?:[\dA-Z]|[IVX]+)[\d.]*"
    r"|[A-Z]?\.?\d[\d.]*|\(?[a-zA-Z][.)])[\s.:)–—-]+"
)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_SPAN = re.compile(r"</?span\b[^<>]*>")  # left by converters from Word
_GENERAL_HEADINGS = {"requirements", "scope", "scope of work", "general", "introduction"}
_FEWEST, _MOST = 2, 20


class Theme(NamedTuple):
    title: str
    category: Category
    """That of most of its requirements."""
    requirements: list[Requirement]


def themes(requirements: Iterable[Requirement]) -> list[Theme]:
    """The buyer's own headings, in order. Under one with too few or too many, the categories."""
    headed = [(heading_of(requirement), requirement) for requirement in requirements]
    sizes = Counter(heading for heading, _ in headed)
    groups: dict[str, list[Requirement]] = {}
    for heading, requirement in headed:
        is_theme = _FEWEST <= sizes[heading] <= _MOST and heading.lower() not in _GENERAL_HEADINGS
        title = heading if heading and is_theme else f"{requirement.category} requirements"
        groups.setdefault(title[:1].upper() + title[1:], []).append(requirement)
    return [
        Theme(title, Counter(r.category for r in among).most_common(1)[0][0], among)
        for title, among in groups.items()
    ]


def readable(text: str) -> str:
    """On one line, with a link's words in place of the link."""
    return one_line(_SPAN.sub("", _LINK.sub(r"\1", text))).replace("*", "")


def unnumbered(title: str) -> str:
    return _NUMBER.sub("", readable(title)).strip(" .:")


def shortened(text: str, most: int) -> str:
    text = readable(text)
    short = shorten(text, most, placeholder=" …")
    return (short if short != "…" else f"{text[: most - 1]}…").rstrip(";,")


def in_words(requirement: Requirement, most: int) -> str:
    """Its statement, after its id if the document gives it one."""
    statement = without_labels(requirement.statement).strip()
    if requirement.own_id:
        statement = f"{requirement.id}: {statement.removeprefix(requirement.own_id).lstrip(' |')}"
    return shortened(statement, most)


def heading_of(place: Place) -> str:
    """Its nearest heading, unless that is the document's title."""
    parents, _, title = place.heading.rpartition(HEADING_SEPARATOR)
    return unnumbered(title) if parents or _NUMBER.match(title) else ""
