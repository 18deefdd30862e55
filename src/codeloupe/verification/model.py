"""The results of verification: sentences with their citations and verdicts."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from codeloupe.evidence import Excerpt
from codeloupe.ingestion.outdated import Outdated


class Verdict(StrEnum):
    SUPPORTED = "supported"
    """The meaning was confirmed."""
    UNCONFIRMED = "unconfirmed"
    """It has a passage and no check failed, but nothing confirmed the meaning."""
    UNSUPPORTED = "unsupported"
    """The evidence contradicts it, or its place, a name or a value is wrong."""
    NOT_CHECKED = "not checked"
    """It states nothing, or no passage was found for it."""


class CheckedBy(StrEnum):
    """What confirmed or rejected a sentence."""

    NOTHING = ""
    SOURCE = "source"
    """It is the source's own words or code."""
    COMPUTED = "computed"
    """It is a fact from the syntax tree or the call graph."""
    EXACT = "exact"
    """An exact check of its place, names, values or calls rejected it."""
    ENTAILMENT = "entailment"
    JUDGE = "judge"


class Form(StrEnum):
    """The kind of Markdown block that a sentence is shown as."""

    PROSE = "prose"
    """Text in which only backticks and double asterisks are markup."""
    ITEM = "item"
    STEP = "step"
    """An item of a numbered list."""
    HEADING = "heading"
    QUOTATION = "quotation"
    """A source's own words, in which nothing is markup."""
    CODE = "code"


LISTED = (Form.ITEM, Form.STEP)


@dataclass(frozen=True, kw_only=True)
class Sentence:
    """One sentence or code block, with its citations, its verdict and the reason for that."""

    text: str
    form: Form = Form.PROSE
    continues: bool = False
    """Whether it runs on from the sentence before, in the same paragraph or item."""
    marked: str = ""
    """In a quotation, the words that answer the question."""
    cells: tuple[tuple[str, str], ...] = ()
    """For a row of a model's table, each column's heading and cell. `text` joins the cells."""
    citations: tuple[Excerpt, ...] = ()
    verdict: Verdict = Verdict.NOT_CHECKED
    reason: str = ""
    checked_by: CheckedBy = CheckedBy.NOTHING
    lacks_evidence: bool = False
    """Whether it is not checked because no passage was found, although it states something."""
    lacks_context: bool = False
    """Whether it was removed only because a sentence that it depends on was."""

    @property
    def is_kept(self) -> bool:
        """Whether a model's text is shown with it."""
        return self.verdict in (Verdict.SUPPORTED, Verdict.UNCONFIRMED)

    @property
    def is_failed(self) -> bool:
        """Whether a model's text must have it repaired or removed."""
        return self.verdict is Verdict.UNSUPPORTED or self.lacks_evidence

    @property
    def is_removed(self) -> bool:
        return self.is_failed or self.lacks_context


@dataclass(frozen=True, kw_only=True)
class Verification:
    """The result of checking a text against the sources."""

    supported: bool
    """Something is supported, and nothing is unconfirmed or unsupported."""
    sentences: tuple[Sentence, ...]
    confidence: float
    notices: tuple[str, ...] = ()
    outdated: tuple[Outdated, ...] = ()
    """The cited files that changed on disk after they were indexed."""


def taken(
    text: str,
    form: Form,
    *cited: Excerpt,
    reason: str = "taken from the source",
    by: CheckedBy = CheckedBy.SOURCE,
) -> Sentence:
    """A sentence that the program built from its evidence, and that is supported unchecked."""
    return Sentence(
        text=text,
        form=form,
        citations=cited,
        verdict=Verdict.SUPPORTED,
        reason=reason,
        checked_by=by,
    )


def computed(
    text: str, form: Form, *cited: Excerpt, reason: str = "from the call graph"
) -> Sentence:
    """A fact that the program worked out, and that is supported unchecked."""
    return taken(text, form, *cited, reason=reason, by=CheckedBy.COMPUTED)


def confidence(sentences: Iterable[Sentence]) -> float:
    """The share of statements that are supported. An unconfirmed one is half supported.

    One that was not checked is half a statement.
    """
    verdicts = [
        sentence.verdict
        for sentence in sentences
        if sentence.verdict is Verdict.UNSUPPORTED
        or not (sentence.form is Form.HEADING or leads_in(sentence.text, sentence.form))
    ]
    weight = len(verdicts) - verdicts.count(Verdict.NOT_CHECKED) / 2
    credit = verdicts.count(Verdict.SUPPORTED) + verdicts.count(Verdict.UNCONFIRMED) / 2
    return round(credit / weight, 2) if verdicts else 0.0


def leads_in(text: str, form: Form) -> bool:
    """Whether the text introduces a list or a code block, by ending in a colon."""
    return form in (Form.PROSE, *LISTED) and text.rstrip("*").endswith(":")
