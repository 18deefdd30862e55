"""Struck-out and hidden text, which readers leave out of the index and list in the report."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

QUOTED_CHARACTERS = 2000
"""The most that one report quotes of each kind, so that a long redline stays readable."""
_LEFT_OUT = " text was left out: "


class Mark(StrEnum):
    STRUCK = "struck-out"
    HIDDEN = "hidden"


class Withdrawn(NamedTuple):
    text: str
    mark: Mark = Mark.STRUCK
    where: str = ""
    """Such as "page 3" or "line 12"."""


def withdrawn_problems(found: Iterable[Withdrawn]) -> tuple[str, ...]:
    """One line of the ingest report for each kind of mark."""
    visible = [one for one in found if one.text.strip()]
    by_mark = {mark: [one for one in visible if one.mark is mark] for mark in Mark}
    return tuple(f"{mark}{_LEFT_OUT}{_quoted(ones)}." for mark, ones in by_mark.items() if ones)


def is_withdrawn(problem: str) -> bool:
    return problem.startswith(tuple(mark + _LEFT_OUT for mark in Mark))


def _quoted(found: list[Withdrawn]) -> str:
    quotes: list[str] = []
    room = QUOTED_CHARACTERS
    for one in found:
        if room <= 0:
            return f"{', '.join(quotes)} and {len(found) - len(quotes):,} more"
        text = " ".join(one.text.split())
        quote = f"“{text}”" if len(text) <= room else f"“{text[:room]}…”"
        quotes.append(f"{quote} ({one.where})" if one.where else quote)
        room -= len(quotes[-1])
    return ", ".join(quotes)
