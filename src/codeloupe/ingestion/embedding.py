"""Embedding a source's passages in the background, and attaching the vectors by their own swap."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice

import numpy as np
from filelock import BaseFileLock

from codeloupe.errors import StorageError
from codeloupe.evidence import Unit
from codeloupe.ingestion.background import Completion
from codeloupe.ingestion.report import Progress, Stage
from codeloupe.reading.filetypes import Category
from codeloupe.settings import Settings
from codeloupe.storage import vectors
from codeloupe.storage.cards import CARD_TOKENS, card
from codeloupe.storage.catalog import SourceRecord
from codeloupe.storage.embedder import DIMENSIONS, Vectors, fetch_model, load_embedder
from codeloupe.storage.generation import Generation, IndexedFile
from codeloupe.storage.home import unique_name
from codeloupe.storage.store import Store
from codeloupe.storage.vectors import Keys

_CARDS_PER_STEP = 128
_LONGEST_TABLE = 500  # passages; a longer sheet is a data set, not something that a person wrote


def has_all_vectors(record: SourceRecord) -> bool:
    return vectors.is_current(record.vectors) and record.vectors_for == record.generation


class Embedding(Completion):
    @staticmethod
    def is_needed(store: Store, record: SourceRecord, settings: Settings) -> bool:
        """Whether a source's vectors are missing, behind its text, or damaged."""
        if not settings.embeddings or not record.passages:
            return False
        with suppress(StorageError):
            return not (has_all_vectors(record) and store.vectors(record))
        return True

    def _prepare(self) -> BaseFileLock:
        self.progress = Progress(Stage.LOADING_MODEL)
        fetch_model()
        self.progress = Progress(Stage.EMBEDDING)
        return self._store.folder(self._name).vector_lock()

    def _catch_up(self, record: SourceRecord) -> None:
        generation = self._store.generation(record)
        folder = self._store.folder(self._name)
        previous = None
        with suppress(StorageError):  # damaged vectors are made again
            previous = self._store.vectors(record)
        wanted = np.unique(generation.vector_keys[_embedded_rows(generation)])
        missing = np.setdiff1d(wanted, vectors.stored_keys(previous.folder)) if previous else wanted
        name = unique_name(vectors.VERSION)
        # Embeddings are saved as they are made, so that stopped work resumes where it was.
        with closing(sqlite3.connect(folder.unpublished_embeddings)) as saved:
            saved.execute(f"CREATE TABLE IF NOT EXISTS {vectors.VERSION} (key PRIMARY KEY, vector)")
            self._embed(generation, missing, saved)
            added = self._saved_vectors(missing, saved)
            vectors.write_vectors(
                folder.vectors / name, previous.folder if previous else None, wanted, added
            )
        self._store.catalog.attach_vectors(self._name, name, generation.folder.name)
        folder.unpublished_embeddings.unlink()
        del previous
        self._store.vectors(self._store.catalog.get(self._name))  # so that no query pays to open it
        self._store.collect_vectors(self._name)

    def _embed(self, generation: Generation, missing: Keys, saved: sqlite3.Connection) -> None:
        done = {int(key, 16) for (key,) in saved.execute(f"SELECT key FROM {vectors.VERSION}")}
        todo = set(missing.tolist()) - done
        embedder = load_embedder()
        for category, tokens in CARD_TOKENS.items():
            cards = _cards(generation, category, todo)
            while step := dict(islice(cards, _CARDS_PER_STEP * 64 // tokens)):
                self._stop.check()
                made = embedder.embed(list(step.values()), tokens)
                with saved:
                    saved.executemany(
                        f"INSERT INTO {vectors.VERSION} VALUES (?, ?)",
                        zip(map(hex, step), map(bytes, made), strict=True),
                    )
                self.progress = Progress(Stage.EMBEDDING, len(missing) - len(todo), len(missing))

    def _saved_vectors(
        self, keys: Keys, saved: sqlite3.Connection
    ) -> Iterator[tuple[Keys, Vectors]]:
        query = f"SELECT vector FROM {vectors.VERSION} WHERE key = ?"
        for start in range(0, len(keys), vectors.WRITE_BATCH):
            self._stop.check()
            batch = keys[start : start + vectors.WRITE_BATCH]
            data = b"".join(
                saved.execute(query, (hex(key),)).fetchone()[0] for key in batch.tolist()
            )
            yield batch, np.frombuffer(data, dtype=np.float32).reshape(-1, DIMENSIONS)


def _is_embedded(file: IndexedFile) -> bool:
    data_set = file.type.unit is Unit.SHEET and file.passages > _LONGEST_TABLE
    return file.type.category in CARD_TOKENS and not data_set


def _embedded_rows(generation: Generation) -> Keys:
    embedded = np.array([_is_embedded(file) for file in generation.files], dtype=np.bool_)
    return np.flatnonzero(embedded[generation.file_of_row]).astype(np.uint64)


def _cards(generation: Generation, category: Category, todo: set[int]) -> Iterator[tuple[int, str]]:
    """Yield the key and card of each passage of a category in `todo`, taking it out of that set."""
    for file, first in zip(generation.files, generation.first_rows.tolist(), strict=False):
        keys = generation.vector_keys[first : first + file.passages].tolist()
        if file.type.category is category and not todo.isdisjoint(keys):
            for key, passage in zip(keys, generation.passages(file), strict=True):
                if key in todo:
                    todo.remove(key)
                    yield key, card(passage, category)
