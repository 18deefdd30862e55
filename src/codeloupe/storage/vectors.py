"""A source's vectors in Chroma. A published folder is never patched: its copy is."""

import functools
import importlib
import shutil
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from pydantic_settings import DotEnvSettingsSource

from codeloupe.errors import CodeloupeError, StorageError
from codeloupe.storage.cards import CARD_VERSION
from codeloupe.storage.embedder import DIMENSIONS, Vectors
from codeloupe.storage.home import flush
from codeloupe.storage.leases import Lease

Keys = NDArray[np.uint64]

VERSION = f"minilm1c{CARD_VERSION}"
_KEYS = "keys.npy"
_LOCK = "opening.lock"
WRITE_BATCH = 2000
_SPACE = {"hnsw": {"space": "cosine", "ef_construction": 100, "ef_search": 100}}


def is_current(name: str | None) -> bool:
    """Whether a vector folder was made by today's embedder from today's cards."""
    return name is not None and name.startswith(f"{VERSION}-")


def stored_keys(folder: Path) -> Keys:
    keys: Keys = np.load(folder / _KEYS)
    return keys


class VectorIndex:
    """A published folder, open for queries until the last reference goes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        weakref.finalize(self, Lease(folder).release)
        self._size = len(stored_keys(folder))
        # Chroma writes to its database until the first query ends; no copy may be taken meanwhile.
        with FileLock(folder / _LOCK), _plain_chroma_errors():
            client, self._collection = _open(folder)
            weakref.finalize(self, client.close)
            self.nearest(np.ones(DIMENSIONS, dtype=np.float32), 1)

    def nearest(self, vector: Vectors, count: int) -> tuple[Keys, Vectors]:
        """Return the keys of the closest passages and their cosines, best first."""
        if not self._size:
            return np.empty(0, dtype=np.uint64), np.empty(0, dtype=np.float32)
        with _plain_chroma_errors():
            found = self._collection.query(
                query_embeddings=[vector], n_results=min(count, self._size), include=["distances"]
            )
        keys = np.array([int(key, 16) for key in found["ids"][0]], dtype=np.uint64)
        return keys, 1 - np.array(found["distances"][0], dtype=np.float32)


def write_vectors(
    folder: Path, previous: Path | None, wanted: Keys, added: Iterator[tuple[Keys, Vectors]]
) -> None:
    """Make `folder` hold exactly the `wanted` keys: those of `previous`, then the `added` ones."""
    if previous:
        with FileLock(previous / _LOCK):
            shutil.copytree(previous, folder, ignore=shutil.ignore_patterns(_LOCK))
    gone = np.setdiff1d(stored_keys(previous), wanted) if previous else wanted[:0]
    with _plain_chroma_errors():
        client, collection = _open(folder)
        try:
            for start in range(0, len(gone), WRITE_BATCH):
                collection.delete(ids=_ids(gone[start : start + WRITE_BATCH]))
            for keys, vectors in added:
                collection.add(ids=_ids(keys), embeddings=vectors)
        finally:
            client.close()
    np.save(folder / _KEYS, wanted)
    flush(folder)


def _ids(keys: Keys) -> Sequence[str]:
    return [f"{key:016x}" for key in keys.tolist()]


def _open(folder: Path) -> tuple[Any, Any]:
    chromadb = _import_chroma()
    client = chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False))
    return client, client.get_or_create_collection(
        "passages", configuration=_SPACE, embedding_function=None
    )


@functools.cache
def _import_chroma() -> Any:
    """Import Chroma without letting it read the working folder's .env, which may be a stranger's.

    It reads that file while it is being imported, before any argument could tell it not to.
    """
    read = DotEnvSettingsSource._read_env_files

    def read_unless_chroma(self: DotEnvSettingsSource) -> Mapping[str, str | None]:
        return {} if self.settings_cls.__module__.startswith("chromadb.") else read(self)

    DotEnvSettingsSource._read_env_files = read_unless_chroma  # type: ignore[method-assign]
    return importlib.import_module("chromadb")


@contextmanager
def _plain_chroma_errors() -> Iterator[None]:
    try:
        yield
    except (CodeloupeError, OSError):
        raise
    except Exception as error:  # on a damaged folder, Chroma raises errors of any class
        raise StorageError(
            f"The vector store failed ({error}). Update the source to rebuild it."
        ) from error
