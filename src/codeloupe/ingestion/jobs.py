"""Ingests that run in the background, so that they outlive the page or request that started them.

A job ends when keyword search works. The call graph and the vectors then follow by themselves.
"""

import threading
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.ingestion.ingestor import Ingestor
from codeloupe.ingestion.origins import Origin, origin_of_record, with_included
from codeloupe.ingestion.report import IngestReport, IngestStatus, Progress, Stage
from codeloupe.ingestion.repositories import same_origin
from codeloupe.jobs import Job, JobRunner
from codeloupe.storage.catalog import SourceRecord
from codeloupe.storage.store import Store

_JOBS_REMEMBERED = 200


class _State(NamedTuple):
    record: SourceRecord
    progress: Progress = Progress(Stage.SCANNING)
    files_read: int = 0


_Job = Job[_State, IngestReport]


class IngestJobs:
    def __init__(self, store: Store, ingestor: Ingestor) -> None:
        self._store = store
        self._ingestor = ingestor
        self._by_source = JobRunner[str, _State, IngestReport]()
        self._by_id: dict[str, _Job] = {}
        self._lock = threading.Lock()

    def start(self, origin: Origin, passwords: Sequence[str] = ()) -> str:
        """Return the id of a new job, or of the one that is already ingesting this source."""
        name = origin.record.name
        new = _Job(lambda job: self._ingest(job, origin, passwords), _State(origin.record))
        job = self._by_source.start(name, new)
        if job is not new:
            origin.replaces(job.progress.record, self._store.catalog)  # refuses another project
            running = job.progress.record
            asks_for_more = bool(passwords) or running.included != origin.record.included
            if asks_for_more or not same_origin(running, origin.record):
                raise CodeloupeError(f"{name} is being ingested. Try again when that is done.")
        with self._lock:
            ended = [old.id for old in self._by_id.values() if not old.is_running]
            for job_id in ended[:-_JOBS_REMEMBERED]:
                del self._by_id[job_id]
            self._by_id[job.id] = job
        return job.id

    def start_update(self, name: str, included: Iterable[str] | None, password: str) -> str:
        origin = origin_of_record(self._store, self._store.catalog.get(name))
        return self.start(with_included(origin, included), [password] if password else [])

    def status(self, job_id: str) -> IngestStatus:
        if (job := self._by_id.get(job_id)) is None:
            raise NotFoundError(f"There is no ingest job {job_id!r}. Jobs end with the server.")
        return _status(job)

    def latest(self) -> dict[str, IngestStatus]:
        """Each source's last job."""
        return {name: _status(job) for name, job in self._by_source.all().items()}

    def dismiss(self, name: str) -> None:
        self._by_source.forget(name)

    def join(self, names: Collection[str] | None = None) -> None:
        """Wait for the ingests of these sources, or of all."""
        for name, job in self._by_source.all().items():
            if names is None or name in names:
                job.wait()

    def close(self) -> None:
        self._by_source.close(seconds=None)

    def _ingest(self, job: _Job, origin: Origin, passwords: Sequence[str]) -> IngestReport:
        def record(progress: Progress) -> None:
            is_reading = progress.stage is Stage.READING  # later stages count other things
            files_read = progress.done if is_reading else job.progress.files_read
            job.progress = _State(origin.record, progress, files_read)

        return self._ingestor.ingest(origin, False, record, passwords)


def _status(job: _Job) -> IngestStatus:
    is_running = job.is_running  # read first, so that a finished job always has its outcome
    state = job.progress
    report, error = (None, None) if is_running else (job.result, job.error)
    return IngestStatus(
        job_id=job.id,
        source=state.record.name,
        is_running=is_running,
        progress=state.progress,
        files_parsed=len(report.indexed) + len(report.unchanged) if report else state.files_read,
        report=report,
        error=str(error or ""),
    )
