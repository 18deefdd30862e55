"""Technical mechanisms that a requirement may ask for, and the words that code has for them."""

import functools

from codeloupe.requirements.tracing.lexicon import spellings
from codeloupe.text.tokens import stem
from codeloupe.text.words import word_groups, word_lines


def mechanism(stems: frozenset[str]) -> frozenset[str]:
    """Every stem by which code may name this mechanism. None, for any other word."""
    return frozenset().union(*(_mechanisms().get(one, ()) for one in stems))


def implements_a_mechanism(stems: frozenset[str]) -> bool:
    """Whether it is one way to build a mechanism, as Brotli is to compress."""
    return any(not stems.isdisjoint(forms) for forms in _mechanisms().values())


def as_one_word(before: str, first: str, second: str) -> str | None:
    """The one word that code has for these two, such as `login` for "signs in"."""
    if (before, first) == ("the", "log"):  # "written to the log in order"
        return None
    return _phrases().get((stem(first), stem(second)))


@functools.cache
def _mechanisms() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for group in ";".join(word_lines("tracing_mechanisms")).split(";"):
        forms = frozenset().union(*map(spellings, group.replace(":", "").split()))
        found |= {one: forms for word in group.partition(":")[0].split() for one in spellings(word)}
    return found


@functools.cache
def _phrases() -> dict[tuple[str, ...], str]:
    return {tuple(map(stem, phrase)): word for *phrase, word in word_groups("tracing_phrases")}
