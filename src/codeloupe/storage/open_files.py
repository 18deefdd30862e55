"""Staying under the system's limit on open files, however many sources there are."""

import errno
import random
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, Protocol, TypeVar

import psutil

from codeloupe.errors import OutOfFilesError

_HIGHEST_LIMIT = 4096  # each open index also holds memory and threads
_PAUSE_SECONDS = 0.01
_PAUSES = 200


class _Closable(Protocol):
    def close(self) -> object: ...


Resource = TypeVar("Resource", bound=_Closable)


class Pool:
    """Keeps one resource open for every `files_each` files that the process may open."""

    def __init__(self, files_each: int) -> None:
        self.members: set[Pooled[Any]] = set()
        self._files_each = files_each
        self._admitting = threading.Lock()

    def admit(self, member: "Pooled[Any]") -> None:
        with self._admitting:
            while len(self.members) >= max(1, min(_limit(), _HIGHEST_LIMIT) // self._files_each):
                if not self.close_one():
                    time.sleep(_PAUSE_SECONDS)
            self.members.add(member)

    def close_one(self) -> bool:
        """At random: searches go round the sources, so the least recently used is needed next."""
        members = list(self.members.copy())
        random.shuffle(members)
        return any(member.close_if_idle() for member in members)


class Pooled(Generic[Resource]):
    """A resource that is opened on use, by one thread at a time, and may be closed in between."""

    def __init__(self, pool: Pool, open_resource: Callable[[], Resource]) -> None:
        self._pool = pool
        self._open = open_resource
        self._resource: Resource | None = None
        self._lock = threading.Lock()

    @contextmanager
    def use(self) -> Iterator[Resource]:
        with self._lock:
            if self._resource is None:
                try:
                    self._pool.admit(self)
                    self._resource = self._open()
                except BaseException:
                    self._pool.members.discard(self)
                    raise
            yield self._resource

    def close_if_idle(self) -> bool:
        """It never waits for a lock, so a finalizer may call it."""
        if not self._lock.acquire(blocking=False):
            return False
        try:
            resource, self._resource = self._resource, None
            if resource is not None:
                resource.close()
            return True
        finally:
            self._pool.members.discard(self)
            self._lock.release()


TEXT_DATABASES = Pool(files_each=8)
CHROMA_FOLDERS = Pool(files_each=48)


def make_room(files: int) -> None:
    """Close idle indexes, and wait a moment for busy ones, until this many files can be opened."""
    for _ in range(_PAUSES):
        if has_room(files):
            return
        if not (CHROMA_FOLDERS.close_one() or TEXT_DATABASES.close_one()):
            time.sleep(_PAUSE_SECONDS)
    raise OutOfFilesError


def has_room(files: int) -> bool:
    if sys.platform == "win32":  # its limit is in the millions
        return True
    try:
        return bool(psutil.Process().num_fds() + files <= _limit())
    except OSError as error:  # counting takes a file too
        return error.errno not in (errno.EMFILE, errno.ENFILE)


def _limit() -> int:
    if sys.platform == "win32":
        return _HIGHEST_LIMIT
    import resource

    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return sys.maxsize if limit == resource.RLIM_INFINITY else limit
