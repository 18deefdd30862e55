"""Runs in the background."""

import logging
import threading
import uuid
from dataclasses import replace

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.evaluation.model import EvaluationJob, JobStatus
from codeloupe.evaluation.runner import Runner
from codeloupe.evaluation.scorer import UNEXPECTED
from codeloupe.ingestion.report import Progress

_JOBS_REMEMBERED = 100
_SECONDS_TO_STOP = 2  # a slow search must not hold up an exit
_log = logging.getLogger(__name__)


class _Worker:
    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.job = EvaluationJob(
            id=uuid.uuid4().hex,
            golden=runner.golden.name,
            sources=runner.sources,
            total=len(runner.golden.questions),
        )
        self.thread = threading.Thread(target=self._work, daemon=True)

    def _work(self) -> None:
        try:
            run = self.runner.run(self._advance)
            self.job = replace(self.job, status=JobStatus.READY, run=run)
        except CodeloupeError as error:
            self.job = replace(self.job, status=JobStatus.FAILED, error=str(error))
        except Exception:
            _log.exception("An evaluation failed")
            self.job = replace(self.job, status=JobStatus.FAILED, error=UNEXPECTED)

    def _advance(self, progress: Progress) -> None:
        self.job = replace(self.job, done=progress.done)


class Jobs:
    def __init__(self) -> None:
        self._workers: dict[str, _Worker] = {}
        self._lock = threading.RLock()

    def start(self, runner: Runner) -> str:
        """A set that is already running on the same sources is not started twice."""
        with self._lock:
            for job in self.running():
                if (job.golden, job.sources) == (runner.golden.name, runner.sources):
                    return job.id
            ended = [id for id, worker in self._workers.items() if not worker.thread.is_alive()]
            for old in ended[:-_JOBS_REMEMBERED]:
                del self._workers[old]
            worker = _Worker(runner)
            worker.thread.start()
            self._workers[worker.job.id] = worker
            return worker.job.id

    def get(self, job_id: str) -> EvaluationJob:
        worker = self._worker(job_id)
        return replace(worker.job, resumes_at=worker.runner.patience.resumes_at)

    def running(self) -> list[EvaluationJob]:
        with self._lock:
            return [j for j in map(self.get, self._workers) if j.status is JobStatus.PROCESSING]

    def stop(self, job_id: str) -> None:
        """What was measured is kept, and the other questions are stored as failed."""
        self._worker(job_id).runner.patience.stopping.set()

    def close(self) -> None:
        with self._lock:
            workers = list(self._workers.values())
        for worker in workers:
            worker.runner.patience.stopping.set()
        for worker in workers:
            worker.thread.join(_SECONDS_TO_STOP)

    def _worker(self, job_id: str) -> _Worker:
        if (worker := self._workers.get(job_id)) is None:
            raise NotFoundError(f"There is no evaluation job {job_id!r}. Start the run again.")
        return worker
