"""Looks up the synonyms and base forms of stemmed words, in the lists of `words/`."""

import functools
from collections.abc import Iterable, Mapping

from codeloupe.text.tokens import stem
from codeloupe.text.words import word_groups

_SAME, _SYNONYMS, _RELATED = "same:", "synonyms:", "related:"


def canonical(term: str) -> str:
    """One stem for all the words that always mean the same, such as notify and notification."""
    return _canonical().get(term, term)


def synonyms(terms: Iterable[str]) -> frozenset[str]:
    """The other stems that can stand in place of any of these."""
    return _look_up(frozenset(terms), _index(_SAME, _SYNONYMS))


def related(terms: Iterable[str]) -> frozenset[str]:
    """The synonyms, and the looser words with which prose describes the same operation."""
    return _look_up(frozenset(terms), _index(_SAME, _SYNONYMS, _RELATED))


def base_form(term: str) -> str:
    """The stem of an irregular form's word: "sent" gives "send"."""
    return _irregular().get(term, term)


@functools.cache
def _irregular() -> dict[str, str]:
    return {stem(pair[0]): stem(pair[1]) for pair in word_groups("irregular_forms")}


def _look_up(terms: frozenset[str], index: Mapping[str, frozenset[str]]) -> frozenset[str]:
    return frozenset().union(*(index.get(term, ()) for term in terms)) - terms


def _groups(*kinds: str) -> list[list[str]]:
    return [[*map(stem, words)] for kind, *words in word_groups("synonyms") if kind in kinds]


@functools.cache
def _canonical() -> dict[str, str]:
    return {term: group[0] for group in _groups(_SAME) for term in group}


@functools.cache
def _index(*kinds: str) -> dict[str, frozenset[str]]:
    return _by_member(_groups(*kinds))


def _by_member(groups: Iterable[list[str]]) -> dict[str, frozenset[str]]:
    """For each word, the others in all of its groups."""
    index: dict[str, frozenset[str]] = {}
    for group in groups:
        for term in group:
            index[term] = index.get(term, frozenset()).union(group) - {term}
    return index
