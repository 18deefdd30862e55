"""Every check of one sentence against its evidence, in the order of the most useful reason."""

import re

from codeloupe.text.sentences import split_sentences
from codeloupe.verification.behaviour import (
    wrong_branch,
    wrong_omission,
    wrong_order,
    wrong_outcome,
)
from codeloupe.verification.claims import Claim
from codeloupe.verification.evidence import Grounds, Problem
from codeloupe.verification.operations import denied_failure, unseen_operation
from codeloupe.verification.parties import other_party
from codeloupe.verification.polarity import says_otherwise
from codeloupe.verification.presence import absent, running
from codeloupe.verification.relations import wrong_call, wrong_inheritance
from codeloupe.verification.subject import other_subject
from codeloupe.verification.values import misplaced_quantity, wrong_value

_CHECKS = (
    wrong_inheritance,
    wrong_call,
    wrong_value,
    misplaced_quantity,
    absent,
    unseen_operation,
    other_subject,
    wrong_branch,
    wrong_outcome,
    wrong_omission,
    wrong_order,
    denied_failure,
    says_otherwise,
    other_party,
)
_INTRODUCTION = re.compile(r"\*\*`([^`]+)`\*\* \(\w+\): ")
_SHORTEST_QUOTATION = 3  # words


def problem(claim: Claim, grounds: Grounds) -> Problem | None:
    return next(filter(None, (check(claim, grounds) for check in _CHECKS)), None)


def is_verbatim(sentence: str, grounds: Grounds) -> bool:
    """Whether it begins a sentence of the evidence. A later part may have lost a "not"."""
    if named := _INTRODUCTION.match(sentence):
        if not any(symbol.qualified == named[1] for symbol in grounds.symbols):
            return False
        sentence = sentence[named.end() :]
    pieces = [_spelling(piece) for piece in sentence.split("…") if running(piece).strip()]
    if len(running(sentence).split()) < _SHORTEST_QUOTATION:
        return False
    docs = [s for symbol in grounds.symbols for s in split_sentences(" ".join(symbol.doc.split()))]
    own = [_spelling(text) for text in (*grounds.prose, *docs)]
    return all(any(text.startswith(piece) for text in own) for piece in pieces)


def _spelling(text: str) -> str:
    return " ".join([*re.findall(r"\w+|[<>=%$€£]|-(?=\d)", text.casefold()), ""])
