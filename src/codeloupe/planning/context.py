"""What the nodes of a plan's flow share during one run: its record, model and working copy."""

import functools
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from codeloupe.errors import CodeloupeError
from codeloupe.ingestion.workers import WorkerPool, Workers
from codeloupe.jobs import CancelledError, check_cancelled
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.models import Task
from codeloupe.planning.editing.outline import Outline, outline
from codeloupe.planning.locating.locator import Locator
from codeloupe.planning.records import PlanRecord, PlanRecords
from codeloupe.planning.workspace.workspace import Workspace
from codeloupe.tools.graphs import SourceGraph
from codeloupe.tools.resources import Resources
from codeloupe.verification.checker import Checker

NEEDS_A_MODEL = (
    "Writing code needs a model. Choose one in Settings (CODELOUPE_PROVIDER), or export the "
    "brief for a colleague or a coding agent."
)
_LOG_LINES = 300


class PlanContext:
    def __init__(
        self,
        resources: Resources,
        checker: Checker,
        locator: Locator,
        workers: Workers,
        plan_id: str,
    ) -> None:
        self.resources, self.checker, self.locator = resources, checker, locator
        self.settings = resources.settings()
        self._records = PlanRecords(resources.store.database)
        self._workers = workers
        self.record = self._records.get(plan_id)
        self.outline: Callable[[str, str], Outline] = functools.lru_cache(32)(self._outline)

    @functools.cached_property
    def assistant(self) -> Assistant | None:
        return self.resources.models.assistant(Task.PLAN)

    @functools.cached_property
    def workspace(self) -> Workspace:
        return Workspace(self.resources.store, self.record.plan)

    @functools.cached_property
    def graph(self) -> SourceGraph:
        return self.resources.graphs.of(self.record.plan.source)

    def require_assistant(self) -> Assistant:
        if self.assistant is None:
            raise CodeloupeError(NEEDS_A_MODEL)
        return self.assistant

    def save(self, record: PlanRecord) -> None:
        record = replace(record, log=self.record.log)
        self._records.save(record)
        self.record = record

    def log(self, line: str) -> None:
        """Add to the log, which is also the live progress."""
        self.record = replace(self.record, log=(*self.record.log, line)[-_LOG_LINES:])
        self.save(self.record)

    def check_active(self) -> None:
        """Raise if the run was stopped, or if any process has removed the plan's source."""
        check_cancelled()
        if not self._records.has(self.record.plan.id):
            raise CancelledError("The plan was erased with its source.")

    def _outline(self, path: str, text: str) -> Outline:
        with closing(WorkerPool(self._workers, self.settings)) as pool:
            return pool.call(outline, path, text)
