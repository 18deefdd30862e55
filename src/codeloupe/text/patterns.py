"""Word lists as regular expressions."""

import re

from codeloupe.text.words import word_lines


def either(words: str) -> str:
    """A group that matches any of some space-separated patterns, in which `_` is a space."""
    return f"(?:{'|'.join(word.replace('_', ' ') for word in words.split())})"


def any_of(words: str) -> re.Pattern[str]:
    """Find any of the words, whole and in any case."""
    return re.compile(rf"\b{either(words)}(?!\w)", re.IGNORECASE)


def any_listed(name: str) -> re.Pattern[str]:
    """`any_of` for the entries of a file in `text/words`."""
    return any_of(" ".join(word_lines(name)))
