"""Keeping the process's memory out of the files of Chroma's HNSW index.

Whenever Chroma starts an empty index, it writes room for a hundred vectors from memory that it
never cleared. It starts one with a collection's first vector, and again on every opening until
the index has been saved with a vector in it. Slots that hold a vector are written in full.
"""

import os
import struct
from collections.abc import Iterator
from pathlib import Path

# Version, an offset, capacity, slots in use, bytes a slot.
_HEADER = struct.Struct("<iQQQQ")
_VERSION = 1
_NORM_BYTES = 4


def is_unsaved(folder: Path) -> bool:
    """Whether Chroma would start this folder's index again on opening it."""
    return any(slots == 0 for _, slots, _ in _indexes(folder))


def has_unused_slots(folder: Path) -> bool:
    return any(_oversized(folder))


def trim(folder: Path) -> None:
    """Cut off the slots that hold no vector. Nothing may be adding to the folder meanwhile."""
    for file, size in _oversized(folder):
        os.truncate(file, size)


def _oversized(folder: Path) -> Iterator[tuple[Path, int]]:
    for index, slots, slot_bytes in _indexes(folder):
        for name, size in (("data_level0.bin", slot_bytes), ("length.bin", _NORM_BYTES)):
            if (file := index / name).exists() and file.stat().st_size > slots * size:
                yield file, slots * size


def _indexes(folder: Path) -> Iterator[tuple[Path, int, int]]:
    for file in folder.glob("*/header.bin"):
        header = file.read_bytes()
        if len(header) >= _HEADER.size:
            version, _, _, slots, slot_bytes = _HEADER.unpack_from(header)
            if version == _VERSION:
                yield file.parent, slots, slot_bytes
