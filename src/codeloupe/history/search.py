"""Ranks commits by the words of their messages and by the names that they added or removed."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from codeloupe.history.model import Commit, CommitHit, FileStatus, NameChange, NameEvent
from codeloupe.text.tokens import STOP_WORDS, content_terms, pieces, terms, words

_MOST_NAMES = 3
_FILES_NAMED = 10
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.5  # BM25's k1 and b
_QUOTED = re.compile(r"`([^`\n]+?)(?:\(\))?`|\"([^\"\n]+)\"")
_HASH = re.compile(r"[0-9a-f]{7,64}")
# The best match of words scores 1.
_POINTS = {
    NameEvent.INTRODUCED: 1.0,
    NameEvent.REMOVED: 1.0,
    NameEvent.MORE: 0.3,
    NameEvent.FEWER: 0.3,
}
_ASKED_FOR = 1.75
"""The factor for an event that the query names."""
_EVENT_TERMS = {
    NameEvent.INTRODUCED: frozenset(terms("add added introduce create")),
    NameEvent.REMOVED: frozenset(terms("remove removal delete drop")),
}
_EVENT_TERMS |= {
    NameEvent.MORE: _EVENT_TERMS[NameEvent.INTRODUCED],
    NameEvent.FEWER: _EVENT_TERMS[NameEvent.REMOVED],
}
_ANY_EVENT = frozenset[str]().union(*_EVENT_TERMS.values())
_HASH_POINTS = 10.0


class CommitIndex:
    """The words of each commit: its message, its author, and the files it added or deleted."""

    def __init__(self, commits: Sequence[Commit]) -> None:
        self.commits = {commit.hash: commit for commit in commits}
        self._postings: dict[str, dict[str, int]] = defaultdict(dict)
        self._lengths: dict[str, int] = {}
        for commit in commits:
            found = terms(_text(commit))
            self._lengths[commit.hash] = len(found)
            for term, count in Counter(found).items():
                self._postings[term][commit.hash] = count

    def names_in(self, query: str) -> list[str]:
        """What is quoted or written like an identifier. Failing that, the rarest word."""
        quoted = [code or phrase for code, phrase in _QUOTED.findall(query)]
        typed = [
            word
            for word in words(_QUOTED.sub(" ", query))
            if word.lower() not in STOP_WORDS and not _ANY_EVENT.issuperset(terms(word))
        ]
        typed = [word for word in typed if not (word.isdigit() or self._with_hash(word))]
        names = quoted + [word for word in typed if len(pieces(word)) > 1]
        rarest = sorted(typed, key=lambda word: len(self._postings.get(terms(word)[-1], ())))
        return list(dict.fromkeys(names or rarest[:1]))[:_MOST_NAMES]

    def ranked(
        self, query: str, changes: Sequence[Mapping[Commit, NameChange]], k: int
    ) -> list[CommitHit]:
        asked = set(content_terms(query))
        scores, commits = self._word_scores(asked), dict(self.commits)
        names: dict[str, list[NameChange]] = defaultdict(list)
        for commit, change in (item for found in changes for item in found.items()):
            commits.setdefault(commit.hash, commit)
            names[commit.hash].append(change)
            factor = _ASKED_FOR if asked & _EVENT_TERMS[change.event] else 1
            scores[commit.hash] += _POINTS[change.event] * factor
        for name in (name for word in words(query) for name in self._with_hash(word)):
            scores[name] += _HASH_POINTS
        best = sorted(scores, key=lambda name: (scores[name], commits[name].date), reverse=True)
        return [CommitHit(commits[name], scores[name], tuple(names[name])) for name in best[:k]]

    def _word_scores(self, asked: set[str]) -> dict[str, float]:
        """BM25, scaled to the best. A word such as "removed" is no match by itself."""
        scores: dict[str, float] = defaultdict(float)
        usual_length = sum(self._lengths.values()) / (len(self._lengths) or 1)
        for term in asked:
            postings = self._postings.get(term, {})
            rarity = math.log(1 + (len(self.commits) - len(postings) + 0.5) / (len(postings) + 0.5))
            for name, count in postings.items():
                length = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * self._lengths[name] / usual_length
                scores[name] += rarity * count / (count + _SATURATION * length)
        on_topic = {n for term in asked - _ANY_EVENT or asked for n in self._postings.get(term, ())}
        best = max((scores[name] for name in on_topic), default=1)
        return defaultdict(float, {name: scores[name] / best for name in on_topic})

    def _with_hash(self, word: str) -> list[str]:
        return [n for n in self.commits if n.startswith(word)] if _HASH.fullmatch(word) else []


def _text(commit: Commit) -> str:
    files = [file for file in commit.files if file.status is not FileStatus.CHANGED]
    named = (f"{file.status} {PurePosixPath(file.path).name}" for file in files[:_FILES_NAMED])
    return "\n".join([commit.subject, commit.subject, commit.body, commit.author, *named])
