"""A table row as one line that makes sense without its table."""

import re
from collections.abc import Iterable, Sequence
from textwrap import shorten

CELL_SEPARATOR = " | "
MAX_HEADER_LENGTH = 200
MAX_LABEL_LENGTH = 60
"""A longer header is shortened where it is repeated before a value."""
MAX_REPEATED_LENGTH = 120
"""A cell that spans rows is repeated in each of them, unless it is longer than this."""

_FIGURE = re.compile(r"[-+(]?[$€£¥]? ?\d[\d\s.,:/%()$€£¥-]*")
_YEAR = re.compile(r"(19|20)\d\d")


def row_line(cells: Iterable[tuple[str, str]]) -> str:
    """`Header: value | Header: value`, from pairs of a header and a value."""
    return CELL_SEPARATOR.join(
        f"{_label(header)}: {value}" if header else value for header, value in cells if value
    )


def _label(header: str) -> str:
    if len(header) > MAX_LABEL_LENGTH:
        words = shorten(header.split(" (")[0], MAX_LABEL_LENGTH, placeholder="…")
        header = f"{header[: MAX_LABEL_LENGTH - 1]}…" if words == "…" else words  # one long word
    return header.rstrip(": ")


def labelled(header: Sequence[str], values: Sequence[str]) -> str:
    """`row_line` for a row whose cells stand at the same positions as their headers."""
    return row_line(
        (header[column] if column < len(header) else "", value)
        for column, value in enumerate(values)
    )


def is_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text) is not None


def could_be_header(values: Sequence[str]) -> bool:
    """Whether a row has several short names and no amounts."""
    names = [value for value in values if value]
    amounts = sum(is_figure(name) and not _YEAR.fullmatch(name) for name in names)
    return len(names) > 1 and not amounts and all(len(name) <= MAX_HEADER_LENGTH for name in names)


def reads_as_header(values: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a first row names its columns, judged by its words when it has no style of its own.

    Two columns are as often a list of names and values, so they need more evidence.
    """
    names = [value for value in values if value]
    if not below or not could_be_header(values):
        return False
    if any(len(name.split()) > 5 or name.endswith(":") for name in names):
        return False
    last_column = [row[-1] for row in below if row and row[-1]]
    if last_column and all(map(is_figure, last_column)):
        return True
    if any(re.search(r"\d", name) for name in names):
        return False
    numbered = all(row and re.search(r"\d", row[0]) for row in below)
    return len(names) > 2 or numbered
