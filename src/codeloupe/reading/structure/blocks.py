"""A document as its headings, paragraphs, list items and table rows."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.reading.structure.markers import Marker
from codeloupe.reading.structure.spans import Fragment, TextSpan


class Line(NamedTuple):
    fragment: Fragment
    heading: str


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    ROW = auto()
    USE_CASE = auto()


class Cell(NamedTuple):
    label: str
    words: TextSpan
    span: tuple[int, int]
    """Where it lies in its row's words, with its label."""


@dataclass(frozen=True)
class Block:
    kind: Kind
    words: TextSpan
    heading: str
    marker: Marker | None = None
    cells: tuple[Cell, ...] = ()
    section: str = ""
    """Its heading without the document's name."""
    lead_in: str = ""
    """The name of a use case, where that is the header of its table."""

    @property
    def body(self) -> TextSpan:
        """Without its bullet, number or id."""
        return self.words.cut(self.marker.length) if self.marker else self.words

    @property
    def own_id(self) -> str:
        return self.marker.own_id if self.marker else ""

    def statements(self) -> list[TextSpan]:
        """Its sentences. A table row makes sense only as a whole."""
        return [self.words] if self.kind is Kind.ROW else self.body.sentences()

    @property
    def title(self) -> str:
        return self.heading.rpartition(HEADING_SEPARATOR)[2]
