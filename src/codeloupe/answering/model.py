"""What asking returns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import groupby

from codeloupe.codemap.model import MARK
from codeloupe.evidence import Excerpt, Unit
from codeloupe.jobs import Job
from codeloupe.llm.chat import Usage
from codeloupe.text.wording import counted
from codeloupe.verification.model import CheckedBy, Form, Sentence, Verdict
from codeloupe.verification.presentation import is_unconfirmed

NOTHING_FOUND = "nothing found"
"""Shown in an empty cell of a comparison."""
_WORDS_ONLY = "an earlier version compared its words with the source, and not its meaning"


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
    INVENTORY = "inventory"
    FLOW = "flow"
    HISTORY = "history"
    CONTENTS = "contents"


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
    corner: str = ""
    """The heading of the rows' names."""

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return tuple(sentence for row in self.rows for cell in row.cells for sentence in cell)


@dataclass(frozen=True)
class Computed:
    """An answer that is worked out, not searched for: from calls, the inventory and the like."""

    lead: str
    sentences: tuple[Sentence, ...]
    diagram: str = ""
    notices: tuple[str, ...] = ()
    is_empty: bool = False
    model: str = ""
    detail: str = "Showed the result."
    """What the trace says of its last step."""
    table: Table | None = None
    closing: str = ""
    chance: float = 1
    """That it is what was asked for."""
    informs_model: bool = False
    """Whether a language model, if there is one, is given it to write the answer from."""


