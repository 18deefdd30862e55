"""Ingests that were asked for over HTTP: where they may read, and their ids."""

import os
import threading
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from urllib.request import url2pathname

from codeloupe.app.application import Application
from codeloupe.errors import NotFoundError
from codeloupe.ingestion.git_remote import Remote, parse_remote
from codeloupe.ingestion.jobs import Job
from codeloupe.ingestion.origins import Takeover, origin_of_location
from codeloupe.ingestion.report import IngestReport, Stage
from codeloupe.interfaces.http.bodies import JobStatus
from codeloupe.interfaces.http.errors import ApiError

_JOBS_REMEMBERED = 200


@dataclass
class Ingest:
    job_id: str
    job: Job
    _files_seen: int = 0

    @property
    def repo_id(self) -> str:
        return self.job.record.name

    @property
    def status(self) -> JobStatus:
        return "processing" if self.job.running else "failed" if self.job.error else "ready"

    @property
    def files_parsed(self) -> int:
        if report := self.job.report:
            return len(report.indexed) + len(report.unchanged)
        progress = self.job.progress
        if progress.stage is Stage.READING:  # later stages count other things
            self._files_seen = progress.done
        return self._files_seen

    @property
    def report(self) -> IngestReport | None:
        return self.job.report

    @property
    def error(self) -> str | None:
        return self.job.error or None


class Ingests:
    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._ingests: dict[str, Ingest] = {}
        self._lock = threading.Lock()

    def start(
        self, services: Application, url: str, name: str | None, takeover: Takeover | None
    ) -> Ingest:
        url = url.strip()
        self._check(parse_remote(url) or url)  # before an error can tell whether a path exists
        origin = origin_of_location(services.store, url, name, takeover)
        self._check(origin.where)
        ingest = Ingest(uuid.uuid4().hex, services.jobs.start(origin))
        with self._lock:
            ended = [old for old in self._ingests.values() if not old.job.running]
            for old in ended[:-_JOBS_REMEMBERED]:
                del self._ingests[old.job_id]
            self._ingests[ingest.job_id] = ingest
        return ingest

    def get(self, job_id: str) -> Ingest:
        if (ingest := self._ingests.get(job_id)) is None:
            raise NotFoundError(f"There is no ingest job {job_id!r}. Jobs end with the server.")
        return ingest

    def _check(self, where: Remote | Path | str) -> None:
        if not all(map(self._is_allowed, _local_paths(where))):
            # It does not repeat the location, which may be a mistyped URL with a password.
            raise ApiError(
                HTTPStatus.FORBIDDEN,
                "That is neither a remote git URL nor a full path under an allowed folder. "
                "To ingest a local folder over HTTP, list it in CODELOUPE_API_FOLDERS.",
            )

    def _is_allowed(self, path: str) -> bool:
        if not (path.isprintable() and Path(path).is_absolute()):
            return False
        return any(Path(os.path.realpath(path)).is_relative_to(top) for top in self._folders)


def _local_paths(where: Remote | Path | str) -> list[str]:
    """Every path on this machine from which ingesting could read."""
    if not isinstance(where, Remote):
        return [str(where)]
    if where.url.lower().startswith("file:"):
        rest = where.url.removeprefix("file://").removeprefix("localhost")
        path = url2pathname(rest) if rest.startswith("/") else ""
    elif Path(where.url).is_absolute():
        path = where.url
    else:
        return []
    guesses = (path.rstrip("/") + ending for ending in ("/.git", ".git", ".git/.git"))  # as git's
    return [path, *filter(os.path.lexists, guesses)]
