"""Compares the words of a claim with those of its evidence."""

import re
from collections.abc import Set

from codeloupe.text.synonyms import base_form, related
from codeloupe.text.tokens import content_terms, stem
from codeloupe.text.words import word_set

CONDITION = re.compile(r"\b(?:when|whenever|if|unless|once|provided|as long as|in case)\b")

_FRAMING = frozenset(map(stem, word_set("claim_framing")))
_SHORTEST_ABBREVIATION = 3
_PARTIAL_MATCH = 0.6


def topic_terms(text: str) -> frozenset[str]:
    """The stems that say what a text is about."""
    return frozenset(term for term in content_terms(text) if not term.isdigit()) - _FRAMING


def term_match(term: str, present: Set[str]) -> float:
    """1 if the term or an abbreviation such as `config` is present; less for a related word."""
    if term in present or base_form(term) in present:
        return 1
    if any(term[:length] in present for length in range(_SHORTEST_ABBREVIATION, len(term))):
        return 1 if any(term[:n] in present for n in range(4, len(term))) else _PARTIAL_MATCH
    if len(term) > _SHORTEST_ABBREVIATION and any(term in other for other in present):
        return 1
    return 0 if related([term]).isdisjoint(present) else _PARTIAL_MATCH
