"""Sentences that depend on another: one that refers back to it, a lead-in and its list."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from codeloupe.text.markdown import CODE_SPAN
from codeloupe.verification.model import LISTED, CheckedBy, Form, Sentence, Verdict, leads_in

_PRONOUN = re.compile(r"\W*(?:(?:then|also|next|finally),? )?(?:(its?)|they|their)\b", re.I)
_REFERS_BACK = re.compile(
    r"^\W*(?:this|that|such|both|neither|otherwise|instead(?! of)|however|therefore|so|doing so"
    r"|if (?:so|not),|(?:if|when|once|after|before|for|in|by|with) (?:this|that|it|they))\b"
    r"|\b(?:these|those(?! (?:that|who|which)\b)|the (?:former|latter))\b",
    re.IGNORECASE,
)


def refers_back(sentence: Sentence) -> bool:
    """Whether it has a word such as "it" or "those", which the sentence before explains."""
    words = CODE_SPAN.sub("code", sentence.text)
    is_prose = sentence.form in (Form.PROSE, *LISTED) and not sentence.cells
    return is_prose and bool(_PRONOUN.match(words) or _REFERS_BACK.search(words))


def introduces(sentence: Sentence) -> bool:
    return sentence.form is Form.HEADING or leads_in(sentence.text, sentence.form)


def introduced(sentences: Sequence[Sentence], at: int) -> range:
    """The positions of what a heading or a lead-in introduces. Empty for any other sentence."""
    lead, later = sentences[at], sentences[at + 1 :]
    if not introduces(lead):
        return range(0)
    if lead.form is Form.HEADING:
        under = takewhile(lambda s: s.form is not Form.HEADING, later)
    elif lead.form in LISTED:
        under = takewhile(lambda s: s.form in (Form.ITEM, Form.CODE) and not introduces(s), later)
    else:
        under = takewhile(lambda s: s.form in (*LISTED, Form.CODE), later)
    return range(at + 1, at + 1 + max(len(list(under)), min(len(later), 1)))


def without_dependents(sentences: Sequence[Sentence]) -> tuple[Sentence, ...]:
    """Also remove what would mislead once the failed sentences are gone."""
    found = list(sentences)
    for at, sentence in enumerate(found):
        if at and found[at - 1].is_removed and _loses_its_subject(found, at):
            found[at] = _removed(sentence, "it refers to a sentence that was removed")
        if found[at].is_removed and sentence.form is not Form.HEADING:
            for item in introduced(found, at):
                if _is_fragment(found[item]):
                    found[item] = _removed(found[item], "it completes a lead-in that was removed")
    for at in reversed(range(len(found))):
        if introduces(found[at]) and not any(found[n].is_kept for n in introduced(found, at)):
            found[at] = _removed(found[at], "nothing is left of what it introduces")
    return tuple(found)


def _loses_its_subject(sentences: Sequence[Sentence], at: int) -> bool:
    sentence = sentences[at]
    gone = list(takewhile(lambda s: s.is_removed, reversed(sentences[:at])))
    if len(gone) == at or not (pronoun := _pronoun(sentence)):
        return refers_back(sentence)
    if all(_pronoun(each) == pronoun for each in gone):  # "It does A. It does B." has one subject
        return False
    # Citing the same lines as the sentence that stays, and not the removed ones', it goes with it.
    return not _share_evidence(sentence, sentences[at - len(gone) - 1]) or any(
        _share_evidence(sentence, each) for each in gone
    )


def _pronoun(sentence: Sentence) -> str:
    opening = _PRONOUN.match(CODE_SPAN.sub("code", sentence.text))
    return "" if opening is None else "it" if opening[1] else "they"


def _share_evidence(first: Sentence, second: Sentence) -> bool:
    return any(one.overlaps(other) for one in first.citations for other in second.citations)


def _is_fragment(item: Sentence) -> bool:
    is_item = item.form in LISTED and not item.cells
    return is_item and (item.text[:1].islower() or not item.text.endswith("."))


def _removed(sentence: Sentence, reason: str) -> Sentence:
    if not sentence.is_kept:
        return sentence
    return replace(
        sentence,
        verdict=Verdict.NOT_CHECKED,
        checked_by=CheckedBy.NOTHING,
        reason=reason,
        lacks_context=True,
    )
