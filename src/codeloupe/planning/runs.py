"""One run of a plan at a time, across threads and processes."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from codeloupe.errors import CodeloupeError

_WAIT_SECONDS = 0.5  # long enough to outlast a page that is only looking at the lock
_CLOSING_SECONDS = 5


class BusyError(CodeloupeError):
    """The plan is being worked on."""


class Runs:
    def __init__(self, home: Path) -> None:
        self._locks = home / "locks"
        self._stops: dict[str, threading.Event] = {}
        self._changed = threading.Condition()
        self._closed = False

    @contextmanager
    def holding(self, plan_id: str) -> Iterator[threading.Event]:
        """Take a plan for this caller alone. The event asks it to stop."""
        lock, stop = self._lock(plan_id), threading.Event()
        try:
            lock.acquire(timeout=_WAIT_SECONDS)
        except Timeout:
            raise BusyError("This plan is running already. Wait for it, or stop it.") from None
        try:
            with self._changed:
                if self._closed:
                    raise CodeloupeError("The workbench is closed. Open a new one.")
                self._stops[plan_id] = stop
            yield stop
        finally:
            with self._changed:
                self._stops.pop(plan_id, None)
                lock.release()
                self._changed.notify_all()

    def in_background(self, held: ExitStack, work: Callable[[], object]) -> None:
        """Hand what the caller holds to a thread, so that there is no moment without the lock."""

        def run(holding: ExitStack) -> None:
            with holding, suppress(CodeloupeError):  # the plan's record has the problem
                work()

        threading.Thread(target=run, args=(held.pop_all(),), name="plan", daemon=True).start()

    def is_running(self, plan_id: str) -> bool:
        if plan_id in self._stops:
            return True
        try:
            with self._lock(plan_id).acquire(timeout=_WAIT_SECONDS / 10, poll_interval=0.01):
                return False
        except Timeout:
            return True

    def stop(self, plan_id: str) -> None:
        if stop := self._stops.get(plan_id):
            stop.set()
        elif self.is_running(plan_id):
            raise BusyError("Another Codeloupe process is running this plan. Stop it there.")

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for stop in self._stops.values():
                stop.set()
            self._changed.wait_for(lambda: not self._stops, _CLOSING_SECONDS)

    def _lock(self, plan_id: str) -> BaseFileLock:
        return FileLock(self._locks / f"plan-{plan_id}", thread_local=False)
