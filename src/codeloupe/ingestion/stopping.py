"""Asking long work to stop, and waiting for a lock without ignoring that request."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import BaseFileLock, Timeout

from codeloupe.errors import CodeloupeError


class StoppedError(CodeloupeError):
    """The work was stopped on request."""


class Stop(threading.Event):
    def check(self) -> None:
        if self.is_set():
            raise StoppedError("Ingestion was stopped. The last finished index keeps serving.")

    @contextmanager
    def in_turn(self, turns: threading.Semaphore) -> Iterator[None]:
        """Take a turn before any lock, so that queued work keeps no file open."""
        while not turns.acquire(timeout=0.2):
            self.check()
        try:
            yield
        finally:
            turns.release()

    @contextmanager
    def holding(self, lock: BaseFileLock, on_wait: Callable[[], object]) -> Iterator[None]:
        while not lock.is_locked:
            self.check()
            try:
                lock.acquire(timeout=0.2)
            except Timeout:
                on_wait()
        try:
            yield
        finally:
            lock.release()
