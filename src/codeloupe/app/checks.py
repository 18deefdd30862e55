"""Checks of pasted text that a language model judges in the background."""

from codeloupe.app.application import Application
from codeloupe.jobs import Job
from codeloupe.llm.providers import destination
from codeloupe.storage.catalog import Scope
from codeloupe.verification import accuracy, presentation
from codeloupe.verification.model import Verification

__all__ = ["Checks", "JudgingJob", "accuracy", "presentation"]

JudgingJob = Job[None, Verification]


class Checks:
    def __init__(self, app: Application) -> None:
        self._app = app

    def destination(self) -> str:
        """A sentence that says what the judge is sent, and where."""
        return destination(self._app.settings(), "These sentences and their passages")

    def start_judging(self, text: str, sources: Scope = "all") -> JudgingJob:
        """Do as `verify` does with `judge`, as a job that can be cancelled."""
        jobs, checker = self._app.check_jobs, self._app.checker
        for key in jobs.all():
            jobs.forget(key)  # so that pasted text is not kept
        job = JudgingJob(lambda _: checker.verify(text, sources, judge=True), None)
        return jobs.start(job.id, job)
