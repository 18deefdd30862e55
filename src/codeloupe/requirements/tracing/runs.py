"""A run of the judge over many requirements. Each batch is stored, so any run can be resumed."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from codeloupe.errors import CodeloupeError
from codeloupe.jobs import CancelledError, cancelled_by
from codeloupe.llm.failures import TransientError
from codeloupe.requirements.tracing.judge import Judge
from codeloupe.requirements.tracing.judgements import Judgements
from codeloupe.requirements.tracing.model import TraceRow

_USUAL_WAIT_SECONDS = 30
_WAITS_IN_A_ROW = 5
_SECONDS_TO_STOP = 2


@dataclass(frozen=True)
class RunState:
    done: int
    total: int
    is_running: bool = True
    resumes_at: float = 0
    """While it waits for a rate limit to clear: the time, in seconds since the epoch."""
    error: str = ""


class Run:
    def __init__(self, judge: Judge, judgements: Judgements, leads: Sequence[TraceRow]) -> None:
        self._judge = judge
        self._judgements = judgements
        stored = judgements.of(leads)
        asked = [
            (lead, found) for lead, found in zip(leads, stored, strict=True) if lead.candidates
        ]
        self._waiting = [
            lead
            for lead, found in asked
            if found is None or found.verdict is None or found.model != judge.name
        ]
        self.state = RunState(len(asked) - len(self._waiting), len(asked))
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self.work, args=(_WAITS_IN_A_ROW,), daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(_SECONDS_TO_STOP)
        self.state = replace(self.state, is_running=False, resumes_at=0)

    def work(self, waits: int = 0) -> None:
        """Judge what is left, sitting out up to `waits` refusals in a row."""
        refusals, error = 0, "It stopped on an unexpected error, which is in the log."
        try:
            with cancelled_by(self._stopping), suppress(CancelledError):
                while self._waiting and not self._stopping.is_set():
                    try:
                        self._judge_a_batch()
                        refusals = 0
                    except TransientError as refusal:
                        if (refusals := refusals + 1) > waits:
                            raise
                        self._wait(_USUAL_WAIT_SECONDS if refusal.wait is None else refusal.wait)
            error = ""
        except CodeloupeError as failure:
            error = str(failure)
        finally:
            self.state = replace(self.state, is_running=False, error=error)

    def _judge_a_batch(self) -> None:
        judged = self._judge.judge(self._judge.next_batch(self._waiting))
        for lead, judgement in zip(self._waiting, judged, strict=False):
            self._judgements.save(lead, judgement)
        del self._waiting[: len(judged)]
        self.state = replace(self.state, done=self.state.done + len(judged))

    def _wait(self, seconds: float) -> None:
        self.state = replace(self.state, resumes_at=time.time() + seconds)
        self._stopping.wait(min(seconds, threading.TIMEOUT_MAX))
        self.state = replace(self.state, resumes_at=0)
