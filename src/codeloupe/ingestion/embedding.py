"""Embedding a source's passages in the background, and attaching the vectors by their own swap."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from codeloupe.encoders.embedder import EMBEDDER
from codeloupe.errors import StorageError
from codeloupe.evidence import Unit
from codeloupe.ingestion.background import BackgroundStep
from codeloupe.ingestion.report import Progress, Stage
from codeloupe.jobs import CancelledError, check_cancelled
from codeloupe.reading.filetypes import Category
from codeloupe.settings import Settings
from codeloupe.storage import vectors
from codeloupe.storage.cards import CARD_TOKENS, card
from codeloupe.storage.catalog import SourceRecord
from codeloupe.storage.garbage_collection import collect_vectors
from codeloupe.storage.generation import Generation, IndexedFile
from codeloupe.storage.home import unique_name
from codeloupe.storage.pending_vectors import PendingVectors, open_pending_vectors
from codeloupe.storage.store import Store
from codeloupe.storage.vectors import Batches, Keys, VectorIndex

_CARDS_PER_STEP = 128
_LONGEST_TABLE = 500  # passages; a longer sheet is a data set, not something that a person wrote

# One step already uses every core, so sources take turns and leave the pages their share.
_turn = threading.Lock()
# Each source that is being written keeps its lock, its pending vectors and Chroma's files open.
_writers = threading.Semaphore(3)


class EmbeddingStep(BackgroundStep):
    @staticmethod
    def is_needed(store: Store, record: SourceRecord, settings: Settings) -> bool:
        """Whether a source's vectors are missing, behind its text, damaged or badly stored."""
        if not settings.embeddings or not record.passages:
            return False
        with suppress(StorageError):
            index = store.checked_vectors(record) if store.has_all_vectors(record) else None
            return index is None or index.needs_rewriting
        return True

    def _execute(self) -> None:
        self._download(EMBEDDER)
        lock = self._store.folder(self._name).vector_lock()
        self._build_until_current(Stage.EMBEDDING, _writers, lock, self._build)

    def _build(self, record: SourceRecord) -> None:
        folder = self._store.folder(self._name)
        try:
            self._publish(record)
            folder.unpublished_embeddings.unlink()
            self._store.vectors(self._store.catalog.get(self._name))  # no query pays to open it
        finally:
            collect_vectors(folder, self._store.catalog)
            self._store.collect()

    def _publish(self, record: SourceRecord) -> None:
        generation, backend = self._store.generation(record), self._store.backend()
        folder = self._store.folder(self._name)
        previous = None
        with suppress(StorageError):  # damaged vectors are made again
            previous = self._store.vectors(record)
        backend.check()  # or a server that is down would pass for lost vectors
        wanted = np.unique(generation.vector_keys[_embedded_rows(generation)])

        def write(base: VectorIndex | None) -> None:
            name = unique_name(vectors.VERSION) + backend.suffix
            added = np.setdiff1d(wanted, base.keys) if base else wanted
            with open_pending_vectors(folder.unpublished_embeddings) as pending:
                if previous:
                    self._carry(previous, added, pending)
                self._embed(generation, added, pending)
                batches = self._batches(added, pending)
                vectors.write_vectors(folder.vectors / name, backend, base, wanted, batches)
            self._store.catalog.attach_vectors(self._name, name, generation.folder.name)

        if previous and previous.is_worth_patching(backend, wanted):
            with suppress(StorageError):  # damage that only a write meets
                return write(previous)
        return write(None)

    def _carry(self, previous: VectorIndex, keys: Keys, pending: PendingVectors) -> None:
        with suppress(*previous.backend.damage):  # what is lost is embedded again
            for held, found in previous.stored(keys):
                self._check()
                pending.save(held.tolist(), found)

    def _embed(self, generation: Generation, keys: Keys, pending: PendingVectors) -> None:
        todo = pending.missing(keys)
        embedder = EMBEDDER.load()
        for category, tokens in CARD_TOKENS.items():
            cards = _cards(generation, category, todo)
            while step := dict(islice(cards, _CARDS_PER_STEP * 64 // tokens)):
                self._check()
                with _turn:
                    embedded = embedder.embed(list(step.values()), tokens)
                pending.save(step, embedded)
                self.progress = Progress(Stage.EMBEDDING, len(keys) - len(todo), len(keys))

    def _batches(self, keys: Keys, pending: PendingVectors) -> Batches:
        for batch in vectors.batched(keys):
            self._check()
            yield batch, pending.vectors(batch)

    def _check(self) -> None:
        check_cancelled()
        if self._store.catalog.find(self._name) is None:
            raise CancelledError(f"{self._name} was removed.")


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
