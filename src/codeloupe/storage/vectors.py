"""A source's vectors. What is published is never patched: a copy is, or it is written afresh."""

import shutil
import weakref
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from codeloupe.errors import StorageError
from codeloupe.storage.cards import CARD_VERSION
from codeloupe.storage.chroma import OPENING_LOCK, Backend
from codeloupe.storage.embedder import DIMENSIONS, Vectors
from codeloupe.storage.home import flush
from codeloupe.storage.leases import Lease

Keys = NDArray[np.uint64]
Batches = Iterator[tuple[Keys, Vectors]]

VERSION = f"minilm1c{CARD_VERSION}"
_KEYS = "keys.npy"
_DELETED = "deleted.npy"
_BATCH = 1000
_MOST_DELETED = 0.2  # Chroma keeps the room of a deleted vector, so past this share it starts anew


def is_current(name: str | None) -> bool:
    """Whether a vector folder was made by today's embedder from today's cards."""
    return name is not None and name.startswith(f"{VERSION}-")


def batched(keys: Keys) -> Iterator[Keys]:
    return (keys[start : start + _BATCH] for start in range(0, len(keys), _BATCH))


class VectorIndex:
    """A published folder, open for queries until the last reference goes."""

    def __init__(self, folder: Path, backend: Backend) -> None:
        self.folder = folder
        self.backend = backend
        self.has_failed = False
        weakref.finalize(self, Lease(folder).release)
        self.keys: Keys = np.load(folder / _KEYS)
        with backend.plain_errors():
            self._collection, close = backend.open(folder)
        weakref.finalize(self, close)
        self.check()

    def check(self) -> None:
        self.nearest(np.ones(DIMENSIONS, dtype=np.float32), 1)

    def nearest(self, vector: Vectors, count: int) -> tuple[Keys, Vectors]:
        """Return the keys of the closest passages and their cosines, best first."""
        if not len(self.keys):
            return np.empty(0, dtype=np.uint64), np.empty(0, dtype=np.float32)
        with self._reading():
            found = self._collection.query(
                query_embeddings=[vector],
                n_results=min(count, len(self.keys)),
                include=["distances"],
            )
            return _keys(found["ids"][0]), 1 - np.array(found["distances"][0], dtype=np.float32)

    def stored(self, keys: Keys) -> Batches:
        """Those of the keys that it holds, with their vectors."""
        for batch in batched(np.intersect1d(keys, self.keys)):
            with self._reading():
                found = self._collection.get(ids=_ids(batch), include=["embeddings"])
                held = _keys(found["ids"]), np.array(found["embeddings"], dtype=np.float32)
            yield held

    def deleted_after(self, wanted: Keys) -> int:
        """How many vectors its files would hold in vain, once patched to the `wanted` keys."""
        file = self.folder / _DELETED
        return (int(np.load(file)) if file.exists() else 0) + len(np.setdiff1d(self.keys, wanted))

    def is_worth_patching(self, target: Backend, wanted: Keys) -> bool:
        wasted = self.deleted_after(wanted) > _MOST_DELETED * len(wanted)
        return self.backend.can_copy and target.can_copy and not wasted

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with self.backend.plain_errors():
                yield
        except StorageError:
            self.has_failed = True
            raise


def write_vectors(
    folder: Path, backend: Backend, base: VectorIndex | None, wanted: Keys, added: Batches
) -> None:
    """Make `folder` hold exactly the `wanted` keys: those of `base`, then the `added` ones."""
    folder.mkdir(parents=True)
    if base:
        _copy(base.folder, folder)
        np.save(folder / _DELETED, base.deleted_after(wanted))
    with backend.plain_errors():
        opened = backend.create(folder)
    with closing(opened):
        for keys in batched(np.setdiff1d(base.keys, wanted) if base else wanted[:0]):
            with backend.plain_errors():
                opened.collection.delete(ids=_ids(keys))
        for keys, vectors in added:
            with backend.plain_errors():
                opened.collection.add(ids=_ids(keys), embeddings=vectors)
    np.save(folder / _KEYS, wanted)
    flush(folder)


def _copy(old: Path, new: Path) -> None:
    with FileLock(old / OPENING_LOCK):
        for path in sorted(old.rglob("*")):  # copytree would bury a full disk in a list of errors
            if path.is_dir():
                (new / path.relative_to(old)).mkdir()
            elif path.name != OPENING_LOCK:
                shutil.copyfile(path, new / path.relative_to(old))


def _ids(keys: Keys) -> Sequence[str]:
    return [f"{key:016x}" for key in keys.tolist()]


def _keys(ids: Sequence[str]) -> Keys:
    return np.array([int(key, 16) for key in ids], dtype=np.uint64)
