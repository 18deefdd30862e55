"""Where things live under the home folder, and the locks that order writers."""

import hashlib
import os
import shutil
import sqlite3
import stat
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_fixed

from codeloupe.errors import OutOfFilesError, StorageError, raise_if_out_of_files
from codeloupe.storage.open_files import has_room

_WINDOWS_SHARING_ERRORS = (32, 33)


class SourceFolder:
    """One source's generations and vector folders. A path is never used twice."""

    def __init__(self, home: Path, name: str) -> None:
        key = hashlib.sha256(name.encode()).hexdigest()[:16]
        self.name = name
        self.root = home / "sources" / key
        self.uploads = home / "uploads" / key
        self.generations = self.root / "generations"
        self.vectors = self.root / "vectors"
        self.graphs = self.root / "graphs"
        self.clone = self.root / "clone"
        self.history = self.root / "history.git"
        self.unpublished_embeddings = self.root / "embeddings.sqlite"
        self._locks = home / "locks" / key

    def text_lock(self) -> BaseFileLock:
        return FileLock(self._locks.with_suffix(".text"))

    def graph_lock(self) -> BaseFileLock:
        return FileLock(self._locks.with_suffix(".graph"))

    def vector_lock(self) -> BaseFileLock:
        return FileLock(self._locks.with_suffix(".vectors"))


def unique_name(version: str) -> str:
    return f"{version}-{uuid.uuid4().hex[:12]}"


def flush(folder: Path) -> None:
    """Put a finished build on the disk, so that a power cut cannot publish half of it."""
    for file in folder.rglob("*"):
        if file.is_file():
            with file.open("r+b") as opened:
                os.fsync(opened.fileno())


# On Windows, scanners and Chroma's own threads hold a file for a moment after it is closed.
@retry(
    retry=retry_if_exception_type(OSError),
    stop=stop_after_attempt(5),
    wait=wait_fixed(0.2),
    reraise=True,
)
def erase(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder, onerror=_retry_writable)


def _retry_writable(remove: Callable[[str], object], path: str, _: object) -> None:
    Path(path).chmod(stat.S_IRWXU)  # git marks its objects read-only, which Windows enforces
    remove(path)


@contextmanager
def plain_storage_errors(outcome: str) -> Iterator[None]:
    """Turn a failure of the disk into a message that ends with what it means for the user."""
    try:
        yield
    except OSError as error:
        raise_if_out_of_files(error)
        file = error.filename or "a file in the home folder"
        if getattr(error, "winerror", None) in _WINDOWS_SHARING_ERRORS:
            cause = f"Another program is holding {file}. Close it and try again."
        else:
            cause = f"Cannot use {file}: {error.strerror or error}. Fix that and try again."
        raise StorageError(f"{cause} {outcome}".strip()) from error
    except sqlite3.DatabaseError as error:
        if not has_room(2):  # SQLite does not say why a database or its journal would not open
            raise OutOfFilesError from error
        cause = f"Cannot use a database in the home folder: {error}. Fix that and try again."
        raise StorageError(f"{cause} {outcome}".strip()) from error
