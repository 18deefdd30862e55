"""Maps the headings of an imported file to the columns of a golden set."""

import re
from collections.abc import Iterable
from itertools import product

COLUMNS = ("question", "expected", "reference", "ignore", "origin")

_RIGHT = ("expected", "relevant", "correct", "gold", "golden", "groundtruth", "ideal", "reference")
_FILES = ("file", "filename", "filepath", "path", "place", "location", "document", "doc")
_PLACES = (*_FILES, "source", "sourcefile", "sourcedocument", "citation", "symbol")
_ANSWERS = ("answer", "response", "output")
_OTHER_NAMES = {
    "question": ("query", "queries", "userinput", "userquestion", "userquery", "questiontext"),
    "expected": ("relevant", "place", *map("".join, product(_RIGHT, _PLACES))),
    "reference": ("groundtruth", "answer", *map("".join, product(_RIGHT, _ANSWERS))),
    "ignore": ("ignored", "ignoredfile", "ignorefile"),
}
# These may mean something else, so they count only where no heading above names the column.
_VAGUE_NAMES = {
    "question": ("input", "prompt"),
    "expected": (*_FILES, "sourcefile", "sourcedocument", "citation"),
}
_CLEAR = {name: c for c in COLUMNS for name in (c, *_OTHER_NAMES.get(c, ()))}
_VAGUE = {name: column for column, names in _VAGUE_NAMES.items() for name in names}
_BRACKETS_AND_PUNCTUATION = re.compile(r"\([^()]*\)|[\W_]")


def columns_of(headings: Iterable[str]) -> dict[str, str]:
    """The column of each heading that names one."""
    clear, vague = {}, {}
    for heading in headings:
        name = _BRACKETS_AND_PUNCTUATION.sub("", heading.casefold())
        if column := _look_up(name, _CLEAR):
            clear[heading] = column
        elif column := _look_up(name, _VAGUE):
            vague[heading] = column
    taken = set(clear.values())
    for heading, column in vague.items():
        if column not in taken:
            clear[heading] = column
            taken.add(column)
    return clear


def _look_up(name: str, columns: dict[str, str]) -> str | None:
    """A heading may be plural. Columns of places may be numbered too."""
    if columns.get(name.rstrip("0123456789").removesuffix("s")) == "expected":
        return "expected"
    return columns.get(name) or columns.get(name.removesuffix("s"))
