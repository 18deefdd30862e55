"""A questionnaire, its questions and their answers."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.evidence import Excerpt
from codeloupe.text.wording import counted, some_of
from codeloupe.verification.model import Sentence

_IDS_NAMED = 5


class Role(StrEnum):
    """What an answer column takes."""

    TEXT = "text"
    CHOICE = "choice"
    """Yes, Comply or another short verdict, which only a person gives."""
    TICK = "tick"
    """One of several columns, such as Yes, No and N/A, of which one gets a mark."""
    REFERENCE = "reference"
    """Where the evidence is."""


@dataclass(frozen=True)
class Columns:
    """How a table is laid out. Columns are letters, in Word too, and rows count from 1."""

    header_row: int
    """The last row of the header, or 0."""
    question: str
    answers: Mapping[str, Role]
    """With none, the table is left out. The question's own column means the cell below it."""


@dataclass(frozen=True)
class Table:
    """A sheet, or a table in a Word file."""

    name: str
    columns: Columns
    titles: Mapping[str, str]
    """Each column's title, by its letter."""
    questions: int
    left_out: tuple[str, ...]
    """Rows with text that are not taken as questions, by the reason."""


@dataclass(frozen=True, kw_only=True)
class Field:
    """One thing to fill in for a question."""

    column: str
    title: str
    role: Role
    options: tuple[str, ...] = ()
    existing: str = ""
    """What the file has there already."""
    longest: int = 0
    """The most characters that the cell takes, if that is limited."""


@dataclass(frozen=True, kw_only=True)
class Question:
    id: str
    """The table and the row, as `Security!7`."""
    table: str
    row: int
    number: str
    """The buyer's own number for it."""
    section: str
    text: str
    fields: tuple[Field, ...]

    @property
    def label(self) -> str:
        return self.number or self.id

    def first(self, *roles: Role) -> Field | None:
        return next((field for field in self.fields if field.role in roles), None)

    def takes(self, cells: Mapping[str, str]) -> bool:
        """Whether each value has a field, and is one of its options if it has any."""
        allowed = {f.column: f.options and (*f.options, f.existing) for f in self.fields}
        return all(c in allowed and value in (allowed[c] or [value]) for c, value in cells.items())

    @property
    def is_filled(self) -> bool:
        return bool((self.first(Role.TEXT) or self.fields[0]).existing)


class Basis(StrEnum):
    """What a draft rests on. None of them says that a requirement is met."""

    EVIDENCE = "related evidence"
    WEAK = "closest passages only"
    NOTHING = "nothing found"


@dataclass(frozen=True, kw_only=True)
class Draft:
    basis: Basis
    text: str = ""
    sentences: tuple[Sentence, ...] = ()
    """Each with its citations and verdict. With a weak basis they are not in the text."""
    model: str = ""
    notices: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        if not self.text:
            return f"No draft: {self.basis}."
        words = f"written by {self.model}" if self.model else "in the sources' own words"
        return f"A draft from {self.basis}, {words}. Whether you comply is yours to say."

    @property
    def citations(self) -> tuple[Excerpt, ...]:
        """Those of its text."""
        used = self.sentences if self.text else ()
        return tuple(dict.fromkeys(place for one in used for place in one.citations))


@dataclass(frozen=True)
class Change:
    """Evidence that no longer reads as it did. `now` is the likest text in the same file."""

    was: Excerpt
    now: Excerpt | None


@dataclass(frozen=True, kw_only=True)
class Approved:
    """What a person approved, in this questionnaire or in an earlier one."""

    questionnaire: str
    question: str
    text: str
    choice: str
    cells: Mapping[str, str]
    """Every value by its column, `text` and `choice` included."""
    approved_at: str
    evidence: tuple[Excerpt, ...]
    changes: tuple[Change, ...] = ()
    look_again: tuple[str, ...] = ()
    """Why it needs another look."""


class Status(StrEnum):
    OPEN = "open"
    FILLED = "already in the file"
    NO_EVIDENCE = "no evidence"
    DRAFTED = "drafted"
    OFFERED = "answered before"
    LOOK_AGAIN = "look again"
    APPROVED = "approved"


