"""Evaluation runs as background jobs, which callers follow by id."""

import threading
from dataclasses import replace

from codeloupe.errors import NotFoundError
from codeloupe.evaluation.model import EvaluationJob, JobStatus, Run
from codeloupe.evaluation.runner import Runner
from codeloupe.ingestion.report import Progress
from codeloupe.jobs import Job, JobRunner

_JOBS_REMEMBERED = 100
_SECONDS_TO_STOP = 2  # a slow search must not hold up an exit

_Job = Job[EvaluationJob, Run]


class BackgroundRuns:
    def __init__(self) -> None:
        self._jobs = JobRunner[str, EvaluationJob, Run]()
        self._starting = threading.Lock()

    def start(self, runner: Runner) -> str:
        """Return the job's id. A set that is running on the same sources is not started twice."""

        def work(job: _Job) -> Run:
            def report(progress: Progress) -> None:
                job.progress = replace(job.progress, done=progress.done)

            return runner.run(report)

        golden, sources = runner.golden, runner.sources
        with self._starting:
            for running in self.running():
                if (running.golden, running.sources) == (golden.name, sources):
                    return running.id
            for old in list(self._jobs.all())[:-_JOBS_REMEMBERED]:
                self._jobs.forget(old)
            total = len(golden.questions)
            progress = EvaluationJob(id="", golden=golden.name, sources=sources, total=total)
            job = Job(work, progress, "The run was stopped.")
            return self._jobs.start(job.id, job).id

    def get(self, job_id: str) -> EvaluationJob:
        return _snapshot(self._job(job_id))

    def running(self) -> list[EvaluationJob]:
        return [_snapshot(job) for job in self._jobs.all().values() if job.is_running]

    def stop(self, job_id: str) -> None:
        """What was measured is kept, and the other questions are stored as failed."""
        self._job(job_id).cancel()

    def close(self) -> None:
        self._jobs.close(_SECONDS_TO_STOP)

    def _job(self, job_id: str) -> _Job:
        if (job := self._jobs.get(job_id)) is None:
            raise NotFoundError(f"There is no evaluation job {job_id!r}. Start the run again.")
        return job


def _snapshot(job: _Job) -> EvaluationJob:
    if job.is_running:
        return replace(job.progress, id=job.id, resumes_at=job.resumes_at)
    if job.error:
        return replace(job.progress, id=job.id, status=JobStatus.FAILED, error=str(job.error))
    return replace(job.progress, id=job.id, status=JobStatus.READY, run=job.result)
