"""Compares short texts by meaning, or by their words where no local model runs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

import numpy as np

from codeloupe.encoders.embedder import EMBEDDER, Vectors
from codeloupe.encoders.local_model import ModelUnavailableError
from codeloupe.text.tokens import content_terms

_Label = TypeVar("_Label")

_TOKENS = 64


class Likeness:
    def __init__(self, use_model: bool) -> None:
        self._use_model = use_model
        self._vectors: dict[str, Vectors] = {}

    def nearest(
        self, texts: Sequence[str], examples: Mapping[_Label, Sequence[str]], least: float
    ) -> list[_Label | None]:
        """For each text, the label of the example most like it, if their cosine reaches `least`."""
        labels = [label for label, group in examples.items() for _ in group]
        if not (texts and labels):
            return [None] * len(texts)
        vectors = self._embedded([*texts, *(one for group in examples.values() for one in group)])
        cosines = vectors[: len(texts)] @ vectors[len(texts) :].T
        return [labels[row.argmax()] if row.max() >= least else None for row in cosines]

    def _embedded(self, texts: Sequence[str]) -> Vectors:
        if self._use_model:
            with suppress(ModelUnavailableError):
                new = [text for text in dict.fromkeys(texts) if text not in self._vectors]
                if new:
                    self._vectors.update(zip(new, EMBEDDER.load().embed(new, _TOKENS), strict=True))
                return np.stack([self._vectors[text] for text in texts])
        return _term_vectors(texts)


def _term_vectors(texts: Sequence[str]) -> Vectors:
    columns: dict[str, int] = {}
    rows = [[columns.setdefault(t, len(columns)) for t in content_terms(text)] for text in texts]
    vectors = np.zeros((len(texts), len(columns)), dtype=np.float32)
    for vector, present in zip(vectors, rows, strict=True):
        vector[present] = 1 / np.sqrt(max(len(set(present)), 1))
    return vectors
