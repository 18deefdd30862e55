"""The snippets that may answer a question, and what the question wants of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from functools import cached_property

from codeloupe.evidence import Excerpt, Symbol
from codeloupe.search.hits import Hit
from codeloupe.text.tokens import spelled_out


class Wants(StrEnum):
    """The kind of answer that a question asks for."""

    VALUE = "value"
    DATE = "date"
    AMOUNT = "amount"
    NUMBER = "number"
    COUNT = "count"
    LIST = "list"
    YES_OR_NO = "yesno"
    FLOW = "flow"
    PLACE = "place"
    COMMAND = "command"
    EXPLANATION = "explanation"
    SUMMARY = "summary"
    HISTORY = "history"
    COMPARISON = "comparison"
    CALLERS = "callers"
    CALLEES = "callees"
    PATH = "path"
    IMPACT = "impact"
    SOURCES = "sources"
    ANALYSIS = "analysis"
    PROPOSAL = "proposal"


SHORT_ANSWERS = (Wants.VALUE, Wants.DATE, Wants.AMOUNT, Wants.NUMBER, Wants.PLACE)


class Shape(Enum):
    SENTENCES = auto()
    ROW = auto()
    LIST = auto()
    """A list, a table or the parts of a section, with what introduces it."""
    EXAMPLE = auto()
    """A block of code in prose, with what introduces it."""
    COMMAND = auto()
    """One from the inventory, and then what it runs."""
    CODE = auto()


@dataclass(frozen=True)
class Piece:
    """A sentence, an item, a row or some lines of code."""

    text: str
    places: tuple[Excerpt, ...]
    """One for each page that it lies on."""
    is_code: bool = False
    continues: bool = False
    """Whether it is in the same paragraph as the piece before."""


@dataclass(frozen=True)
class Snippet:
    shape: Shape
    pieces: tuple[Piece, ...]
    title: str
    """The heading or the definition that it stands under, which the models read too."""
    symbol: Symbol | None = None

    @cached_property
    def text(self) -> str:
        return " ".join(" ".join(piece.text for piece in self.pieces).split())

    @property
    def places(self) -> list[Excerpt]:
        return [place for piece in self.pieces for place in piece.places]

    @property
    def place(self) -> Excerpt:
        return self.pieces[-1].places[0]

    @cached_property
    def as_read(self) -> str:
        """With its title. The models know English, so code is given as its words."""
        text = f"{self.title}. {self.text}"
        if self.shape is not Shape.CODE:
            return text
        return spelled_out(text)


@dataclass(frozen=True)
class Sought:
    """A question, and what is known about its answer before any snippet is read."""

    text: str
    wants: Mapping[Wants, float] = field(default_factory=dict)
    """The probability of each kind of answer."""
    usual_wording: str = ""
    """The question in the words that documents use, if it is on a usual topic."""
    known: tuple[Snippet, ...] = ()
    """Those that computed facts point to, such as a key fact's sentence or a script."""
    is_barred: Callable[[Excerpt], bool] = lambda place: False

    def chance(self, *kinds: Wants) -> float:
        return sum(self.wants.get(kind, 0) for kind in kinds)


@dataclass(frozen=True)
class Ranked:
    snippet: Snippet
    hit: Hit | None
    """None if only a computed fact led to it."""
    features: Mapping[str, float]
    score: float
    marked: str = ""
    """The words in it that answer."""
