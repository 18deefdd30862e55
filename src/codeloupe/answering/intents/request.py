"""A question before and after classifying, and the helpers that every intent reads it with."""

import re
from dataclasses import dataclass

from codeloupe.answering.model import Intent
from codeloupe.text.tokens import STOP_WORDS, content_terms, terms, words
from codeloupe.text.words import word_set

POLITE_OPENING = r"(?:(?:please|can you|could you|now|and) )*"
REFERENCE = re.compile(
    r"\b(?:(?:this|that|these|those) (?:function|method|class|file|module|one|requirement)s?"
    r"|it(?! (?:is )?\w+ (?:to|that) )|its"
    r"|they|them|their|(?:this|that|these|those)(?=\s*$| (?:is|are|do|does|mean|work|"
    r"used|called|tested|defined|with|to|and)\b))\b",
    re.IGNORECASE,
)
"""A pronoun, or a phrase such as "this function", that points back to the last answer."""

_TOPICLESS_TERMS = frozenset(terms(" ".join(word_set("question_topicless"))))
_TOPIC_WORDS = 8


@dataclass(frozen=True)
class Question:
    text: str
    sources: tuple[str, ...] = ()
    """The names of the sources in scope."""
    subject: str = ""
    """The last answer's subject, if it was filled into the text."""

    @property
    def bare(self) -> str:
        """The text on one line, without its closing punctuation."""
        return " ".join(self.text.split()).rstrip("?.! ")


@dataclass(frozen=True)
class Request:
    """A classified question."""

    intent: Intent
    resolved: str
    """The question with references to the conversation filled in."""
    sides: tuple[str, ...] = ()
    """The two things that a comparison is of."""
    aspects: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    """The names that a question about calls is about."""
    source: str = ""
    """The source that an overview is asked of, if one is named."""
    used_name: str = ""
    """The name whose uses are asked for."""
    subject: str = ""
    """The earlier subject that this question carries on."""


def topic_terms(text: str) -> set[str]:
    """The search terms of a text that say what it is about."""
    return set(content_terms(text)) - _TOPICLESS_TERMS


def topic(question: str) -> str:
    """The first words of a question that say what it is about."""
    kept = [w for w in words(question) if w.lower() not in STOP_WORDS and topic_terms(w)]
    return " ".join(dict.fromkeys(kept[:_TOPIC_WORDS]))
