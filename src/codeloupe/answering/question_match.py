"""Whether two questions ask the same thing.

Embeddings put opposites side by side, so nearness in meaning is only the last of several tests.
"""

import re
from collections.abc import Callable

from codeloupe.search.query import STOP_WORDS, content_terms, plain_query
from codeloupe.storage.terms import terms, words

_LEAST_COSINE = 0.88
_LONGEST_COMPARED = 2000  # characters; in a pasted log or file, any difference may matter
_NEGATION = re.compile(r"\b(?:no|not|never|none|nor|without|cannot|except|unless)\b|n['’]t\b")
_LITERAL = re.compile(
    r"""`[^`]+`|"[^"]+"|“[^”]+”|(?<!\w)'[^']+'|\S*[\d_/:<>=+*#@$%]\S*|\w+\.\w+|(?<=\s)-+\w+"""
    r"|(?<=\s)[A-Z]\w*"
)
_ASKS_FOR = re.compile(r"\b(?:how (?:many|much|long|often)|how|why|when|where|who)\b")
# Small words that turn a question round, and the commonest pairs of opposites.
_DECISIVE = frozenset(
    terms(
        """to from into out in up down on off before after above below over under than and or all
        any only must may should can first last next previous min max minimum maximum most least
        more less fewer start end begin finish open close read write add remove create delete
        send receive input output import export upload download push pull set request response
        client server public private old new success failure true false sync async lower upper
        earliest latest smallest largest shortest longest lowest highest increase decrease allow
        deny accept reject enable disable encode decode encrypt decrypt include exclude zero one
        two three four five six seven eight nine ten second third daily weekly monthly yearly"""
    )
)
_FILLER = frozenset(
    terms("actually exactly explain describe get happen please show tell way work know want")
)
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
    lower = bare.lower()
    return (
        plain_query(bare).names,
        [literal.strip("`,") for literal in literals],
        len(_NEGATION.findall(lower)),
        _ASKS_FOR.findall(lower),
    )


def _sequence(question: str) -> list[str]:
    found = ((word.lower(), term) for word in words(question) for term in terms(word))
    kept = (term for word, term in found if word not in STOP_WORDS or term in _DECISIVE)
    return [term for term in kept if term not in _FILLER]
