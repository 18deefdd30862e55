"""Mends typing errors with the words of the sources."""

import re
import string
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from codeloupe.encoders.embedder import Embedder
from codeloupe.storage.content import Field
from codeloupe.storage.generation import Generation
from codeloupe.text.tokens import STOP_WORDS, fold, stem, whole_word, word_terms

_SHORTEST, _LONG, _LONGEST = 5, 7, 40
_MOST_WORDS = 40
_PASSAGES_READ = 5
# Whatever is quoted, or is part of a path or an operator, is meant as it is.
_WORD = re.compile(
    r"""`[^`]*`|"[^"]*"|“[^”]*”|\S*[/:\\@]\S*|(?P<word>\b[a-z][A-Za-z_]+\b(?!['’.]\w))"""
)


def mended(question: str, sources: Sequence[Generation], dictionary: Embedder | None) -> str:
    """Replace each unknown word by the sources' commonest word that is one keystroke away."""
    if len(question.split()) > _MOST_WORDS:
        return question

    def mend(found: re.Match[str]) -> str:
        word = found["word"]
        if not word or not _SHORTEST <= len(word) <= _LONGEST or word in STOP_WORDS:
            return found[0]
        # With no dictionary, a rare word must not be taken for an error.
        if _count(word, sources) or (dictionary.is_word(word) if dictionary else word.isalpha()):
            return word
        counts = {other: _count(other, sources) for other in _one_keystroke_from(word)}
        known = sorted(filter(counts.get, counts), key=lambda other: (-counts[other], other))
        spelt = (other for other in known if _is_spelt_so(other, sources))
        # Only a long word is safe to mend by the dictionary, and only where no letter is wrong.
        slips = (other for other in counts if len(word) >= _LONG and _has_all_letters(other, word))
        return next(chain(spelt, dictionary.listed(slips) if dictionary else ()), word)

    return _WORD.sub(mend, question)


def _one_keystroke_from(word: str) -> Iterator[str]:
    """People seldom get the first letter wrong."""
    for at in range(1, len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        for letter in string.ascii_lowercase:
            yield before + letter + after
            yield before + letter + after[1:]


def _has_all_letters(word: str, typed: str) -> bool:
    return Counter(typed) <= Counter(word)


def _term(word: str) -> str:
    return stem(word) if word.isalpha() and word.islower() else "".join(word_terms(word)[-1:])


def _count(word: str, sources: Sequence[Generation]) -> int:
    term = _term(word)
    return sum(len(source.keywords[Field.PASSAGE].rows_with(term)) for source in sources)


def _is_spelt_so(word: str, sources: Sequence[Generation]) -> bool:
    """The index holds stems, which many misspellings share. So find the word itself."""
    is_plain = word.isalpha() and word.islower()
    pattern = re.compile(rf"(?<![a-z])(?i:{word})(?![a-z])" if is_plain else whole_word(word))
    for source in sources:
        rows = source.keywords[Field.PASSAGE].rows_with(_term(word))[:_PASSAGES_READ]
        if any(pattern.search(fold(source.passage(int(row)).text)) for row in rows):
            return True
    return False
