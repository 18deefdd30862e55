"""Pairs each stored review with its requirement in a new version of the document.

When in doubt, a review is left without one: the analyst can attach it, but would never notice a
finding on the wrong requirement.
"""

import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from codeloupe.requirements.model import Requirement, wording
from codeloupe.requirements.reviews.model import Context, Identity, Review
from codeloupe.requirements.tracing.lexicon import is_filler, spellings
from codeloupe.text.quantities import find_quantities
from codeloupe.text.synonyms import synonyms
from codeloupe.text.tokens import STOP_WORDS, stem, terms, words

# Shares of the two statements' terms that they have in common.
_WORTH_COMPARING = 0.3
_RESEMBLES = 0.5
_EXTENDED = 0.6
_REPHRASED_UNDER_ITS_ID = 0.6
_REPHRASED = 0.8

_MOST_LOOKALIKES = 20
_OPENING_WORDS = 30
_ACTION_WORDS = 2
_BEFORE_A_VERB = frozenset({"shall", "must", "should", "will", "may", "can", "to"})
_WITHIN_A_PHRASE = frozenset({"a", "an", "the", "of", "and", "or", "all", "any", "its", "their"})
_PARTICLES = frozenset({"in", "out", "on", "off", "up", "down", "to", "from"})
_MEANINGFUL = re.compile(r"(?<![\w)])[-−](?=\d)|\d+(?:[.,:/–-]\d+)*|[^\W\d_]|[<>≤≥=≠±+%$€£¥☐☑☒]")
_CLAUSE_NUMBER = re.compile(r"^(?:\(?\w{1,3}\)|\d+(?:\.\d+)+\.?|\d+\.)\s+")


def same_words(one: str, other: str) -> bool:
    """Case, spacing, hyphenation and punctuation differ between readings of one document."""
    return _text(one) == _text(other)


class ReviewPairer:
    """Pairs reviews with the requirements of one generation of a document."""

    def __init__(self, generation: str, requirements: Sequence[Requirement]) -> None:
        self._generation = generation
        self._own_ids = {one.id: one.own_id for one in requirements}
        self._by_id = {
            one.id: Identity(one.id, wording(one.statement), one.path, one.heading)
            for one in requirements
        }
        self._by_text: dict[tuple[str, ...], list[Identity]] = defaultdict(list)
        for one in self._by_id.values():
            self._by_text[_text(one.statement)].append(one)

    def pair(self, reviews: Sequence[Review]) -> tuple[dict[str, Review], list[Review]]:
        """The reviews by their requirements' ids now, and those whose requirement is gone."""
        found: dict[str, Review] = {}
        left = dict(enumerate(reviews))
        for candidates in (self._unchanged, self._reworded):
            scored = [
                (_preference(review, one), at, one.id)
                for at, review in left.items()
                for one in candidates(review)
                if not _is_a_lookalike(review, one)
            ]
            for _, at, id in sorted(scored, key=lambda entry: entry[:2], reverse=True):
                if at in left and id not in found:
                    found[id] = left.pop(at)
        return found, list(left.values())

    def context_of(self, requirement_id: str, reviewed: str) -> Context:
        """Another requirement with the very words that were `reviewed` is a lookalike too."""
        own = self._by_id[requirement_id]
        scored = ((_share(own.statement, one.statement), one) for one in self._by_id.values())
        alike = sorted(
            (pair for pair in scored if pair[0] >= _RESEMBLES), key=lambda pair: -pair[0]
        )
        twins = (one for text in (own.statement, reviewed) for one in self._by_text[_text(text)])
        others = dict.fromkeys([*twins, *(one for _, one in alike[:_MOST_LOOKALIKES])])
        return Context(self._generation, own, tuple(one for one in others if one != own))

    def placed(self, review: Review, requirement_id: str | None) -> Review:
        """The review with its context in this generation. One that is gone keeps the last."""
        if review.context and review.context.generation == self._generation:
            return review
        if requirement_id:
            return replace(review, context=self.context_of(requirement_id, review.statement))
        last = review.context or Context("", _last_seen(review))
        return replace(review, context=replace(last, generation=self._generation))

    def _unchanged(self, review: Review) -> Iterator[Identity]:
        for text in {_text(review.statement), _text(_last_seen(review).statement)}:
            yield from self._by_text.get(text, ())

    def _reworded(self, review: Review) -> Iterator[Identity]:
        last = _last_seen(review)
        own_id = review.own_id and last.id.partition("/")[0]
        is_renumbered = last.id in self._by_id  # its id has passed to another requirement
        for one in self._by_id.values():
            if _share(last.statement, one.statement) < _WORTH_COMPARING:
                continue
            has_its_id = bool(own_id) and one.id.partition("/")[0] == own_id
            has_another_id = bool(own_id and self._own_ids[one.id]) and not has_its_id
            if has_another_id and not is_renumbered:
                is_same = _content_words(last.statement) == _content_words(one.statement)
            else:
                is_same = _is_rewording(last.statement, one.statement, has_its_id)
            if is_same:
                yield one


