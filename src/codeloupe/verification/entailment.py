"""Checks the meaning of a claim against prose, with the local entailment model."""

import math
import re
from typing import NamedTuple

from codeloupe.encoders.entailment import Entailment
from codeloupe.text.tokens import STOP_WORDS, content_terms, terms, words
from codeloupe.text.words import word_set
from codeloupe.verification.evidence import Evidence, quote_text
from codeloupe.verification.model import Verdict

_CONFIRMS = 0.7
_REJECTS = 0.9
# The model's time grows with the premise, and unrelated sentences mislead it.
_MOST_SENTENCES = 4
_MOST_WORDS = 100
_LEAST_GAIN = 0.08
_COVERED_WEIGHT = 0.2
_LEAST_COVERED_TO_REJECT = 0.5  # the model also calls a text on another subject a contradiction
_FOREIGN = word_set("foreign_stop_words")
_BULLET = re.compile(r"[-*+•●▪◦o] |\(?(?:\d{1,2}|[a-z])[.)] ")


class Ruling(NamedTuple):
    verdict: Verdict
    reason: str


class Premise(NamedTuple):
    text: str
    best: str
    """The sentence that has most of the claim."""
    coverage: float
    """The share of the claim's words that it has."""


def entailment_ruling(claim: str, evidence: Evidence, model: Entailment) -> Ruling | None:
    """None unless both are English prose. The model is no judge of code or other languages."""
    premise = choose_premise(claim, [s for part in evidence.parts for s in part.written])
    if not premise or not (_may_be_english(claim) and _may_be_english(premise.text)):
        return None
    found = model.classify(premise.text, claim.replace("**", ""))
    if found.entailment >= _CONFIRMS:
        return Ruling(Verdict.SUPPORTED, f"it follows from {quote_text(premise.best)}")
    is_whole = premise.coverage >= _LEAST_COVERED_TO_REJECT and not evidence.is_code
    if found.contradiction >= _REJECTS and is_whole:
        return Ruling(Verdict.UNSUPPORTED, f"it conflicts with {quote_text(premise.best)}")
    return Ruling(Verdict.UNCONFIRMED, "the cited text neither clearly says nor denies it")


def choose_premise(claim: str, sentences: list[str]) -> Premise | None:
    """The few sentences that together have most of the claim's rarer words, in their own order."""
    having, wanted = [set(terms(sentence)) for sentence in sentences], set(content_terms(claim))
    counts = {term: sum(term in own for own in having) for term in wanted}
    weights = {term: math.log(1 + len(having) / count) for term, count in counts.items() if count}
    if not weights:
        return None
    lengths, total = [len(sentence.split()) for sentence in sentences], sum(weights.values())

    def gain(at: int) -> float:
        shared = math.fsum(weights[term] for term in having[at] & weights.keys())
        return shared / total / (1 + lengths[at] / (2 * _MOST_WORDS))

    chosen: list[int] = []
    while len(chosen) < min(_MOST_SENTENCES, len(sentences)):
        best = max((at for at in range(len(sentences)) if at not in chosen), key=gain)
        is_too_long = sum(lengths[at] for at in (*chosen, best)) > _MOST_WORDS
        if chosen and (gain(best) < _LEAST_GAIN or is_too_long):
            break
        chosen.append(best)
        for term in having[best] & weights.keys():
            weights[term] *= _COVERED_WEIGHT
    shown = sorted({*chosen, *(at for one in chosen for at in _lead_in(sentences, one))})
    text = " ".join(re.sub(r"(?<![.:;!?])$", ".", sentences[at]) for at in shown)
    covered = wanted & set().union(*(having[at] for at in shown))
    return Premise(text, sentences[chosen[0]], len(covered) / len(wanted))


def _may_be_english(text: str) -> bool:
    said = [word.lower() for word in words(text)]
    foreign = sum(word in _FOREIGN or not word.isascii() for word in said)
    return foreign <= sum(word in STOP_WORDS for word in said)


def _lead_in(sentences: list[str], item: int) -> list[int]:
    """An item under "The supplier must not:" means the opposite without it."""
    at = item
    while at > 0 and _BULLET.match(sentences[at]):
        at -= 1
    return [at] if at != item and sentences[at].endswith(":") else []
