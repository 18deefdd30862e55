"""Whether two questions ask the same thing, so that a cached answer may serve both.

Embeddings put opposites side by side, so nearness in meaning is only the last of several tests.
"""

import re
from collections.abc import Callable

from codeloupe.search.query import plain_query
from codeloupe.text.negation import count_negations
from codeloupe.text.tokens import STOP_WORDS, content_terms, terms, words
from codeloupe.text.words import word_set


def _terms_of(*lists: str) -> frozenset[str]:
    return frozenset(term for name in lists for word in word_set(name) for term in terms(word))


_LEAST_COSINE = 0.88
_LONGEST_COMPARED = 2000  # characters; in a pasted log or file, any difference may matter
_LITERAL = re.compile(
    r"""`[^`]+`|"[^"]+"|“[^”]+”|(?<!\w)'[^']+'|\S*[\d_/:<>=+*#@$%]\S*|\w+\.\w+|(?<=\s)-+\w+"""
    r"|(?<=\s)[A-Z]\w*"
)
_ASKS_FOR = re.compile(r"\b(?:how (?:many|much|long|often)|how|why|when|where|who)\b")
_DECISIVE = _terms_of("cache_decisive", "opposites", "number_words")
_FILLER = _terms_of("cache_filler")
_OPPOSING_PREFIXES = ("un", "de", "dis", "non", "in", "re")


def asks_the_same(new: str, old: str, evidence: str, cosine: Callable[[], float]) -> bool:
    """A word that means something in `evidence`, which the old answer cited, must be in both."""
    if max(len(new), len(old)) > _LONGEST_COMPARED:
        return new == old
    if _fixed_parts(new) != _fixed_parts(old):
        return False
    ours, theirs = _sequence(new), _sequence(old)
    shared = set(ours) & set(theirs)
    in_order = [t for t in ours if t in shared] == [t for t in theirs if t in shared]
    if not in_order and len(shared) > 2:  # it takes three to say who does what to whom
        return False
    if not (differing := set(ours) ^ set(theirs)):
        return True
    opposed = any(prefix + term in differing for term in differing for prefix in _OPPOSING_PREFIXES)
    if opposed or differing & (_DECISIVE | set(content_terms(evidence))):
        return False
    return cosine() >= _LEAST_COSINE


def _fixed_parts(question: str) -> tuple[object, ...]:
    bare = " ".join(question.split()).rstrip("?.! ")
    literals = [found for found in _LITERAL.findall(bare) if found != "I"]
    return (
        plain_query(bare).names,
        [literal.strip("`,") for literal in literals],
        count_negations(bare, with_exceptions=True),
        _ASKS_FOR.findall(bare.lower()),
    )


def _sequence(question: str) -> list[str]:
    found = ((word.lower(), term) for word in words(question) for term in terms(word))
    kept = (term for word, term in found if word not in STOP_WORDS or term in _DECISIVE)
    return [term for term in kept if term not in _FILLER]
