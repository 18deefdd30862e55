"""Leases: a published folder is deleted only when no reader in any process holds one.

A lease is an empty file beside the folder, named after the process's one lock file. It counts
while that lock is held, so it needs no open file of its own and ends if the reader dies.
"""

import shutil
import threading
import uuid
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

from codeloupe.errors import raise_if_out_of_files


class _Reader:
    """This process's lock in one home folder. It is released with the last lease."""

    def __init__(self, locks: Path) -> None:
        self.id = uuid.uuid4().hex[:16]
        lock = FileLock(_reader_file(locks, self.id), thread_local=False)
        lock.acquire()
        weakref.finalize(self, _release, lock)


_readers: weakref.WeakValueDictionary[Path, _Reader] = weakref.WeakValueDictionary()
_registering = threading.Lock()


class Lease:
    """Raises FileNotFoundError if it comes too late to keep the folder."""

    def __init__(self, folder: Path) -> None:
        self._reader: _Reader | None = None
        self._file: Path | None = None
        with _if_writable(), _registering:
            locks = _locks(folder)
            self._reader = _readers[locks] = _readers.get(locks) or _Reader(locks)
            name = f"{folder.name}.{self._reader.id}-{uuid.uuid4().hex[:12]}.lease"
            self._file = folder.with_name(name)
            self._file.touch()
        if _tombstone(folder).exists():
            self.release()
            raise FileNotFoundError(f"{folder.name} is being deleted")

    def release(self) -> None:
        if self._file:
            with suppress(OSError):
                self._file.unlink()
        self._reader = None


def delete_if_unused(folder: Path) -> None:
    """Delete a folder that is no longer published. Whatever resists is tried again next time."""
    if _is_leased(folder):
        return
    # Each side writes its file before it looks for the other's, so they cannot both miss.
    with _if_writable():
        _tombstone(folder).touch()
    if not _is_leased(folder):
        shutil.rmtree(folder, ignore_errors=True)
    if not folder.exists():
        _tombstone(folder).unlink(missing_ok=True)


def _is_leased(folder: Path) -> bool:
    """Clears away the leases of dead readers as it goes."""
    try:
        for lease in folder.parent.glob(f"{folder.name}.*.lease"):
            reader = lease.suffixes[-2][1:].partition("-")[0]
            lock = FileLock(_reader_file(_locks(folder), reader), timeout=0)
            lock.acquire()
            _release(lock)
            lease.unlink(missing_ok=True)
    except OSError:  # a Timeout is one too
        return True
    return False


@contextmanager
def _if_writable() -> Iterator[None]:
    """A full or read-only disk must not stop a reader, nor a deletion that would make room."""
    try:
        yield
    except OSError as error:
        raise_if_out_of_files(error)


def _release(lock: BaseFileLock) -> None:
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()


def _locks(folder: Path) -> Path:
    return folder.parents[3] / "locks"  # home/sources/<source>/<part>/<folder>


def _reader_file(locks: Path, reader: str) -> Path:
    return locks / f"{reader}.reader"


def _tombstone(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.deleting")
