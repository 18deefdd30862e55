"""Small helpers for the text of messages."""

import re
from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def valid_text(typed: str) -> str:
    return typed.encode(errors="replace").decode()  # a terminal can pass half a character


def some_of(names: Sequence[str], most: int) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


def natural_order(path: str) -> tuple[str, str]:
    """A sort key by which spec.md precedes spec (2).md, and v9 precedes v10."""
    stem = path.casefold().rsplit(".", 1)[0]
    return re.sub(r"\d+", lambda number: number[0].zfill(20), stem), path