@dataclass(frozen=True, kw_only=True)
class Answer:
    question: str
    resolved: str
    """The question with typing errors mended and references to the conversation filled in."""
    subject: str = ""
    """What "it" means in the next question."""
    status: Status
    intent: Intent
    text: str
    """Markdown, without the statements that were removed."""
    lead: str = ""
    """The program's own first line: a computed answer, why it declined, or a doubt."""
    closing: str = ""
    """The program's own last line, such as whether a list is whole."""
    model: str = ""
    """The model that wrote the statements. Empty when they are quotations."""
    model_failure: str = ""
    """Why the model that was asked gave no answer, so that Codeloupe went on without it."""
    draft_rejected: bool = False
    """Whether a model wrote an answer of which too little passed the check to be shown."""
    cached_from: str = ""
    """The earlier question whose answer this is. Empty when it was written anew."""
    citations: tuple[Excerpt, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    """The statements of the answer, and those that were removed from it."""
    nearest: tuple[Excerpt, ...] = ()
    """For a declined question, the closest passages that were found."""
    choices: tuple[Choice, ...] = ()
    table: Table | None = None
    """A comparison or a list. No model wrote it, and its cells are in `sentences`."""
    diagram: str = ""
    """Mermaid text, for an answer from the call graph."""
    confidence: float = 0
    """The chance that it answers the question rightly."""
    notices: tuple[str, ...] = ()
    trace: tuple[Step, ...] = ()
    budget: Budget | None = None
    usage: Usage = field(default_factory=Usage)

    @property
    def prose(self) -> tuple[Sentence, ...]:
        """What is shown outside the table."""
        return shown(self.sentences[len(self.table.sentences) if self.table else 0 :])

    @property
    def is_quoted(self) -> bool:
        """Whether it consists of passages that a search found, with no model's words."""
        was_searched = self.intent in (Intent.SEARCH, Intent.COMPARE)
        return was_searched and self.status is Status.ANSWERED and not self.model

    @property
    def is_rewritten(self) -> bool:
        """Whether it answers the question in other words than were typed."""
        return self.resolved != self.question and self.intent is not Intent.PREVIOUS_SOURCES

    @property
    def certainty(self) -> str:
        tenths = min(round(10 * self.confidence), 9)
        return f"Answers like this one are right about {tenths} times in 10."

    @property
    def unconfirmed(self) -> tuple[Sentence, ...]:
        return tuple(filter(is_unconfirmed, self.as_shown().sentences))

    @property
    def byline(self) -> str:
        """Which model wrote it, and how much of that was confirmed."""
        cited = statements(self.prose)
        doubted = len(self.unconfirmed)
        total = counted(max(len(cited), doubted), "statement")
        checked = f"{doubted:,} of {total} unconfirmed" if doubted else f"{total} confirmed"
        return f"Written by {self.model}. {checked}."

    def as_shown(self) -> "Answer":
        """Earlier versions stored a model's sentence as supported when only its words matched."""
        quoted = len(self.table.sentences) if self.table else 0
        rest = (
            replace(s, verdict=Verdict.UNCONFIRMED, reason=_WORDS_ONLY)
            if (self.model or s.text.endswith(MARK))
            and (s.verdict, s.checked_by) == (Verdict.SUPPORTED, CheckedBy.NOTHING)
            and s.form in (Form.PROSE, Form.ITEM)
            and s.citations
            else s
            for s in self.sentences[quoted:]
        )
        return replace(self, sentences=(*self.sentences[:quoted], *rest))

    @property
    def removed(self) -> tuple[Sentence, ...]:
        return removed(self.sentences)


def shown(sentences: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
    return tuple(s for s in sentences if s.is_kept)


def with_steps(sentences: Iterable[Sentence]) -> Iterator[tuple[int, Sentence]]:
    """Each sentence with the number of the step that it opens, or 0."""
    steps = 0
    for sentence in sentences:
        opens = sentence.form is Form.STEP and not sentence.continues
        steps = steps + opens if sentence.form in (Form.STEP, Form.ITEM, Form.CODE) else 0
        yield steps * opens, sentence


def in_tables(sentences: Iterable[Sentence]) -> Iterator[tuple[tuple[str, ...], list[Sentence]]]:
    """Runs of sentences, each with its headings if it is the rows of a model's table."""
    for headings, run in groupby(sentences, lambda s: tuple(heading for heading, _ in s.cells)):
        yield headings, list(run)


def failed(sentences: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
    return tuple(s for s in sentences if s.is_failed)


def removed(sentences: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
    """The failed sentences, and those that cannot stand without them."""
    return tuple(s for s in sentences if s.is_removed)


def kept_share(sentences: tuple[Sentence, ...]) -> float:
    """The share of statements that did not fail. An unconfirmed one did not."""
    kept = len(statements(sentences))
    return kept / (kept + len(failed(sentences))) if kept else 0


def statements(sentences: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
    return tuple(s for s in shown(sentences) if s.form is not Form.HEADING)


@dataclass(frozen=True)
class CitedFile:
    source: str
    path: str
    places: tuple[Excerpt, ...]


def by_file(citations: Iterable[Excerpt]) -> list[CitedFile]:
    """Group citations by file, best file first, merging ranges that touch or share a page."""
    grouped: dict[tuple[str, str], list[Excerpt]] = {}
    for place in citations:
        grouped.setdefault((place.source, place.path), []).append(place)
    return [CitedFile(*file, _merged(places)) for file, places in grouped.items()]


def _merged(places: list[Excerpt]) -> tuple[Excerpt, ...]:
    merged: list[Excerpt] = []
    for place in sorted(places, key=lambda p: (p.page or 0, p.start_line, -p.end_line)):
        last = merged[-1] if merged and merged[-1].page == place.page else None
        end = max(last.end_line, place.end_line) if last else 0
        if last and place.unit in (Unit.PAGE, Unit.SLIDE):
            text = last.text if place.text in last.text else f"{last.text}\n{place.text}"
            merged[-1] = replace(last, end_line=end, text=text)
        elif last and place.start_line <= last.end_line + 1:
            added = place.text.split("\n")[last.end_line + 1 - place.start_line :]
            merged[-1] = replace(last, end_line=end, text="\n".join([last.text, *added]))
        else:
            merged.append(place)
    return tuple(merged)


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
    doing: str = ""
    """For `state`: the step in words, such as "Searching"."""
    stored: bool = False
    """For `done`: whether the answer was added to a conversation."""


@dataclass(frozen=True)
class AnswerProgress:
    conversation: str
    question: str
    steps: tuple[str, ...] = ()
    """The steps that have begun, in words."""


AnswerJob = Job[AnswerProgress, Event]
"""A question that is answered in the background. Its result is the `done` event."""


@dataclass(frozen=True)
class Conversation:
    id: str
    title: str
    """Its first question."""
