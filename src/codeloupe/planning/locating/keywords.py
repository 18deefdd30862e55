"""How well the words of each file, and of its path, match a request's."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from codeloupe.planning.locating.codebase import Codebase
from codeloupe.planning.locating.request import Part, Request
from codeloupe.search.query import STOP_WORDS, content_terms, plain_query
from codeloupe.search.roles import Role
from codeloupe.storage.content import Field
from codeloupe.storage.keywords import Scores
from codeloupe.storage.terms import word_terms, words

# A reproduction is full of names that have nothing to do with the fault.
_WORTH = {Part.TITLE: 1.0, Part.PROSE: 1.0, Part.CODE: 0.5, Part.TRACE: 0.2}
_TITLE_BONUS = 3
_PIECE = 0.5  # of an identifier, or two neighbouring words joined into one
_SATURATION = 2
_MOST_TERMS = 400
_TESTS_HEARD = 5
_WORDS_SHOWN = 4


class Keywords:
    def __init__(self, request: Request, code: Codebase) -> None:
        self._code = code
        known = code.generation.keywords
        worth = {
            term: value * code.rarity(term)
            for term, value in _worth(request).items()
            if len(known[Field.FILE].rows_with(term)) or len(known[Field.PATH].rows_with(term))
        }
        self.weights = dict(sorted(worth.items(), key=lambda item: -item[1])[:_MOST_TERMS])
        """What each of the request's terms is worth, its rarity included."""
        typed = words(request.text(*Part))
        self._typed = {term: word for word in reversed(typed) for term in word_terms(word)}
        self.passages = self._by_passage(Field.PASSAGE)
        self.best_passage = self._best_in_each_file(self.passages)
        self.best_heading = self._best_in_each_file(self._by_passage(Field.TITLE))
        self.files = known[Field.FILE].scores(self.weights)
        self.paths = self._by_path(self.weights)
        self.tests = self._matching_tests()

    def named_like_tests(self) -> Scores:
        votes: dict[str, float] = {}
        for place, test in enumerate(self.tests, 1):
            for term in sorted(self._path_terms(test)):
                votes[term] = votes.get(term, 0) + 1 / place
        return self._by_path(votes)

    def test_named_like(self, file: int) -> str | None:
        own = self._path_terms(file, name_only=True)
        found = (test for test in self.tests if own & self._path_terms(test, name_only=True))
        return next((self._code.files[test].path for test in found), None)

    def shared_words(self, field: Field, row: int) -> list[str]:
        """The request's most telling words in a passage, a file or a path, as they were typed."""
        index = self._code.generation.keywords[field]
        found = (self._typed[t] for t in self.weights if t in self._typed and index.has(t, row))
        return list(dict.fromkeys(found))[:_WORDS_SHOWN]

    def _by_passage(self, field: Field) -> Scores:
        rarity = self._code.rarity
        weights = {t: weight / rarity(t) * rarity(t, field) for t, weight in self.weights.items()}
        return self._code.generation.keywords[field].scores(weights)

    def _by_path(self, weights: Mapping[str, float]) -> Scores:
        rare = {t: weight * self._code.rarity(t, Field.PATH) for t, weight in weights.items()}
        return self._code.generation.keywords[Field.PATH].scores(rare)

    def _best_in_each_file(self, passages: Scores) -> Scores:
        best = np.zeros(len(self._code.files), dtype=np.float32)
        np.maximum.at(best, self._code.generation.file_of_row, passages)
        return best

    def _matching_tests(self) -> list[int]:
        is_test = self._code.has_role(Role.TEST)
        scores = scaled(self.best_passage * is_test) + scaled(self.files * is_test)
        best = np.argsort(-scores, kind="stable")[:_TESTS_HEARD]
        return [test for test in best.tolist() if scores[test] > 0]

    def _path_terms(self, file: int, name_only: bool = False) -> set[str]:
        path = self._code.files[file].path.rsplit(".", 1)[0]
        return set(content_terms(path.rpartition("/")[2] if name_only else path)) - {"test", "spec"}


def scaled(
    scores: NDArray[np.floating], factors: NDArray[np.floating] | float = 1.0
) -> NDArray[np.float64]:
    """Give 1 to the best file, once each file's factor is counted."""
    return scores.astype(np.float64) / ((scores * factors).max(initial=0) or 1)


def _worth(request: Request) -> dict[str, float]:
    """Repeats count for less and less, and the title counts most."""
    total: dict[str, float] = {}
    bonus: dict[str, float] = {}
    for part, line in request.lines:
        for term, share in _shares(line, is_prose=part in (Part.TITLE, Part.PROSE)):
            total[term] = total.get(term, 0) + share * _WORTH[part]
            if part is Part.TITLE:
                bonus[term] = min(1, bonus.get(term, 0) + share)
    return {
        term: times * (_SATURATION + 1) / (times + _SATURATION) + _TITLE_BONUS * bonus.get(term, 0)
        for term, times in total.items()
    }


def _shares(line: str, is_prose: bool) -> list[tuple[str, float]]:
    shares = [(term, _PIECE) for term in plain_query(line).pairs] if is_prose else []
    for word in words(line):
        if word.lower() not in STOP_WORDS and (terms := word_terms(word)):
            shares += [*((piece, _PIECE) for piece in terms[:-1]), (terms[-1], 1)]
    return shares
