"""Runs the rules on one claim. They are ordered so that the most useful reason comes first."""

import re

from codeloupe.text.sentences import split_sentences
from codeloupe.verification.claims import Claim
from codeloupe.verification.evidence import Evidence, Problem
from codeloupe.verification.rules.behaviour import (
    wrong_branch,
    wrong_omission,
    wrong_order,
    wrong_outcome,
)
from codeloupe.verification.rules.contradiction import contradicted
from codeloupe.verification.rules.mentions import bare_words, missing_mention
from codeloupe.verification.rules.operations import denied_failure, unseen_operation
from codeloupe.verification.rules.parties import other_party
from codeloupe.verification.rules.relations import wrong_call, wrong_inheritance
from codeloupe.verification.rules.topic import off_topic
from codeloupe.verification.rules.values import misplaced_quantity, wrong_value

_CHECKS = (
    wrong_inheritance,
    wrong_call,
    wrong_value,
    misplaced_quantity,
    missing_mention,
    unseen_operation,
    off_topic,
    wrong_branch,
    wrong_outcome,
    wrong_omission,
    wrong_order,
    denied_failure,
    contradicted,
    other_party,
)
_INTRODUCTION = re.compile(r"\*\*`([^`]+)`\*\* \(\w+\): ")
_SHORTEST_QUOTATION = 3  # words


def first_problem(claim: Claim, evidence: Evidence) -> Problem | None:
    return next(filter(None, (check(claim, evidence) for check in _CHECKS)), None)


def is_verbatim(sentence: str, evidence: Evidence) -> bool:
    """Whether it copies the start of a sentence of the evidence. A later part may lack a "not"."""
    if named := _INTRODUCTION.match(sentence):
        if not any(symbol.qualified == named[1] for symbol in evidence.symbols):
            return False
        sentence = sentence[named.end() :]
    pieces = [_spelling(piece) for piece in sentence.split("…") if bare_words(piece).strip()]
    if len(bare_words(sentence).split()) < _SHORTEST_QUOTATION:
        return False
    docs = [s for symbol in evidence.symbols for s in split_sentences(" ".join(symbol.doc.split()))]
    own = [_spelling(text) for text in (*evidence.prose, *docs)]
    return all(any(text.startswith(piece) for text in own) for piece in pieces)


def _spelling(text: str) -> str:
    return " ".join([*re.findall(r"\w+|[<>=%$€£]|-(?=\d)", text.casefold()), ""])
