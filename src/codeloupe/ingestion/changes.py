"""Checking for files that changed since indexing, in the background: it can take seconds."""

import threading
import time
from collections.abc import Sequence
from datetime import datetime

from codeloupe.errors import CodeloupeError
from codeloupe.ingestion.ingestor import Ingestor
from codeloupe.ingestion.report import Source
from codeloupe.jobs import Job, check_cancelled
from codeloupe.text.wording import some_of

_QUICK_CHECK_SECONDS = 0.2
_SECONDS_BETWEEN_CHECKS = 5
_FILES_NAMED = 3
_OUTDATED = "Indexed by an earlier version of Codeloupe, which read files less well. Press Update."


class ChangeWatcher:
    def __init__(self, ingestor: Ingestor) -> None:
        self._ingestor = ingestor
        self._notices: dict[tuple[str, datetime | None], str] = {}
        self._next_check_at = 0.0
        self._job: Job[None, None] | None = None
        self._starting = threading.Lock()
        self._is_closed = False

    @property
    def is_checking(self) -> bool:
        return self._job is not None and self._job.is_running

    def check(self, sources: Sequence[Source]) -> None:
        """Start a check, unless one was just made, and wait as long as a small source takes."""
        with self._starting:
            if self._is_closed or self.is_checking or time.monotonic() < self._next_check_at:
                return
            self._job = Job[None, None](lambda _: self._check(sources), None).start()
        self.join(_QUICK_CHECK_SECONDS)

    def notices(self, sources: Sequence[Source]) -> dict[str, str]:
        """By name, what the last check found for each source that was not indexed again since."""
        found = {s.name: self._notices.get((s.name, s.indexed_at), "") for s in sources}
        return {name: notice for name, notice in found.items() if notice}

    def join(self, seconds: float | None = None) -> None:
        if self._job:
            self._job.wait(seconds)

    def close(self) -> None:
        with self._starting:
            self._is_closed = True
        if self._job:
            self._job.cancel()
        self.join()

    def _check(self, sources: Sequence[Source]) -> None:
        self._notices = {
            (source.name, source.indexed_at): self._notice(source.name)
            for source in sources
            if source.indexed_at
        }
        self._next_check_at = time.monotonic() + _SECONDS_BETWEEN_CHECKS

    def _notice(self, name: str) -> str:
        check_cancelled()
        try:
            changed = self._ingestor.changed_files(name)
            if self._ingestor.is_outdated(name):
                return _OUTDATED
        except CodeloupeError as error:
            return f"{error} The index still serves."
        named = some_of(changed, _FILES_NAMED)
        return named and f"Changed since it was indexed: {named}. Press Update."
