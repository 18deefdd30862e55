"""Runs each plan as a job, one run at a time across threads and processes."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from codeloupe.errors import CodeloupeError
from codeloupe.jobs import POLL_SECONDS, Job, JobRunner, check_cancelled

_LOCK_SECONDS = 0.5  # long enough to outlast `is_running`, which takes the lock for a moment
_STOPPING_SECONDS = 5
_STOPPED = "It was stopped. Finished steps are kept, and it can be resumed."


class BusyError(CodeloupeError):
    """The plan is being worked on."""


class Runs:
    def __init__(self, home: Path) -> None:
        self._locks = home / "locks"
        self._jobs = JobRunner[str, None, None]()
        self._is_closed = False

    @contextmanager
    def holding(self, plan_id: str) -> Iterator[None]:
        """Hold a plan's file lock, or raise BusyError."""
        if self._is_closed:
            raise CodeloupeError("The workbench is closed. Open a new one.")
        try:
            locked = self._lock(plan_id).acquire(timeout=_LOCK_SECONDS)
        except Timeout:
            raise BusyError("This plan is running already. Wait for it, or stop it.") from None
        with locked:
            yield

    def start(self, plan_id: str, held: ExitStack, work: Callable[[], None]) -> Job[None, None]:
        """Start a job that takes over the lock in `held`, so that it is never free in between."""
        if previous := self._jobs.get(plan_id):
            previous.wait()  # it has released the lock, so it is about to end
        lock = held.pop_all()

        def run(_: Job[None, None]) -> None:
            with lock:
                work()

        try:
            return self._jobs.start(plan_id, Job(run, None, _STOPPED))
        except Exception:
            lock.close()
            raise

    def is_running(self, plan_id: str) -> bool:
        if (job := self._jobs.get(plan_id)) and job.is_running:
            return True
        try:
            with self._lock(plan_id).acquire(timeout=_LOCK_SECONDS / 10, poll_interval=0.01):
                return False
        except Timeout:
            return True

    def stop(self, plan_id: str) -> None:
        if (job := self._jobs.get(plan_id)) and job.is_running:
            job.cancel()
        elif self.is_running(plan_id):
            raise BusyError("Another Codeloupe process is running this plan. Stop it there.")

    def close(self) -> None:
        self._is_closed = True
        self._jobs.close()

    def _lock(self, plan_id: str) -> BaseFileLock:
        return FileLock(self._locks / f"plan-{plan_id}", thread_local=False)


def wait_for(job: Job[None, None]) -> None:
    """Raise the job's error, if any. Cancelling or interrupting the caller stops the job too."""
    try:
        while not job.wait(POLL_SECONDS):
            check_cancelled()
    except BaseException:
        job.cancel()
        job.wait(_STOPPING_SECONDS)
        raise
    if job.error:
        raise job.error
