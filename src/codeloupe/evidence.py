"""The one kind of evidence: a place in a source, and the values built on it."""

from dataclasses import dataclass, fields
from enum import StrEnum


class Unit(StrEnum):
    """How a person points into a file."""

    LINES = "lines"
    PAGE = "page"
    SLIDE = "slide"
    SHEET = "sheet"
    CELL = "cell"
    HEADING = "heading"


@dataclass(frozen=True, kw_only=True)
class Place:
    """A line range in a file. With a `page`, the lines count within that page.

    `page` also numbers slides, sheets and notebook cells; `unit` says which. `page_label` is the
    printed page number where it differs, or a sheet's name.
    """

    source: str
    path: str
    start_line: int
    end_line: int
    page: int | None = None
    unit: Unit = Unit.LINES
    page_label: str = ""
    heading: str = ""

    @property
    def position(self) -> str:
        """Where this is in its file, as a person would say it."""
        match self.unit:
            case Unit.PAGE:
                printed = f" (printed {self.page_label})" if self.page_label else ""
                return f"p. {self.page}{printed}"
            case Unit.SLIDE:
                return f"slide {self.page}"
            case Unit.SHEET:
                sheet = f"sheet {self.page_label}, " if self.page_label else ""
                return sheet + self._range("row")
            case Unit.CELL:
                return f"cell {self.page}, {self._range('line')}"
            case Unit.HEADING:
                return self.heading or self._range("paragraph")
            case Unit.LINES:
                return self._range("line")

    @property
    def label(self) -> str:
        """The citation: `a.py:1-2` or `a.pdf, p. 3`."""
        if self.unit is Unit.LINES:
            return f"{self.path}:{self._numbers}"
        return f"{self.path}, {self.position}"

    def overlaps(self, other: "Place") -> bool:
        same_part = (self.source, self.path, self.page) == (other.source, other.path, other.page)
        return same_part and self.start_line <= other.end_line and other.start_line <= self.end_line

    @property
    def _numbers(self) -> str:
        first, last = self.start_line, self.end_line
        return str(first) if first == last else f"{first}-{last}"

    def _range(self, noun: str) -> str:
        return f"{noun}{'' if self.start_line == self.end_line else 's'} {self._numbers}"


@dataclass(frozen=True, kw_only=True)
class Excerpt(Place):
    """A place with the text that was indexed there."""

    text: str

    def lines(self, first: int, last: int) -> "Excerpt":
        """The part of this excerpt that lies on the given lines."""
        first, last = max(first, self.start_line), min(last, self.end_line)
        kept = self.text.split("\n")[first - self.start_line : last - self.start_line + 1]
        place = {field.name: getattr(self, field.name) for field in fields(Place)}
        place.update(start_line=first, end_line=last)
        return Excerpt(**place, text="\n".join(kept))

    def contains(self, other: "Excerpt") -> bool:
        within = self.start_line <= other.start_line and other.end_line <= self.end_line
        return self.overlaps(other) and within and other.text in self.text


@dataclass(frozen=True, kw_only=True)
class Symbol(Place):
    """A definition in code. Its id is `path::Qualified.name`."""

    id: str
    name: str
    kind: str
    signature: str
    doc: str

    @property
    def qualified(self) -> str:
        return self.id.removeprefix(f"{self.path}::")
