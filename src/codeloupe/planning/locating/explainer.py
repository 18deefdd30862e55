"""Turning a ranked file into a location: its likeliest definitions, and the reason in words."""

from dataclasses import asdict
from math import fsum

import numpy as np

from codeloupe.evidence import Symbol
from codeloupe.planning.locating.codebase import Codebase
from codeloupe.planning.locating.model import Clue, Location
from codeloupe.planning.locating.signals import Signals
from codeloupe.planning.locating.weights import Weights
from codeloupe.storage.content import Field
from codeloupe.text.tokens import terms
from codeloupe.tools.symbols import FUNCTION_KINDS
from codeloupe.tools.value_readers import definitions_around

_MOST_SYMBOLS = 3
_MOST_CLUES = 2
_WEAKEST_CLUE = 0.08
_PASSAGES_READ = 4
_SHARE_OF_BEST = 0.45
_OWN_NAME = 0.4
_CLUE = 2.0  # within a file, a clue at a definition says more than shared words do
_HAS_MEMBERS = 0.4  # naming a class says little about which of its members will change


class Explainer:
    def __init__(self, code: Codebase, signals: Signals, weights: Weights) -> None:
        self._code = code
        self._signals = signals
        self._keywords = signals.keywords
        self._weights = asdict(weights)

    def location(self, file: int, score: float) -> Location:
        clues = [
            (self._weights[name] * clue.strength, name, clue)
            for name, found in self._signals.clues.items()
            for clue in found
            if clue.file == file
        ]
        clues.sort(key=lambda found: -found[0])
        return Location(
            source=self._code.generation.source,
            path=self._code.files[file].path,
            symbols=self._symbols(file, clues),
            reason=self._reason(file, clues),
            score=round(score, 4),
        )

    def _reason(self, file: int, clues: list[tuple[float, str, Clue]]) -> str:
        best_of_kind: dict[str, str] = {}
        for points, name, clue in clues:
            if points >= _WEAKEST_CLUE:
                best_of_kind.setdefault(name, clue.reason)
        said = list(best_of_kind.values())[:_MOST_CLUES]
        if len(said) < _MOST_CLUES:
            said += self._shared_words(file)
        if 0 < len(said) < _MOST_CLUES and self._code.is_code[file]:
            test = self._keywords.test_named_like(file)
            said += [f"{test}, which is named like it, matches too"] if test else []
        text = "; ".join(said or [clue.reason for *_, clue in clues[:1]])
        text = text or "it shares words with the request"
        return f"{text[0].upper()}{text[1:]}."

    def _shared_words(self, file: int) -> list[str]:
        said = []
        if in_path := self._keywords.shared_words(Field.PATH, file):
            said.append(f"its path has {_quoted(in_path)}")
        for row in self._best_rows(file)[:1]:
            if found := self._keywords.shared_words(Field.PASSAGE, row):
                position = self._code.generation.passage(row).position
                said.append(f"it matches {_quoted(found)} at {position}")
        return said

    def _symbols(self, file: int, clues: list[tuple[float, str, Clue]]) -> tuple[Symbol, ...]:
        scores = self._by_words(file)
        owners = {symbol.id.rpartition(".")[0] for symbol in self._code.symbols(file)}
        strongest = {(name, clue.symbol): points for points, name, clue in reversed(clues)}
        for (_, symbol), points in strongest.items():
            if symbol:
                scores[symbol] = scores.get(symbol, 0) + _CLUE * points
        for symbol in scores:
            if symbol.id in owners and symbol.kind not in FUNCTION_KINDS:
                scores[symbol] *= _HAS_MEMBERS
        ranked = sorted(scores, key=lambda symbol: (-scores[symbol], symbol.start_line))
        kept: dict[str, Symbol] = {}
        for symbol in ranked:
            if scores[symbol] >= _SHARE_OF_BEST * scores[ranked[0]]:
                kept.setdefault(symbol.id, symbol)
        return tuple(kept.values())[:_MOST_SYMBOLS]

    def _by_words(self, file: int) -> dict[Symbol, float]:
        """Each line of the best passages counts for the innermost definition around it."""
        weights = self._keywords.weights
        found: dict[Symbol, set[str]] = {}
        for passage in map(self._code.generation.passage, self._best_rows(file)):
            near = [symbol for symbol in self._code.symbols(file) if symbol.overlaps(passage)]
            for number, line in enumerate(passage.text.split("\n"), passage.start_line):
                around = definitions_around(near, number)
                if around and (shared := weights.keys() & terms(line)):
                    found.setdefault(around[-1], set()).update(shared)
        scores = {
            symbol: fsum(weights[term] for term in shared)
            + _OWN_NAME * fsum(weights.get(term, 0) for term in set(terms(symbol.qualified)))
            for symbol, shared in found.items()
        }
        best = max(scores.values(), default=1)
        return {symbol: score / best for symbol, score in scores.items()}

    def _best_rows(self, file: int) -> list[int]:
        first, end = self._code.generation.first_rows[file : file + 2].tolist()
        scores = self._keywords.passages[first:end]
        best = np.argsort(-scores, kind="stable")[:_PASSAGES_READ]
        return [first + at for at in best.tolist() if scores[at] > 0]


def _quoted(words: list[str]) -> str:
    return ", ".join(f'"{word}"' for word in words)
