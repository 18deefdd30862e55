"""Whether a question was answered before, in the same words or nearly so.

Embeddings put "at rest" beside "in transit", so they only pick the candidates. Each question must
then imply the other, and their numbers, names and negations must be the same.
"""

import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from codeloupe.encoders.entailment import ENTAILMENT
from codeloupe.encoders.local_model import ModelUnavailableError
from codeloupe.questionnaires.titles import Embed
from codeloupe.settings import Settings
from codeloupe.text.negation import count_negations
from codeloupe.text.quantities import find_quantities
from codeloupe.text.sentences import split_sentences
from codeloupe.text.tokens import STOP_WORDS, fold, words
from codeloupe.text.words import word_set

_CANDIDATES = 3
_LEAST_COSINE, _LEAST_ENTAILMENT = 0.8, 0.5
_TOKEN = re.compile(r"\w+(?:[.,]\d+)*[+#]*|[<>≤≥=%$€£]")
_OWN_NUMBER = re.compile(r"^\(?(?:\d{1,3}|[a-z])[.)]\s+")


def wording(question: str) -> tuple[str, ...]:
    """The same for questions that differ only in case, spacing, punctuation or their numbering."""
    return tuple(_TOKEN.findall(fold(_OWN_NUMBER.sub("", question)).casefold()))


class Rewordings:
    """The earlier questions, ready to be compared with new ones."""

    def __init__(self, earlier: Iterable[str], embed: Embed, settings: Settings) -> None:
        self._earlier, self._embed = list(dict.fromkeys(earlier)), embed
        self._vectors = embed(self._earlier) if self._earlier and settings.entailment else None

    def of(self, question: str) -> str:
        """The earlier question that asks the same, or an empty string."""
        if self._vectors is None or (own := self._embed([question])) is None:
            return ""
        cosines = self._vectors @ own[0]
        nearest = (at for at in np.argsort(-cosines)[:_CANDIDATES] if cosines[at] >= _LEAST_COSINE)
        with suppress(ModelUnavailableError):
            same = (
                self._earlier[at] for at in nearest if _asks_the_same(question, self._earlier[at])
            )
            return next(same, "")
        return ""


def _asks_the_same(one: str, other: str) -> bool:
    if differ_in_a_detail(one, other):
        return False
    model, pairs = ENTAILMENT.load(), ((one, other), (other, one))
    return all(model.classify(*pair).entailment >= _LEAST_ENTAILMENT for pair in pairs)


def differ_in_a_detail(one: str, other: str) -> bool:
    """In a number, a name or a negation."""
    one, other = _OWN_NUMBER.sub("", one), _OWN_NUMBER.sub("", other)
    if _figures(one) != _figures(other):
        return True
    if count_negations(one, with_exceptions=True) != count_negations(other, with_exceptions=True):
        return True
    ours, theirs = set(wording(one)), set(wording(other))
    if not (_names(one) <= theirs and _names(other) <= ours):
        return True
    # A capital that opens a sentence may be a name's, as in "Azure hosting is required".
    return not (_openings(one) <= theirs and _openings(other) <= ours)


def _figures(text: str) -> list[tuple[object, ...]]:
    return [(q.value, q.unit, q.day_kind, q.currency, q.days) for q in find_quantities(text)]


def _names(text: str) -> set[str]:
    """Tokens with a capital that opens no sentence, a digit or a sign."""
    return {
        token.casefold()
        for sentence in split_sentences(fold(text))
        for at, token in enumerate(_TOKEN.findall(sentence))
        if not (token.isalpha() and token[at == 0 :] == token[at == 0 :].lower())
    }


def _openings(text: str) -> set[str]:
    opening = (word.casefold() for one in split_sentences(text) for word in words(one)[:1])
    return set(opening) - STOP_WORDS - word_set("cache_filler")
