"""Finds the words that negate an English clause."""

import re

NEGATION = re.compile(
    r"\b(?:not|no(?!-)|never|cannot|without|neither|nor|none(?= of\b)|nothing)\b|n['’]t\b"
)
"""For lower-case text. `None` alone is a value, and "no-op" is a noun."""

_EXCEPTION = re.compile(r"\b(?:except|unless|none(?! of\b))\b")


def count_negations(text: str, *, with_exceptions: bool = False) -> int:
    """`with_exceptions` also counts "except", "unless" and "none", which reverse a question."""
    text = text.lower()
    exceptions = len(_EXCEPTION.findall(text)) if with_exceptions else 0
    return len(NEGATION.findall(text)) + exceptions
