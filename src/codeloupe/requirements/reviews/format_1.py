"""Reviews from catalog format 1, which kept one digest of the linked code's words."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import combinations

from codeloupe.requirements.reviews.fingerprints.fingerprint import Fingerprints
from codeloupe.requirements.reviews.model import Choice, Decision, Review
from codeloupe.requirements.tracing.model import Link, TraceRow

_MOST_CANDIDATES = 10

Reader = Callable[[str], Link | None]


def with_fingerprints(review: Review, code: Fingerprints, read: Reader) -> Review:
    """A decision whose code is as it was gets today's fingerprint of it."""
    decisions = {
        symbol: Decision(decision.choice, code.of(symbol))
        for symbol, decision in review.decisions.items()
        if decision.code_digest and decision.code_digest == _digest(read(symbol))
    }
    return replace(review, decisions={**review.decisions, **decisions})


def links_of_finding(review: Review, row: TraceRow, read: Reader) -> list[str] | None:
    """The symbols on which the finding was made, or None if their code has changed.

    The digest does not name them, and a model may have picked other links since, so every choice
    among the row's candidates is tried.
    """
    decided = [symbol for symbol, d in review.decisions.items() if d.choice is not Choice.REJECTED]
    traced = dict.fromkeys(link.symbol for link in (*row.evidence, *row.candidates))
    free = [symbol for symbol in traced if symbol not in review.decisions][:_MOST_CANDIDATES]
    digests = {symbol: _digest(read(symbol)) for symbol in (*decided, *free)}
    for size in range(len(free) + 1):
        for chosen in combinations(free, size):
            symbols = sorted((*decided, *chosen))
            if _hashed(digests[symbol] for symbol in symbols) == review.code_digest:
                return symbols
    return None


def _digest(place: Link | None) -> str:
    return _hashed(place.text.split()) if place else ""


def _hashed(words: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:32]
