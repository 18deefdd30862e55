"""What asking returns."""

from dataclasses import dataclass, field
from enum import StrEnum

from codeloupe.evidence import Excerpt
from codeloupe.llm.chat import Usage
from codeloupe.verification.sentences import Form, Sentence, Verdict


class Status(StrEnum):
    ANSWERED = "answered"
    DECLINED = "declined"


class Intent(StrEnum):
    SEARCH = "search"
    COMPARE = "compare"
    PREVIOUS_SOURCES = "previous_sources"
    AMBIGUOUS = "ambiguous"
    CALLERS = "callers"
    CALLEES = "callees"
    PATH = "path"
    IMPACT = "impact"
    OVERVIEW = "overview"
    RFP_ANALYSIS = "rfp_analysis"
    PROPOSAL = "proposal"


@dataclass(frozen=True)
class Step:
    node: str
    detail: str


@dataclass(frozen=True)
class Choice:
    """One meaning of an ambiguous name, and the question that asks about it."""

    label: str
    question: str


@dataclass(frozen=True)
class Budget:
    """How the prompt was fitted. Tokens are our own, conservative count."""

    limit: int
    used: int
    dropped: tuple[str, ...] = ()


@dataclass(frozen=True)
class Computed:
    """An answer that is worked out, not searched for: from calls, the map or an RFP's analysis."""

    lead: str
    sentences: tuple[Sentence, ...]
    diagram: str = ""
    notices: tuple[str, ...] = ()
    is_empty: bool = False
    model: str = ""


Cell = tuple[Sentence, ...]


@dataclass(frozen=True)
class Row:
    aspect: str
    cells: tuple[Cell, ...]
    """One for each side. It is empty where nothing was found."""


@dataclass(frozen=True)
class Table:
    sides: tuple[str, ...]
    rows: tuple[Row, ...]

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return tuple(sentence for row in self.rows for cell in row.cells for sentence in cell)


@dataclass(frozen=True, kw_only=True)
class Answer:
    question: str
    resolved: str
    """The question with references to the conversation filled in."""
    subject: str = ""
    """What "it" means in the next question."""
    status: Status
    intent: Intent
    text: str
    """Markdown, holding verified statements only."""
    lead: str = ""
    """The program's own first line: why it declined, or that these are quotations."""
    model: str = ""
    """The model that wrote the statements. Empty when they are quotations."""
    cached_from: str = ""
    """The earlier question whose answer this is. Empty when it was written anew."""
    citations: tuple[Excerpt, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    """The statements of the answer, and those that were removed from it."""
    nearest: tuple[Excerpt, ...] = ()
    """For a declined question, the closest passages that were found."""
    choices: tuple[Choice, ...] = ()
    table: Table | None = None
    """A comparison. It is quoted, never written by a model, and its cells are in `sentences`."""
    diagram: str = ""
    """Mermaid text, for an answer from the call graph."""
    confidence: float = 0
    notices: tuple[str, ...] = ()
    trace: tuple[Step, ...] = ()
    budget: Budget | None = None
    usage: Usage = field(default_factory=Usage)

    @property
    def prose(self) -> tuple[Sentence, ...]:
        """What is shown outside the table."""
        return shown(self.sentences[len(self.table.sentences) if self.table else 0 :])

    @property
    def removed(self) -> tuple[Sentence, ...]:
        return unsupported(self.sentences)


def shown(sentences: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
    return tuple(s for s in sentences if s.verdict is Verdict.SUPPORTED)


def unsupported(sentences: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
    return tuple(s for s in sentences if s.verdict is Verdict.UNSUPPORTED)


def statements(sentences: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
    return tuple(s for s in shown(sentences) if s.form is not Form.HEADING)


class EventKind(StrEnum):
    STATE = "state"
    TOKEN = "token"
    DONE = "done"


@dataclass(frozen=True)
class Event:
    """`state` names the step that starts, `token` is a piece of text, `done` has the answer."""

    kind: EventKind
    text: str = ""
    answer: Answer | None = None
