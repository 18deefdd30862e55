"""Answers that are written in the background, so that they outlive the page that asked."""

import threading
from collections.abc import Iterator

from codeloupe.answering.model import Answer, Event, EventKind
from codeloupe.jobs import CancelledError, cancelled_by

_CLOSING_SECONDS = 5


class Run:
    def __init__(self, conversation: str, question: str, position: int) -> None:
        self.conversation = conversation
        self.question = question
        self.position = position
        """How many turns the conversation had stored before."""
        self.steps: list[str] = []
        """The pipeline's nodes that have begun."""
        self.stopped = threading.Event()
        self.finished = threading.Event()
        self.answer: Answer | None = None
        self.error: Exception | None = None

    @property
    def is_active(self) -> bool:
        return not (self.finished.is_set() or self.stopped.is_set())

    def follow(self, events: Iterator[Event]) -> None:
        try:
            with cancelled_by(self.stopped):
                for event in events:
                    if event.kind is EventKind.STATE:
                        self.steps.append(event.text)
                    self.answer = event.answer
        except CancelledError:
            pass
        except Exception as error:
            self.error = error


class Runs:
    def __init__(self) -> None:
        self._runs: list[Run] = []

    def start(self, run: Run, events: Iterator[Event]) -> None:
        def work() -> None:
            try:
                run.follow(events)
            finally:
                self._runs.remove(run)
                run.finished.set()

        self._runs.append(run)
        threading.Thread(target=work, name="answer", daemon=True).start()

    def active(self, conversation: str) -> list[Run]:
        return [r for r in self._runs.copy() if r.conversation == conversation and r.is_active]

    def stop(self, conversation: str) -> None:
        for run in self.active(conversation):
            run.stopped.set()

    def close(self) -> None:
        for run in self._runs.copy():
            run.stopped.set()
            run.finished.wait(_CLOSING_SECONDS)
