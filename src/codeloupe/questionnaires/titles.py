"""What a column is for, judged by the known title that is nearest to its own."""

import functools
from collections.abc import Callable, Sequence
from enum import StrEnum

import numpy as np

from codeloupe.encoders.embedder import Vectors
from codeloupe.text.tokens import terms

Embed = Callable[[Sequence[str]], Vectors | None]
"""Gives None where there is no embedding model."""

_LEAST_LIKENESS = 0.5


class Purpose(StrEnum):
    QUESTION = "question"
    NUMBER = "number"
    ANSWER = "answer"
    COMMENT = "comment"
    CHOICE = "choice"
    TICK = "tick"
    REFERENCE = "reference"
    BUYERS = "buyer's"
    UNKNOWN = "unknown"


_EXAMPLES = {
    Purpose.QUESTION: "question; requirement; requirement description; description; criteria; "
    "specification; assessment questions",
    Purpose.NUMBER: "id; ref; number; question id; requirement id; req no; item",
    Purpose.ANSWER: "answer; response; supplier response; vendor response; bidder's answer; "
    "tenderer response; offeror response; your answer; reply",
    Purpose.COMMENT: "comments; notes; explanation; details; additional information; remarks; "
    "vendor comments; supplier notes; implementation description; justification; "
    "describe how the requirement is met",
    Purpose.CHOICE: "compliance; compliant; comply; yes/no; y/n; compliant (yes/no/partial); "
    "response code; meets requirement; level of compliance; supported",
    Purpose.TICK: "yes; no; n/a; not applicable; partial; partly; fully; in part; standard; "
    "out of the box; configuration; customisation; third party; future release; not available",
    Purpose.REFERENCE: "evidence; supporting evidence; supporting documents; proposal reference; "
    "proposal page; document reference",
    Purpose.BUYERS: "score; points; weight; weighting; priority; mandatory; category; section; "
    "guidance; instructions; evaluator comments; analyst notes; reviewer notes; assessor score; "
    "for office use only; buyer use only; price; cost; hours; rate; total; quantity; date; "
    "government response; control mapping",
}
_KNOWN = [(title, p) for p, titles in _EXAMPLES.items() for title in titles.split("; ")]


class Titles:
    def __init__(self, embed: Embed) -> None:
        self._embed = embed
        self._known = embed([title for title, _ in _KNOWN])
        self.purpose = functools.cache(self._purpose)

    def _purpose(self, title: str) -> Purpose:
        """Likeness is the share of words in common, or the cosine if that is higher."""
        if not (own := set(terms(title))):
            return Purpose.UNKNOWN
        others = (set(terms(known)) for known, _ in _KNOWN)
        likeness = np.array([2 * len(own & other) / (len(own) + len(other)) for other in others])
        if self._known is not None and (vectors := self._embed([title])) is not None:
            likeness = np.maximum(likeness, self._known @ vectors[0])
        best = int(likeness.argmax())
        return _KNOWN[best][1] if likeness[best] >= _LEAST_LIKENESS else Purpose.UNKNOWN
