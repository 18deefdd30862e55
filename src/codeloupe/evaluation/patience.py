"""Sitting out a provider's rate limit, in a way that can be stopped."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from codeloupe.llm.failures import TransientError

_Result = TypeVar("_Result")
_WAITS_IN_A_ROW = 5
_USUAL_WAIT_SECONDS = 30
_LONGEST_WAIT_SECONDS = 900


class Patience:
    """It goes on where the few quick retries of every request give up."""

    def __init__(self) -> None:
        self.stopping = threading.Event()
        self.resumes_at = 0.0

    def call(self, request: Callable[[], _Result]) -> _Result:
        for _ in range(_WAITS_IN_A_ROW):
            try:
                return request()
            except TransientError as refusal:
                seconds = _USUAL_WAIT_SECONDS if refusal.wait is None else refusal.wait
                if seconds > _LONGEST_WAIT_SECONDS or not self._waited(seconds):
                    raise
        return request()

    def _waited(self, seconds: float) -> bool:
        self.resumes_at = time.time() + seconds
        stopped = self.stopping.wait(seconds)
        self.resumes_at = 0
        return not stopped
