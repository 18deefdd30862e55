"""Logistic regressions over the words of a text, whose weights ship with the package."""

import functools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]


class Trained(NamedTuple):
    arrays: dict[str, Matrix]
    vocabulary: dict[str, int]
    """The column of each feature."""


@functools.cache
def trained(path: Path) -> Trained:
    with np.load(path) as file:
        arrays = {
            name: array.astype(np.float32) if array.dtype == np.float16 else array
            for name, array in file.items()
        }
    return Trained(arrays, {word: at for at, word in enumerate(arrays["vocabulary"].tolist())})


def feature_matrix(texts: Sequence[Iterable[str]], vocabulary: dict[str, int]) -> Matrix:
    """A unit row for the features of each text, and then a column of ones."""
    matrix = np.zeros((len(texts), len(vocabulary) + 1), dtype=np.float32)
    for row, features in zip(matrix, texts, strict=True):
        known = [vocabulary[feature] for feature in features if feature in vocabulary]
        row[known] = 1 / np.sqrt(len(known) or 1)
    matrix[:, -1] = 1
    return matrix


def softmax(logits: Matrix) -> Matrix:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Matrix = odds / odds.sum(axis=-1, keepdims=True)
    return shares
