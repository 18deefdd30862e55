"""Ingests that outlive the page that started them."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from codeloupe.errors import CodeloupeError
from codeloupe.ingestion.ingestor import Ingestor
from codeloupe.ingestion.origins import Origin, origin_of_location, origin_of_record, with_included
from codeloupe.ingestion.report import IngestReport, Progress, Stage
from codeloupe.ingestion.repositories import same_origin
from codeloupe.ingestion.samples import sample_folders
from codeloupe.storage.catalog import SourceRecord
from codeloupe.storage.store import Store


@dataclass
class Job:
    """Ends when search works. Calls and vectors then follow by themselves."""

    record: SourceRecord
    progress: Progress
    report: IngestReport | None = None
    error: str = ""

    @property
    def running(self) -> bool:
        return self.report is None and not self.error


class Jobs:
    def __init__(self, store: Store, ingestor: Ingestor) -> None:
        self._store = store
        self._ingestor = ingestor
        self._jobs: dict[str, Job] = {}
        self._threads: dict[str, threading.Thread] = {}
        self._lock = threading.Lock()

    def start(self, origin: Origin, passwords: Sequence[str] = ()) -> Job:
        """Start an ingest, or return the one that is running for this source."""
        name = origin.record.name
        with self._lock:
            if (job := self._jobs.get(name)) and job.running:
                origin.replaces(job.record, self._store.catalog)  # refuses another project
                if not same_origin(job.record, origin.record):
                    raise CodeloupeError(f"{name} is being ingested. Try again when that is done.")
                return job
            job = self._jobs[name] = Job(origin.record, Progress(Stage.SCANNING))
            arguments = (job, origin, passwords)
            self._threads[name] = threading.Thread(target=self._run, args=arguments, daemon=True)
            self._threads[name].start()
            return job

    def start_update(self, name: str, included: Iterable[str] | None, password: str) -> Job:
        origin = origin_of_record(self._store, self._store.catalog.get(name))
        return self.start(with_included(origin, included), [password] if password else [])

    def start_samples(self) -> None:
        for folder in sample_folders():
            self.start(origin_of_location(self._store, folder, None))

    def is_busy(self) -> bool:
        return any(job.running for job in self.latest().values())

    def phase(self, name: str) -> str:
        """Empty when nothing is being done for a source. It changes when a page should redraw."""
        if (job := self._jobs.get(name)) and job.running:
            return "building"
        return "finishing" if self.progress(name) else ""

    def problems(self, name: str) -> list[str]:
        job = self._jobs.get(name)
        background = (work.problem for work in self._ingestor.completions(name))
        return list(filter(None, (job.error if job else "", *background)))

    def latest(self) -> dict[str, Job]:
        with self._lock:
            return dict(self._jobs)

    def dismiss(self, name: str) -> None:
        with self._lock:
            if (job := self._jobs.get(name)) and not job.running:
                del self._jobs[name]

    def progress(self, name: str) -> Progress | None:
        """What is being done for a source now, background work included."""
        if (job := self._jobs.get(name)) and job.running:
            return job.progress
        return next((w.progress for w in self._ingestor.completions(name) if w.running), None)

    def join(self, seconds: float | None = None) -> None:
        for thread in list(self._threads.values()):
            thread.join(seconds)

    def _run(self, job: Job, origin: Origin, passwords: Sequence[str]) -> None:
        def record(progress: Progress) -> None:
            job.progress = progress

        try:
            job.report = self._ingestor.ingest(origin, False, record, passwords)
        except CodeloupeError as error:
            job.error = str(error)
        except Exception as error:
            job.error = f"Ingestion failed unexpectedly ({error!r}). The terminal has the details."
            raise
