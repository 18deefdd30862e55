"""The home folder as a whole: the catalog, and this process's open indexes."""

import sqlite3
import threading
from pathlib import Path

from codeloupe.errors import NotFoundError, StorageError
from codeloupe.storage import vectors
from codeloupe.storage.catalog import Catalog, Scope, SourceRecord
from codeloupe.storage.database import Database
from codeloupe.storage.generation import Generation
from codeloupe.storage.home import SourceFolder, collect, sweep
from codeloupe.storage.vectors import VectorIndex


class Store:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.database = Database(home)
        self.catalog = Catalog(self.database)
        self._generations: dict[str, Generation] = {}
        self._vectors: dict[str, VectorIndex] = {}
        self._opening_text = threading.Lock()
        self._opening_vectors = threading.Lock()

    def folder(self, name: str) -> SourceFolder:
        return SourceFolder(self.home, name)

    def generation(self, record: SourceRecord) -> Generation:
        """Open what the record points to, or its successor if that was collected meanwhile."""
        if record.generation is None:
            raise NotFoundError(
                f"{record.name} has not been ingested yet. Press Ingest in Sources."
            )
        folder = self.folder(record.name).generations / record.generation
        try:
            with self._opening_text:
                opened = self._generations.get(record.name)
                if opened is None or opened.folder != folder:
                    opened = self._generations[record.name] = Generation(record.name, folder)
                return opened
        except (OSError, ValueError, EOFError, sqlite3.DatabaseError) as error:
            if (latest := self.catalog.get(record.name)).generation != record.generation:
                return self.generation(latest)
            raise StorageError(
                f"The index of {record.name} cannot be opened ({error}). Update it to rebuild it."
            ) from error

    def vectors(self, record: SourceRecord) -> VectorIndex | None:
        if record.vectors is None or not vectors.is_current(record.vectors):
            return None
        folder = self.folder(record.name).vectors / record.vectors
        try:
            with self._opening_vectors:
                opened = self._vectors.get(record.name)
                if opened is None or opened.folder != folder:
                    opened = self._vectors[record.name] = VectorIndex(folder)
                return opened
        except (OSError, ValueError, EOFError) as error:
            if (latest := self.catalog.get(record.name)).vectors != record.vectors:
                return self.vectors(latest)
            raise StorageError(f"The vectors of {record.name} cannot be opened.") from error

    def collect_generations(self, name: str) -> None:
        """Delete superseded and unfinished generations. The caller holds the text lock."""
        record = self.catalog.find(name)
        collect(self.folder(name).generations, record.generation if record else None)

    def collect_vectors(self, name: str) -> None:
        """Delete superseded and unfinished vector folders. The caller holds the vector lock."""
        record = self.catalog.find(name)
        collect(self.folder(name).vectors, record.vectors if record else None)

    def in_scope(self, scope: Scope) -> list[SourceRecord]:
        """Look the scope up, and let go of any source that another process has removed."""
        records = self.catalog.in_scope(scope)
        if scope == "all":
            for name in {*self._generations, *self._vectors} - {record.name for record in records}:
                self.release(name)
        return records

    def sweep(self) -> None:
        sweep(self.home, lambda: [record.name for record in self.catalog.all()])

    def release(self, name: str) -> None:
        """Let go of a source's open indexes. Queries in flight keep theirs."""
        self._generations.pop(name, None)
        self._vectors.pop(name, None)

    def close(self) -> None:
        self._generations.clear()
        self._vectors.clear()
        self.database.close()