def _last_seen(review: Review) -> Identity:
    if review.context:
        return review.context.requirement
    return Identity(review.requirement_id, review.statement)


def _is_a_lookalike(review: Review, candidate: Identity) -> bool:
    """Whether the candidate is as close to another old requirement as to the reviewed one."""
    own = _closeness(_last_seen(review), candidate)
    others = review.context.lookalikes if review.context else ()
    return any(_closeness(other, candidate) >= own for other in others)


def _preference(review: Review, candidate: Identity) -> tuple[float, ...]:
    """The words that were reviewed come before any rewording of them."""
    as_reviewed = same_words(review.statement, candidate.statement)
    return as_reviewed, *_closeness(_last_seen(review), candidate)


def _closeness(old: Identity, new: Identity) -> tuple[float, ...]:
    """The id comes last, because one insertion renumbers all that follow it."""
    return (
        same_words(old.statement, new.statement),
        _share(old.statement, new.statement),
        _section(old.section) == _section(new.section),
        old.path == new.path,
        old.id == new.id,
    )


def _is_rewording(old: str, new: str, has_its_id: bool) -> bool:
    """Words may be added or dropped, but who does what to what may not be exchanged."""
    lost, gained = _only_in(old, new, has_its_id), _only_in(new, old, has_its_id)
    before, after = _content_words(old), _content_words(new)
    kept = 1 - (len(lost) + len(gained)) / max(len(before) + len(after), 1)
    swaps = list(_swapped_words(old, new))
    if not (before and after) or any(swap <= _PARTICLES for swap in swaps):
        return False
    # "Enable" is padding in most statements, but not where "disable" takes its place.
    if not (lost and gained) and not any(swap & (lost | gained) for swap in swaps):
        return kept >= _EXTENDED
    if lost & _core(old) or gained & _core(new):
        return False
    return kept >= (_REPHRASED_UNDER_ITS_ID if has_its_id else _REPHRASED)


def _only_in(one: str, other: str, with_synonyms: bool = False) -> set[str]:
    """The content words that the other lacks in any spelling."""
    there = frozenset[str]().union(*map(spellings, _words(other)))
    there |= synonyms(there) if with_synonyms else frozenset()
    return {word for word in _content_words(one) if there.isdisjoint(spellings(word))}


def _swapped_words(old: str, new: str) -> Iterator[set[str]]:
    """Each pair of single words of which one has taken the other's place."""
    before, after = (
        [word for word in _words(text) if word not in STOP_WORDS - _PARTICLES]
        for text in (old, new)
    )
    for tag, start, end, first, stop in SequenceMatcher(None, before, after, False).get_opcodes():
        if tag == "replace" and end - start == 1 == stop - first:
            yield {before[start], after[first]}


def _core(statement: str) -> set[str]:
    """The subject, verb and object, and the verb and object after each later "to"."""
    content, said = _content_words(statement), _words(statement)[:_OPENING_WORDS]
    core: set[str] = set()
    wanted = len(said)  # until a verb is found, and so throughout in another language
    for word in said:
        if word in _BEFORE_A_VERB:
            wanted = _ACTION_WORDS
        elif word in content and wanted >= 0:
            core.add(word)
            wanted = max(wanted - 1, 0)
        elif wanted == 0 and is_filler(word) and word not in _WITHIN_A_PHRASE:
            wanted = -1
    return core


def _content_words(statement: str) -> set[str]:
    """Its words, without figures and their units or the words that any specification has."""
    said = _words(statement)
    figures = {word for found in find_quantities(statement) for word in _words(found.text)}
    return {word for word in said if not (is_filler(word) or word[0].isdigit())} - figures


@functools.lru_cache(20_000)
def _words(statement: str) -> tuple[str, ...]:
    """Chinese and Japanese have no spaces, and are split as they are for searching."""
    said = words(_CLAUSE_NUMBER.sub("", statement).casefold())
    return tuple(part for word in said for part in ([word] if word.isascii() else terms(word)))


@functools.lru_cache(20_000)
def _terms(statement: str) -> frozenset[str]:
    return frozenset(stem(word) for word in _words(statement) if not is_filler(word))


def _share(one: str, other: str) -> float:
    first, second = _terms(one), _terms(other)
    return 2 * len(first & second) / (len(first) + len(second) or 1)


@functools.lru_cache(20_000)
def _text(statement: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFKC", _CLAUSE_NUMBER.sub("", statement)).casefold()
    return tuple(_MEANINGFUL.findall(plain))


def _section(heading: str) -> list[str]:
    return [word for word in words(heading.casefold()) if not word.isdigit()]