@dataclass(frozen=True)
class Item:
    question: Question
    draft: Draft | None = None
    approved: Approved | None = None
    offered: Approved | None = None
    """The answer to the same question in another questionnaire."""

    @property
    def status(self) -> Status:
        if self.approved:
            return Status.LOOK_AGAIN if self.approved.look_again else Status.APPROVED
        if self.question.is_filled:
            return Status.FILLED
        if self.offered:
            return Status.LOOK_AGAIN if self.offered.look_again else Status.OFFERED
        if self.draft:
            return Status.DRAFTED if self.draft.text else Status.NO_EVIDENCE
        return Status.OPEN

    @property
    def proposed(self) -> dict[str, str]:
        """What each field starts with. A choice starts empty until a person has made it here."""
        fields = self.question.fields
        if self.approved:
            return {f.column: self.approved.cells.get(f.column, "") for f in fields}
        values = {field.column: "" for field in fields}
        if self.question.is_filled:
            return values
        text = self.offered.text if self.offered else self.draft.text if self.draft else ""
        cited = "\n".join(dict.fromkeys(place.label for place in self.evidence))
        for role, value in ((Role.TEXT, text), (Role.REFERENCE, cited)):
            if (field := self.question.first(role)) and not field.existing:
                values[field.column] = value
        return values

    @property
    def text(self) -> str:
        """The written answer as it stands, approved or not."""
        field = self.question.first(Role.TEXT)
        return (self.proposed[field.column] or field.existing) if field else ""

    @property
    def evidence(self) -> tuple[Excerpt, ...]:
        if answer := self.approved or self.offered:
            return answer.evidence
        return self.draft.citations if self.draft else ()


@dataclass(frozen=True, kw_only=True)
class Questionnaire:
    name: str
    """That of its file, with a number if another file had it."""
    library: tuple[str, ...]
    """The sources that it was last drafted from."""
    tables: tuple[Table, ...]
    items: tuple[Item, ...]

    def table(self, name: str) -> Table:
        tables = {table.name: table for table in self.tables}
        if name not in tables:
            raise NotFoundError(f"{self.name} has no table {name!r}. It has: {', '.join(tables)}.")
        return tables[name]

    def item(self, question: str) -> Item:
        """By its id, or by the buyer's number where only one question has it."""
        found = [item for item in self.items if item.question.id == question]
        found = found or [item for item in self.items if item.question.label == question]
        if len(found) > 1:
            ids = some_of([item.question.id for item in found], _IDS_NAMED)
            raise CodeloupeError(
                f"Several questions have the number {question}. Give one of {ids}."
            )
        if not found:
            raise NotFoundError(f"{self.name} has no question {question!r}.")
        return found[0]

    def next_to_review(self, after: str) -> str:
        """The id of the next question that is not approved, or an empty string at the end."""
        later = self.items[self.items.index(self.item(after)) + 1 :]
        return next((i.question.id for i in later if i.status is not Status.APPROVED), "")

    @property
    def counts(self) -> dict[Status, int]:
        counts = Counter(item.status for item in self.items)
        return {status: counts[status] for status in Status if counts[status]}

    @property
    def warnings(self) -> tuple[str, ...]:
        """What to know before the file is sent."""
        unapproved = [item for item in self.items if item.status is not Status.APPROVED]
        groups = {
            "Not written until looked at again": [i for i in unapproved if i.approved],
            "Kept as the file had them, with no approval": [
                i for i in unapproved if any(field.existing for field in i.question.fields)
            ],
        }
        named = [
            f"{what}: {some_of([item.question.label for item in items], _IDS_NAMED)}."
            for what, items in groups.items()
            if items
        ]
        total = counted(len(self.items), "question")
        return (f"Not approved: {len(unapproved):,} of {total}.", *named) if unapproved else ()


@dataclass(frozen=True)
class Drafting:
    """The progress or the outcome of drafting."""

    done: int
    total: int
    is_running: bool = True
    resumes_at: float = 0
    error: str = ""
