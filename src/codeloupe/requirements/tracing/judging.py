"""A run of the judge over many requirements. Each batch is stored, so any run can be resumed."""

from collections.abc import Sequence

from codeloupe.jobs import CancelledError, Job, check_cancelled, waiting_out_limits
from codeloupe.requirements.tracing.cases import Case
from codeloupe.requirements.tracing.further_code import FurtherCode
from codeloupe.requirements.tracing.judge import Judge
from codeloupe.requirements.tracing.judgements import Judgements
from codeloupe.requirements.tracing.model import JudgingState, TraceRow

JudgingJob = Job[tuple[int, int], None]
"""Its progress is the number of rows that are judged, and the number that can be."""


class JudgingRun:
    """The rows with candidate code that the current model has not judged yet."""

    def __init__(
        self, judge: Judge, judgements: Judgements, rows: Sequence[TraceRow], code: FurtherCode
    ) -> None:
        self._judge = judge
        self._judgements = judgements
        rows = [row for row in rows if row.candidates]
        self._total = len(rows)
        self._waiting = [
            Case(row, code)
            for row, stored in zip(rows, judgements.of(rows, code), strict=True)
            if stored is None or stored.verdict is None or stored.model != judge.name
        ]

    def finish(self) -> None:
        """Judge them all on this thread. A lasting rate limit is raised, and not waited out."""
        while self._waiting:
            self._judge_a_batch()

    def as_job(self) -> JudgingJob:
        def work(job: JudgingJob) -> None:
            while self._waiting:
                check_cancelled()
                waiting_out_limits(self._judge_a_batch)
                job.progress = self._progress()

        return Job(work, self._progress())

    def _progress(self) -> tuple[int, int]:
        return self._total - len(self._waiting), self._total

    def _judge_a_batch(self) -> None:
        """One request. A case that the model is not done with stays at the front."""
        for case, judgement in self._judge.judge(self._judge.next_batch(self._waiting)):
            self._judgements.save(case.lead, judgement)
            self._waiting.remove(case)


def state_of(job: JudgingJob) -> JudgingState:
    is_running = job.is_running  # read first, so that a finished run has its final figures
    error = "" if job.error is None or isinstance(job.error, CancelledError) else str(job.error)
    return JudgingState(*job.progress, is_running, job.resumes_at, error)
