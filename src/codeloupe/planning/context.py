"""What the nodes of one run of one plan share."""

import functools
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace

from codeloupe.errors import CodeloupeError
from codeloupe.ingestion.stopping import Stop, StoppedError
from codeloupe.ingestion.workers import WorkerPool, Workers
from codeloupe.jobs import cancelled_by
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.models import Task
from codeloupe.planning.editing.outline import Outline, outline
from codeloupe.planning.locating.locator import Locator
from codeloupe.planning.records import Record, Records
from codeloupe.planning.workspace.workspace import Workspace
from codeloupe.tools.graphs import SourceGraph
from codeloupe.tools.resources import Resources
from codeloupe.verification.checker import Checker

NEEDS_A_MODEL = (
    "Writing code needs a model. Choose one in Settings (CODELOUPE_PROVIDER), or export the "
    "brief for a colleague or a coding agent."
)
_STOPPED = "It was stopped. Finished steps are kept, and it can be resumed."
_LOG_LINES = 300


@dataclass(frozen=True)
class Parts:
    resources: Resources
    checker: Checker
    locator: Locator
    records: Records
    workers: Workers


class PlanContext:
    def __init__(self, parts: Parts, plan_id: str, stop: threading.Event) -> None:
        self.resources, self.checker, self.locator = parts.resources, parts.checker, parts.locator
        self.settings = parts.resources.settings()
        self.record = parts.records.get(plan_id)
        self.outline: Callable[[str, str], Outline] = functools.lru_cache(32)(self._outline)
        self._parts, self._stop = parts, stop

    @functools.cached_property
    def assistant(self) -> Assistant | None:
        return self.resources.models.assistant(Task.PLAN)

    @functools.cached_property
    def workspace(self) -> Workspace:
        return Workspace(self.resources.store, self.record.plan)

    @functools.cached_property
    def graph(self) -> SourceGraph:
        return self.resources.graphs.of(self.record.plan.source)

    def writer(self) -> Assistant:
        if self.assistant is None:
            raise CodeloupeError(NEEDS_A_MODEL)
        return self.assistant

    def save(self, record: Record) -> None:
        record = replace(record, log=self.record.log)
        self._parts.records.save(record)
        self.record = record

    def say(self, line: str) -> None:
        """Add to the log, which is also the live progress."""
        self.record = replace(self.record, log=(*self.record.log, line)[-_LOG_LINES:])
        self.save(self.record)

    def stoppable(self) -> AbstractContextManager[None]:
        """In this block, Stop also abandons a request to the model."""
        return cancelled_by(self._stop, _STOPPED)

    def check_stop(self) -> None:
        if self._stop.is_set():
            raise StoppedError(_STOPPED)

    def check_wanted(self) -> None:
        """Also notice that the source was removed, perhaps by another process."""
        self.check_stop()
        if not self._parts.records.has(self.record.plan.id):
            raise StoppedError("The plan was erased with its source.")

    def _outline(self, path: str, text: str) -> Outline:
        with closing(WorkerPool(self._parts.workers, self.settings, Stop())) as pool:
            return pool.call(outline, path, text)
