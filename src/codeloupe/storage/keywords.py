"""BM25 over one field of a generation, scored by bm25s."""

import functools
import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import bm25s
import numpy as np
from numpy.typing import NDArray

from codeloupe.storage.postings import ROW_BITS, ROW_MASK, Postings
from codeloupe.storage.terms import term_id

Scores = NDArray[np.float32]

K1 = 1.5
B = 0.75
_REMEMBERED_TERMS = 256  # one query looks each of its terms up many times
_ARRAYS = ("terms", "data", "indices", "indptr")


def idf(rows_with_term: int, rows: int) -> float:
    """Lucene's form, which stays positive in a small collection."""
    return math.log1p((rows - rows_with_term + 0.5) / (rows_with_term + 0.5))


@dataclass(frozen=True)
class Counts:
    """How often each term occurs in each row, sorted by term and then by row."""

    terms: NDArray[np.uint64]
    rows: NDArray[np.int32]
    times: NDArray[np.int32]

    @classmethod
    def of(cls, postings: Postings) -> Self:
        """Count the postings, sorting them in place."""
        postings.sort()
        starts = np.flatnonzero(_changes(postings))
        distinct = postings[starts]
        times = np.diff(starts, append=len(postings)).astype(np.int32)
        return cls(distinct >> ROW_BITS, (distinct & ROW_MASK).astype(np.int32), times)

    def grouped(self, group_of_row: NDArray[np.int32]) -> Self:
        """Merge neighbouring rows: from passages to their files."""
        groups = group_of_row[self.rows]
        starts = np.flatnonzero(_changes(self.terms) | _changes(groups))
        times = np.add.reduceat(self.times, starts, dtype=np.int32)
        return type(self)(self.terms[starts], groups[starts], times)


def write_keywords(folder: Path, counts: Counts, rows: int) -> None:
    """Write the matrix that bm25s scores with.

    Its own indexer loops over rows in Python, which would dominate every update. IDF is left out
    here and applied to the query, where it can be pooled over all the sources in scope.
    """
    lengths = np.bincount(counts.rows, counts.times, rows)
    damping = (K1 * (1 - B + B * lengths / (lengths.sum() / max(rows, 1) or 1))).astype(np.float32)
    times = counts.times.astype(np.float32)
    starts = np.flatnonzero(_changes(counts.terms))
    data = times / (times + damping[counts.rows])
    ends = np.append(starts, len(times))
    arrays: tuple[NDArray[Any], ...] = (counts.terms[starts], data, counts.rows, ends)
    folder.mkdir(parents=True)
    for name, array in zip(_ARRAYS, arrays, strict=True):
        np.save(folder / f"{name}.npy", array)


class KeywordIndex:
    def __init__(self, folder: Path, rows: int) -> None:
        # Read, not mapped: each mapping would keep a file open.
        arrays = {name: np.load(folder / f"{name}.npy") for name in _ARRAYS}
        self.rows = rows
        terms = arrays.pop("terms")
        self._arrays = arrays
        # A memoryview gives plain integers, many times faster than indexing an array does.
        self._rows, self._starts = arrays["indices"].data, arrays["indptr"].data
        self._column = functools.lru_cache(_REMEMBERED_TERMS)(functools.partial(_column, terms))
        self._bm25 = bm25s.BM25(k1=K1, b=B, method="lucene")
        self._bm25.scores = {**arrays, "num_docs": rows}
        self._bm25.nonoccurrence_array = None

    def rows_with(self, term: str) -> NDArray[np.int32]:
        start, end = self._span(term)
        rows: NDArray[np.int32] = self._arrays["indices"][start:end]
        return rows

    def has(self, term: str, row: int) -> bool:
        start, end = self._span(term)
        at = bisect_left(self._rows, row, start, end)
        return at < end and self._rows[at] == row

    def scores(self, weights: Mapping[str, float]) -> Scores:
        """Score every row. Each term's weight includes its IDF."""
        total = np.zeros(self.rows, dtype=np.float32)
        for term, weight in weights.items():
            if (column := self._column(term)) is not None:
                total += weight * self._bm25.get_scores_from_ids([column])
        return total

    def _span(self, term: str) -> tuple[int, int]:
        column = self._column(term)
        return (0, 0) if column is None else (self._starts[column], self._starts[column + 1])


def _column(terms: NDArray[np.uint64], term: str) -> int | None:
    wanted = np.uint64(term_id(term))
    at = int(terms.searchsorted(wanted))
    return at if at < len(terms) and terms[at] == wanted else None


def _changes(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Mark the first of each run of equal values."""
    first = np.ones(len(values), dtype=np.bool_)
    np.not_equal(values[1:], values[:-1], out=first[1:])
    return first
