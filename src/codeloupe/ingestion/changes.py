"""Looking for files that changed since indexing. A large source takes seconds, so no page waits."""

import threading
import time
from collections.abc import Sequence
from datetime import datetime

from codeloupe.errors import CodeloupeError
from codeloupe.ingestion.ingestor import Ingestor
from codeloupe.ingestion.report import Source
from codeloupe.text.wording import some_of

_PATIENCE_SECONDS = 0.2
_RESTING_SECONDS = 5
_FILES_NAMED = 3
_OUTDATED = "Indexed by an earlier version of Codeloupe, which read files less well. Press Update."


class ChangeWatcher:
    def __init__(self, ingestor: Ingestor) -> None:
        self._ingestor = ingestor
        self._notices: dict[tuple[str, datetime | None], str] = {}
        self._resting_until = 0.0
        self._thread: threading.Thread | None = None
        self._starting = threading.Lock()
        self._is_closed = False

    @property
    def is_looking(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def look(self, sources: Sequence[Source]) -> None:
        """Start to look, unless that was just done, and wait as long as a small source takes."""
        with self._starting:
            if self.is_looking or time.monotonic() < self._resting_until:
                return
            thread = threading.Thread(target=self._run, args=(sources,), daemon=True)
            thread.start()
            self._thread = thread
        self.join(_PATIENCE_SECONDS)

    def notices(self, sources: Sequence[Source]) -> dict[str, str]:
        """By name, what the last look found for each source that was not indexed again since."""
        found = {s.name: self._notices.get((s.name, s.indexed_at), "") for s in sources}
        return {name: notice for name, notice in found.items() if notice}

    def join(self, seconds: float | None = None) -> None:
        if self._thread:
            self._thread.join(seconds)

    def close(self) -> None:
        self._is_closed = True
        self.join()

    def _run(self, sources: Sequence[Source]) -> None:
        self._notices = {
            (source.name, source.indexed_at): self._notice(source.name)
            for source in sources
            if source.indexed_at and not self._is_closed
        }
        self._resting_until = time.monotonic() + _RESTING_SECONDS

    def _notice(self, name: str) -> str:
        try:
            changed = self._ingestor.changed_files(name)
            if self._ingestor.is_outdated(name):
                return _OUTDATED
        except CodeloupeError as error:
            return f"{error} The index still serves."
        named = some_of(changed, _FILES_NAMED)
        return named and f"Changed since it was indexed: {named}. Press Update."
