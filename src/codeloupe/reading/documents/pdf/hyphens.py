"""Joining wrapped lines, where a hyphen may belong to the word or only to the line's end."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import pairwise

from spellchecker import SpellChecker

from codeloupe.reading.documents.common.normalization import UNSPACED

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W\d_]+)-$")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_OPEN_ADDRESS = re.compile(r"(?:://|www\.)\S*[-_=?&]$")
RARE = 3e-7
"""The share of all words below which a spelling, such as "onetime", is not the usual one."""
_SUSPENDED = frozenset(["and", "or", "und", "oder"])


class LineJoiner:
    """Decides each hyphen by how the document spells the same words, or else by a dictionary."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._words: set[str] = set()
        self._tails: list[str] = []
        for before, line in pairwise(["", *lines]):
            words = _WORD.findall(line.casefold())
            if words and _BROKEN.search(before[-40:]):
                self._tails.append(words.pop(0))
            self._words.update(words[:-1] if line.endswith("-") else words)
        self._prefixes = {word.partition("-")[0] for word in self._words if "-" in word}

    def join(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in lines:
            if pieces:
                pieces[-1] = self._ending(pieces[-1], line)
            pieces.append(line)
        return "".join(pieces)

    def across_pages(self, ending: str, opening: str) -> tuple[str, str]:
        """The last line of a page and the first of the next, with a split word on the former."""
        if not (_BROKEN.search(ending[-40:]) and opening[0].islower()):
            return ending, opening
        tail, _, rest = opening.partition(" ")
        return self.join([ending, tail]), rest

    def _ending(self, line: str, following: str) -> str:
        if (_UNSPACED.match(line[-1]) and _UNSPACED.match(following)) or _OPEN_ADDRESS.search(line):
            return line
        if not re.search(r"\S[-/–—]$", line[-2:]) or (line.endswith("/") and "://" in line):
            return f"{line} "
        broken, rest = _BROKEN.search(line[-40:]), _WORD.match(following)
        if not broken or not rest:
            return line
        head, tail = broken[1].casefold(), rest[0].casefold()
        if head + tail in self._words and f"{head}-{tail}" not in self._words:
            return line[:-1]
        if tail in _SUSPENDED:
            return f"{line} "
        in_compound = "-" in tail or line.removesuffix(broken[0]).endswith("-")
        new_word = following[0].isupper() != broken[1].isupper()
        code = broken[1].isupper() and head + tail not in _dictionary()
        kept = in_compound or new_word or code or self._is_compound(head, tail)
        return line if kept else line[:-1]

    def _is_compound(self, head: str, tail: str) -> bool:
        if f"{head}-{tail}" in self._words:
            return True
        # Prefixes such as "multi" are no words, but the document may use them in other compounds.
        both_words = (head in self._prefixes or self._is_word(head)) and self._is_word(tail)
        if head + tail in _dictionary():
            rare = _dictionary().word_usage_frequency(head + tail) < RARE
            return both_words and rare and len(tail) > 3 and not self._hyphenates
        return both_words or (len(tail) > 3 and self._is_word(tail) and not self._hyphenates)

    def _is_word(self, word: str) -> bool:
        return word in self._words or word in _dictionary()

    @cached_property
    def _hyphenates(self) -> bool:
        """Word processors split no words unless told to, so there most hyphens are the author's."""
        split = sum(not self._is_word(tail) for tail in self._tails)
        return split > len(self._tails) / 8


@cache
def _dictionary() -> SpellChecker:
    return SpellChecker("en")
