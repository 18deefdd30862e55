"""Embeddings that are not published yet. They are saved as made, so that stopped work resumes."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from codeloupe.encoders.embedder import DIMENSIONS, Vectors
from codeloupe.storage.vectors import VERSION, Keys


class PendingVectors:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.execute(f"CREATE TABLE IF NOT EXISTS {VERSION} (key PRIMARY KEY, vector)")

    def missing(self, keys: Keys) -> set[int]:
        saved = self._connection.execute(f"SELECT key FROM {VERSION}")
        return set(keys.tolist()) - {int(key, 16) for (key,) in saved}

    def save(self, keys: Iterable[int], vectors: Vectors) -> None:
        with self._connection:
            self._connection.executemany(
                f"INSERT OR IGNORE INTO {VERSION} VALUES (?, ?)",
                zip(map(hex, keys), map(bytes, vectors), strict=True),
            )

    def vectors(self, keys: Keys) -> Vectors:
        query = f"SELECT vector FROM {VERSION} WHERE key = ?"
        rows = (self._connection.execute(query, (hex(key),)).fetchone() for key in keys.tolist())
        data = b"".join(vector for (vector,) in rows)
        return np.frombuffer(data, dtype=np.float32).reshape(-1, DIMENSIONS)


@contextmanager
def open_pending_vectors(file: Path) -> Iterator[PendingVectors]:
    try:
        with closing(sqlite3.connect(file)) as connection:
            yield PendingVectors(connection)
    except sqlite3.DatabaseError as error:
        if not isinstance(error, sqlite3.OperationalError):  # damage, not a full disk
            file.unlink()
        raise
