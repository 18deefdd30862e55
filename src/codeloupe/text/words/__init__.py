"""Loads the word lists in this folder.

A list is a UTF-8 file `<name>.txt`. It opens with comment lines, which start with `#` and say why
the list exists. Each other line holds words separated by spaces.
"""

import functools
from importlib import resources


@functools.cache
def word_lines(name: str) -> tuple[str, ...]:
    """The lines of a list, without comments and blank lines."""
    text = resources.files(__name__).joinpath(f"{name}.txt").read_text(encoding="utf-8")
    lines = (line.strip() for line in text.splitlines())
    return tuple(line for line in lines if line and not line.startswith("#"))


@functools.cache
def word_groups(name: str) -> tuple[tuple[str, ...], ...]:
    """The words of each line, for a list whose lines are groups or pairs."""
    return tuple(tuple(line.split()) for line in word_lines(name))


@functools.cache
def word_set(name: str) -> frozenset[str]:
    """Every word of a list."""
    return frozenset(word for group in word_groups(name) for word in group)
