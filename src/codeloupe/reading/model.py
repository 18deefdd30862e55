"""What a reader returns."""

from dataclasses import dataclass, field
from typing import NamedTuple

HEADING_SEPARATOR = " > "


# Passages and definitions are tuples because tens of thousands cross between processes.
class Passage(NamedTuple):
    """The unit of search: `part.text[start:end]`, which lies on the given lines."""

    start: int
    end: int
    start_line: int
    end_line: int
    heading: str = ""
    """The heading path in prose; in code, the qualified name of the enclosing definition."""
    names: tuple[str, ...] = ()
    """The bare names of the definitions that begin here."""


class Definition(NamedTuple):
    name: str
    qualified: str
    kind: str
    start_line: int
    end_line: int
    signature: str = ""
    doc: str = ""


@dataclass(frozen=True)
class Part:
    """A whole text file, or one page, slide, sheet or cell. Its lines end in a line feed only."""

    text: str
    passages: tuple[Passage, ...]
    definitions: tuple[Definition, ...] = ()
    page: int | None = None
    page_label: str = ""


@dataclass(frozen=True)
class Reading:
    parts: tuple[Part, ...]
    problems: tuple[str, ...] = ()
    """What was not read, or not fully, for the report: "pages 3, 7-9 were not read: ..."."""


@dataclass(frozen=True)
class ReadOptions:
    max_pages: int = 5000
    max_unzipped_bytes: int = 1_000_000_000
    ocr: bool = False
    passwords: tuple[str, ...] = field(default=(), repr=False)
