"""Joining wrapped lines, where a hyphen may belong to the word or only to the line's end."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from codeloupe.reading.documents.cleaning import UNSPACED

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W\d_]+)-$")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_OPEN_ADDRESS = re.compile(r"(?:://|www\.)\S*[-_=?&]$")
_SUSPENDED = frozenset(["and", "or", "und", "oder"])
_COMPOUND_START = re.compile(
    "self|non|well|third|cross|high|low|long|short|full|real|open|end|fixed|anti|multi"
)
_COMPOUND_END = re.compile(
    "based|party|specific|related|wide|level|term|owned|driven|facing|oriented|free|only"
)
_SUFFIX = re.compile("ing|ed|er|est|ly|ments?|tions?|able|less|ness|ance")
LINES_TO_JUDGE_STYLE = 150


class LineJoiner:
    """Decides each hyphen by how the document spells the same words elsewhere."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._words: set[str] = set()
        breaks = []
        for before, line in pairwise(["", *lines]):
            words = _WORD.findall(line.casefold())
            if words and (broken := _BROKEN.search(before[-40:])):
                breaks.append(broken[1].casefold() + words.pop(0))
            self._words.update(words[:-1] if line.endswith("-") else words)
        # Word processors do not hyphenate unless told to, so there every hyphen is the author's.
        self._hyphenates = (
            len(lines) < LINES_TO_JUDGE_STYLE
            or len(breaks) > len(lines) / 25
            or sum(word in self._words for word in breaks) > len(breaks) / 4
        )

    def join(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in lines:
            if pieces:
                pieces[-1] = self._ending(pieces[-1], line)
            pieces.append(line)
        return "".join(pieces)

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
        return line if in_compound or new_word or self._is_compound(head, tail) else line[:-1]

    def _is_compound(self, head: str, tail: str) -> bool:
        if f"{head}-{tail}" in self._words or not self._hyphenates:
            return True
        if _SUFFIX.fullmatch(tail):
            return False
        both_words = all(len(half) > 2 and half in self._words for half in (head, tail))
        return both_words or bool(_COMPOUND_START.fullmatch(head) or _COMPOUND_END.fullmatch(tail))
