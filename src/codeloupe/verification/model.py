"""The results of verification: sentences with their citations and verdicts."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from codeloupe.evidence import Excerpt
from codeloupe.ingestion.outdated import Outdated


class Verdict(StrEnum):
    SUPPORTED = "supported"
    UNSUPPORTED = "unsupported"
    NOT_CHECKED = "not checked"


class Form(StrEnum):
    """The kind of Markdown block that a sentence is shown as."""

    PROSE = "prose"
    """Text in which only backticks and double asterisks are markup."""
    ITEM = "item"
    HEADING = "heading"
    QUOTATION = "quotation"
    """A source's own words, in which nothing is markup."""
    CODE = "code"


@dataclass(frozen=True, kw_only=True)
class Sentence:
    """One sentence or code block, with its citations, its verdict and the reason for that."""

    text: str
    form: Form = Form.PROSE
    continues: bool = False
    """Whether it runs on from the sentence before, in the same paragraph or item."""
    citations: tuple[Excerpt, ...] = ()
    verdict: Verdict = Verdict.NOT_CHECKED
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class Verification:
    """The result of checking a text against the sources."""

    supported: bool
    """Something was supported, and nothing was unsupported."""
    sentences: tuple[Sentence, ...]
    confidence: float
    notices: tuple[str, ...] = ()
    outdated: tuple[Outdated, ...] = ()
    """The cited files that changed on disk after they were indexed."""


def taken(
    text: str, form: Form, *cited: Excerpt, reason: str = "taken from the source"
) -> Sentence:
    """A sentence that the program built from its evidence, and that is supported unchecked."""
    return Sentence(text=text, form=form, citations=cited, verdict=Verdict.SUPPORTED, reason=reason)


def confidence(sentences: Iterable[Sentence]) -> float:
    """The share of statements that are supported. One that was not checked weighs half."""
    verdicts = [
        sentence.verdict
        for sentence in sentences
        if sentence.verdict is Verdict.UNSUPPORTED
        or not (sentence.form is Form.HEADING or leads_in(sentence.text, sentence.form))
    ]
    weight = len(verdicts) - verdicts.count(Verdict.NOT_CHECKED) / 2
    return round(verdicts.count(Verdict.SUPPORTED) / weight, 2) if verdicts else 0.0


def leads_in(text: str, form: Form) -> bool:
    """Whether the text introduces a list or a code block, by ending in a colon."""
    return form in (Form.PROSE, Form.ITEM) and text.rstrip("*").endswith(":")
