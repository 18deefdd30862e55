"""Occurrences of terms, each packed into one integer so that a plain sort builds an index."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from codeloupe.storage.terms import TERM_BYTES

Postings = NDArray[np.uint64]

ROW_BITS = np.uint64(64 - 8 * TERM_BYTES)
ROW_MASK = np.uint64((1 << int(ROW_BITS)) - 1)
MAX_ROWS = int(ROW_MASK)


def pack(rows: Sequence[bytes]) -> Postings:
    """Pack the term ids of each row with that row's number."""
    sizes = np.array([len(row) // 8 for row in rows], dtype=np.intp)
    numbers = np.arange(len(rows), dtype=np.uint64).repeat(sizes)
    return np.frombuffer(b"".join(rows), dtype=np.uint64) << ROW_BITS | numbers


def join(blocks: Sequence[bytes], first_rows: Sequence[int]) -> Postings:
    """Join packed blocks whose rows count from zero, moving each to its first row."""
    joined = np.frombuffer(bytearray().join(blocks), dtype=np.uint64)
    start = 0
    for block, first in zip(blocks, first_rows, strict=True):
        end = start + len(block) // joined.itemsize
        joined[start:end] += np.uint64(first)
        start = end
    return joined
