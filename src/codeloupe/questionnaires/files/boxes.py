"""Tick boxes that are typed into a cell, as in "☐ Yes ☐ No"."""

import re

EMPTY, TICKED = "☐", "☒"
BOX = re.compile("[☐□☑☒]")
_TICKED = "☑☒"
_PADDING = " /|,;"


def labels(text: str) -> tuple[str, ...]:
    """Those of two or more boxes, which all stand before their labels or all after."""
    parts = [part.strip(_PADDING) for part in BOX.split(text)]
    found = parts[1:] if parts[-1] else parts[:-1]
    return tuple(found) if len(found) > 1 and all(found) else ()


def states(text: str) -> list[bool]:
    return [box in _TICKED for box in BOX.findall(text)]


def with_tick(text: str, position: int | None) -> str:
    """The text with only the box at this position ticked."""
    marks = (TICKED if at == position else EMPTY for at in range(len(text)))
    return BOX.sub(lambda _: next(marks), text)
