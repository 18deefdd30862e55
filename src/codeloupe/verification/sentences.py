"""A statement with its evidence and its verdict."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from codeloupe.evidence import Excerpt

CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)(.+?)(?<!`)\1(?!`)")

_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|etc|vs|cf|approx|no|pp?|mrs?|ms|dr|st|inc|ltd|fig|sec|[a-z]"
    r"|jan|feb|apr|aug|sept?|oct|nov|dec)|^[\d.]+)\.$",
    re.IGNORECASE,
)
_BOUNDARY = re.compile(
    r"""[.!?]["'”)*]{0,5}(?:\s{0,3}\[[^\]]{1,60}\]\.?){0,12}\s++"""
    r"(?=[^\sa-z\[]|[a-z]{1,30}[_A-Z])|[。！？]"
)


class Verdict(StrEnum):
    SUPPORTED = "supported"
    UNSUPPORTED = "unsupported"
    NOT_CHECKED = "not checked"


class Form(StrEnum):
    PROSE = "prose"
    """Text in which only backticks and double asterisks are markup."""
    ITEM = "item"
    HEADING = "heading"
    QUOTATION = "quotation"
    """A source's own words, in which nothing is markup."""
    CODE = "code"


@dataclass(frozen=True, kw_only=True)
class Sentence:
    text: str
    form: Form = Form.PROSE
    continues: bool = False
    """Whether it runs on from the sentence before, in the same paragraph or item."""
    citations: tuple[Excerpt, ...] = ()
    verdict: Verdict = Verdict.NOT_CHECKED
    reason: str = ""


def taken(
    text: str, form: Form, *cited: Excerpt, reason: str = "taken from the source"
) -> Sentence:
    """A sentence that the program made from its evidence, so that it needs no check."""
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
    return form in (Form.PROSE, Form.ITEM) and text.rstrip("*").endswith(":")


def mask_code(text: str) -> str:
    """Blank out what is in backticks, keeping every offset."""
    return CODE_SPAN.sub(lambda match: f"`{'X' * (len(match[0]) - 2)}`", text)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Split a paragraph. Citations that follow a full stop stay with the sentence before."""
    spans, start, masked = [], 0, mask_code(text)
    for boundary in _BOUNDARY.finditer(masked):
        stop = boundary.start() + 1
        if not _ABBREVIATION.search(masked[max(start, stop - 12) : stop]):
            spans.append((start, boundary.end()))
            start = boundary.end()
    return [*spans, (start, len(text))] if text[start:].strip() else spans


def split_sentences(text: str) -> list[str]:
    return [text[start:end].strip() for start, end in sentence_spans(text)]


def as_name(name: str) -> str:
    """A name inside prose. One that would read as markup is set as code."""
    return code_span(name) if "**" in name or "`" in name else name


def code_span(text: str) -> str:
    """Markdown in which nothing of the text is markup, whatever backticks and lines it has."""
    text = re.sub(r"[\r\n]+", " ", text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
