"""Background jobs: progress, cancelling, and waiting out a rate limit.

Cancelling is cooperative. Work calls `check_cancelled`, `sleep` or `holding`, which raise
`CancelledError` once its job, or an enclosing `cancelled_by` block, is cancelled.
"""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Generic, Self, TypeVar

from filelock import BaseFileLock, Timeout

from codeloupe.errors import CodeloupeError, TemporaryError

Result = TypeVar("Result")
Progress = TypeVar("Progress")
Key = TypeVar("Key", bound=Hashable)

POLL_SECONDS = 0.05
_CLOSING_SECONDS = 5
_WAITS_IN_A_ROW = 5
_USUAL_WAIT_SECONDS = 30
_LONGEST_WAIT_SECONDS = 900
_STOPPED = "It was stopped."
_signals = ContextVar[tuple[tuple[threading.Event, str], ...]]("signals", default=())
_current: ContextVar["Job[Any, Any] | None"] = ContextVar("job", default=None)
_log = logging.getLogger(__name__)


class CancelledError(CodeloupeError):
    """The work was stopped on request. It is no ModelError, so nothing goes on without a model."""


class Job(Generic[Progress, Result]):
    """Work on a thread of its own. The work is given its job, and sets `progress` as it goes."""

    def __init__(
        self,
        work: Callable[["Job[Progress, Result]"], Result],
        progress: Progress,
        stopped_message: str = _STOPPED,
    ) -> None:
        self.id = uuid.uuid4().hex
        self.progress = progress
        self.result: Result | None = None
        self.error: CodeloupeError | None = None
        self.resumes_at = 0.0
        """While it waits out a rate limit: when it goes on, in seconds since the epoch."""
        self._work = work
        self._stopped_message = stopped_message
        self._cancelled = threading.Event()
        self._finished = threading.Event()

    @property
    def is_running(self) -> bool:
        return not self._finished.is_set()

    @property
    def is_cancelled(self) -> bool:
        return self._cancelled.is_set()

    def start(self) -> Self:
        try:
            threading.Thread(target=self._run, name=f"job-{self.id}", daemon=True).start()
        except RuntimeError:  # the job must end, or whatever waits for it would wait for ever
            self.error = CodeloupeError("No thread could be started. Try again when less runs.")
            self._finished.set()
            raise self.error from None
        return self

    def cancel(self) -> None:
        self._cancelled.set()

    def wait(self, seconds: float | None = None) -> bool:
        """True if it finished in that time."""
        if _current.get() is self:  # the garbage collector can close a workbench on any thread
            raise RuntimeError("A job cannot wait for itself.")
        return self._finished.wait(seconds)

    def _run(self) -> None:
        _current.set(self)
        try:
            with cancelled_by(self._cancelled, self._stopped_message):
                self.result = self._work(self)
        except CodeloupeError as error:
            error.__cause__ = error.__context__ = None
            self.error = error.with_traceback(None)  # the frames would keep indexes open
        except BaseException as error:  # a panic in a Rust library is no Exception
            _log.exception("A background job failed")
            self.error = unexpected_failure(error)
        finally:
            del self._work  # as would whatever the work refers to
            self._finished.set()


class JobRunner(Generic[Key, Progress, Result]):
    """At most one running job for each key. The last job of a key is kept, for its outcome."""

    def __init__(self) -> None:
        self._jobs: dict[Key, Job[Progress, Result]] = {}
        self._lock = threading.Lock()
        self._is_closed = False

    def start(self, key: Key, job: Job[Progress, Result]) -> Job[Progress, Result]:
        """Start the job, or else return the one that is running for this key."""
        with self._lock:
            if self._is_closed:
                raise CancelledError("The workbench is closed. Open a new one.")
            if (running := self._jobs.get(key)) and running.is_running:
                return running
            self._jobs[key] = job
            return job.start()

    def get(self, key: Key) -> Job[Progress, Result] | None:
        return self._jobs.get(key)

    def all(self) -> dict[Key, Job[Progress, Result]]:
        with self._lock:
            return dict(self._jobs)

    def forget(self, key: Key) -> None:
        """Drop a finished job."""
        with self._lock:
            if (job := self._jobs.get(key)) and not job.is_running:
                del self._jobs[key]

    def close(self, seconds: float | None = _CLOSING_SECONDS) -> None:
        """Cancel every job, and give each so long to end."""
        with self._lock:
            self._is_closed = True
        jobs = self.all().values()
        for job in jobs:
            job.cancel()
        for job in jobs:
            job.wait(seconds)


def unexpected_failure(error: BaseException) -> CodeloupeError:
    """An error that is safe to show. The original's message may quote a source or a key."""
    return CodeloupeError(
        f"It failed unexpectedly ({type(error).__name__}). The terminal has the details."
    )


@contextmanager
def cancelled_by(event: threading.Event, message: str = _STOPPED) -> Iterator[None]:
    """Cancel the work in this block when the event is set. A new thread does not inherit it."""
    token = _signals.set((*_signals.get(), (event, message)))
    try:
        yield
    finally:
        _signals.reset(token)


def check_cancelled() -> None:
    for event, message in _signals.get():
        if event.is_set():
            raise CancelledError(message)


def sleep(seconds: float) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        check_cancelled()
        time.sleep(min(left, POLL_SECONDS))


@contextmanager
def holding(lock: BaseFileLock, on_wait: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Hold a file lock. The wait for it can be cancelled."""
    while not lock.is_locked:
        check_cancelled()
        try:
            lock.acquire(timeout=4 * POLL_SECONDS)
        except Timeout:
            on_wait()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def holding_slot(slots: threading.Semaphore, on_wait: Callable[[], object]) -> Iterator[None]:
    """Hold one of a few slots. Take it before any file lock, so that queued work opens no file."""
    while not slots.acquire(timeout=4 * POLL_SECONDS):
        check_cancelled()
        on_wait()
    try:
        yield
    finally:
        slots.release()


def waiting_out_limits(request: Callable[[], Result]) -> Result:
    """Repeat a request after each pause that a provider asks for, where quick retries gave up."""
    job = _current.get()
    for _ in range(_WAITS_IN_A_ROW):
        try:
            return request()
        except TemporaryError as refusal:
            seconds = _USUAL_WAIT_SECONDS if refusal.wait is None else refusal.wait
            if seconds > _LONGEST_WAIT_SECONDS:
                raise
        try:
            if job:
                job.resumes_at = time.time() + seconds
            sleep(seconds)
        finally:
            if job:
                job.resumes_at = 0
    return request()
