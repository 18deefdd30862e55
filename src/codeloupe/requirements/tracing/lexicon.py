"""What is known about a word: its spellings, and whether code tends to spell it out."""

import functools
import re
from collections.abc import Sequence

from codeloupe.text.tokens import STOP_WORDS, stem
from codeloupe.text.words import word_groups, word_set

_USUAL_NAMING = 0.3
"""For a word that `tracing_naming.txt` does not list, most often one of the user's own field."""

_FOREIGN_STOP_WORDS = word_set("foreign_stop_words")
FILLER = STOP_WORDS | _FOREIGN_STOP_WORDS | word_set("tracing_filler")
EVERYDAY_ACRONYMS = frozenset("api apis url urls http id ids ui ip it os ok us".split())  # noqa: SIM905

_BRITISH = (
    (re.compile(r"(?<=\w{3})([iy])s(?=(?:e|es|ed|er|ing|able|ation|ations)$)"), r"\1z"),
    (re.compile(r"(?<=\w{3})our(?=(?:s|ed|ing|ite|ites)?$)"), "or"),
    (re.compile(r"(?<=\w{3})ogue(?=s?$)"), "og"),
    (re.compile(r"(?<=\w{3})ence(?=s?$)"), "ense"),
)
_IRREGULAR = {pair[0]: pair[1] for pair in word_groups("irregular_forms")}
_LEAST_FOREIGN = 0.1
_ENDINGS = "a e i o as es os s en er n are ere ire ar ir ato ata ito ado ido ung azione imento"
_ENDING = re.compile(rf"(?<=\w{{4}})(?:{_ENDINGS.replace(' ', '|')})$")
_ABLE = re.compile(r"(?<=\w{3})[ai]ble$")


def spellings(word: str) -> frozenset[str]:
    """The stems of a lower-case word: as it is, in its plain form and in American spelling."""
    forms = {word, _IRREGULAR.get(word, word)}
    forms |= {pattern.sub(american, word) for pattern, american in _BRITISH}
    if (verb := _ABLE.sub("", word)) != word:
        forms |= {verb, f"{verb}e", f"{verb}ed"}
    return frozenset(map(stem, forms))


def is_filler(word: str) -> bool:
    """In capitals, a foreign stop word is an acronym, such as AI or MIT."""
    return word.lower() in FILLER and not (word.isupper() and word.lower() in _FOREIGN_STOP_WORDS)


def is_foreign(words: Sequence[str]) -> bool:
    small = sum(word.lower() in _FOREIGN_STOP_WORDS and not word.isupper() for word in words)
    return small > max(1, _LEAST_FOREIGN * len(words))


def inflections(word: str) -> tuple[str, frozenset[str]]:
    """The root of a foreign word, and the stems that the English stemmer makes of its forms."""
    root = _ENDING.sub("", word)
    return root, frozenset(stem(root + ending) for ending in ("", *_ENDINGS.split()))


def is_narration(stems: frozenset[str]) -> bool:
    return not stems.isdisjoint(_narration())


def is_common(stems: frozenset[str]) -> bool:
    return not stems.isdisjoint(_naming())


def naming(stems: frozenset[str]) -> float:
    """How often code that is described with this word also has it in a name or a string."""
    table = _naming()
    return max((table[one] for one in stems if one in table), default=_USUAL_NAMING)


@functools.cache
def _narration() -> frozenset[str]:
    return frozenset(map(stem, word_set("tracing_narration")))


@functools.cache
def _naming() -> dict[str, float]:
    rows = word_groups("tracing_naming")
    return {one: float(share) for share, *stems in rows for one in stems}
