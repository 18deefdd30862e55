"""The grammar of a question: its parts, the things that it compares, and its pronouns."""

import re
from typing import NamedTuple

from codeloupe.text.markdown import mask_code
from codeloupe.text.tokens import STOP_WORDS, content_terms, terms, words
from codeloupe.text.words import word_set

_ASKING = r"(?:what|which|who|when|where|why|how)\b"
_NEXT_QUESTION = re.compile(rf"(?<=\?)\s+(?:(?:and|also),? )?(?=.*\?)|,? and (?={_ASKING})", re.I)
_MOST_PARTS = 3
_PRONOUN = re.compile(
    r"\b(?:(?:this|that|these|those) (?:function|method|class|file|module|one|requirement)s?"
    r"|its?|they|them|their|this|that|these|those)\b",
    re.IGNORECASE,
)
_COMPARING = re.compile(
    r"^(?:.*\b(?:compare|contrast|comparison of|between)\s(?!to|with)|how (?:does|do|is|are) )",
    re.IGNORECASE,
)
_ASPECTS = re.compile(r",? (?:on|in terms of|regarding|by|for|as to) ", re.IGNORECASE)
_BETWEEN_SIDES = re.compile(
    r",? (?:and|or|with|to|against|vs\.?|versus|(?:differs?|different) from"
    r"|compared? (?:to|with)) |, ",
    re.IGNORECASE,
)
_CLOSING_VERB = re.compile(r" (?:differ|compare|different)$", re.IGNORECASE)
_TOPICLESS_TERMS = frozenset(terms(" ".join(word_set("question_topicless"))))
_TOPIC_WORDS = 8
_MOST_COMPARED = 6


class Compared(NamedTuple):
    sides: tuple[str, ...]
    aspects: tuple[str, ...]


def bare(question: str) -> str:
    """On one line, without its closing punctuation."""
    return " ".join(question.split()).rstrip("?.! ")


def topic_terms(text: str) -> set[str]:
    """The search terms of a text that say what it is about."""
    return set(content_terms(text)) - _TOPICLESS_TERMS


def topic(question: str) -> str:
    """The first words of a question that say what it is about."""
    kept = [w for w in words(question) if w.lower() not in STOP_WORDS and topic_terms(w)]
    return " ".join(dict.fromkeys(kept[:_TOPIC_WORDS]))


def parts(question: str) -> tuple[str, ...]:
    """The questions in one. A tag such as "and where?" stays with the question before it."""
    found, start = [], 0
    for joint in _NEXT_QUESTION.finditer(mask_code(question)):
        before, after = question[start : joint.start()], question[joint.end() :]
        if len(words(before)) > 2 and len(words(after)) > 2 and content_terms(after):
            found.append(before)
            start = joint.end()
    found.append(question[start:])
    if not 1 < len(found) <= _MOST_PARTS:
        return (question,)
    return tuple(f"{bare(part)[0].upper()}{bare(part)[1:]}?" for part in found)


def compared(question: str) -> Compared:
    """`Compare A, B and C on x and y` has three sides and two aspects."""
    text, *aspects = _ASPECTS.split(_COMPARING.sub("", bare(question)), maxsplit=1)
    sides = _BETWEEN_SIDES.split(_CLOSING_VERB.sub("", text))
    listed = re.split(r",? and |, ", "".join(aspects))
    return Compared(
        tuple(filter(topic_terms, sides))[:_MOST_COMPARED],
        tuple(filter(topic_terms, listed))[:_MOST_COMPARED],
    )


def has_pronoun(question: str) -> bool:
    return _PRONOUN.search(question) is not None


def with_subject(question: str, subject: str, earlier: str) -> str:
    """A follow-up with the subject in place of its pronoun, or else with the earlier topic."""
    text = bare(question)
    if pronoun := _PRONOUN.search(text):
        owner = "'s" if pronoun[0].lower() in ("its", "their") else ""
        return f"{text[: pronoun.start()]}{subject}{owner}{text[pronoun.end() :]}?"
    return f"{text} ({topic(earlier)})?"
