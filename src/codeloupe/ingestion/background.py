"""Work that completes a source after its keywords are published."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable

from filelock import BaseFileLock

from codeloupe.errors import CodeloupeError
from codeloupe.ingestion.report import OnProgress, Progress, Stage
from codeloupe.ingestion.stopping import Stop
from codeloupe.ingestion.workers import Workers
from codeloupe.settings import Settings
from codeloupe.storage.catalog import SourceRecord
from codeloupe.storage.home import plain_storage_errors
from codeloupe.storage.store import Store


class Completion(ABC):
    """Brings one part of a source up to its current generation, on a thread of its own."""

    def __init__(
        self,
        store: Store,
        name: str,
        settings: Settings,
        workers: Workers,
        after: "Completion | None" = None,
    ) -> None:
        self.progress = Progress(Stage.WAITING)
        self.problem = ""
        self._store = store
        self._name = name
        self._settings = settings
        self._workers = workers
        self._stop = Stop()
        self._thread = threading.Thread(target=self._run, args=(after,), daemon=True)
        self._thread.start()

    @staticmethod
    @abstractmethod
    def is_needed(store: Store, record: SourceRecord, settings: Settings) -> bool: ...

    @abstractmethod
    def _work(self) -> None: ...

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def wait(self, progress: OnProgress) -> None:
        while self.running:
            self._thread.join(0.1)
            progress(self.progress)

    def stop(self) -> None:
        self._stop.set()
        while self.running and self.progress.stage is not Stage.LOADING_MODEL:
            self._thread.join(0.1)  # a download cannot be interrupted, so nobody waits for one

    def _run(self, after: "Completion | None") -> None:
        try:
            if after:
                after.wait(lambda _: self._stop.check())
            with plain_storage_errors("Search keeps working."):
                self._work()
        except CodeloupeError as error:
            self.problem = "" if self._stop.is_set() else str(error)
        except Exception as error:
            self.problem = (
                f"{self.progress.stage.capitalize()} failed ({error!r}). Search keeps working."
            )
            raise

    def _keep_up(self, lock: BaseFileLock, catch_up: Callable[[SourceRecord], None]) -> None:
        """Build and attach this part, and again if the source was updated meanwhile."""
        with self._stop.holding(lock, self._on_wait):
            while record := self._store.catalog.find(self._name):
                if not self.is_needed(self._store, record, self._settings):
                    break
                catch_up(record)

    def _on_wait(self) -> None:
        self.progress = Progress(Stage.WAITING)
