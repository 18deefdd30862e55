"""Plans from a request to an applied change. A run belongs to this service, not to its caller."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace

from codeloupe.errors import CodeloupeError
from codeloupe.ingestion.workers import Workers
from codeloupe.planning import decisions, flow
from codeloupe.planning.brief import brief
from codeloupe.planning.checks.discovery import detect
from codeloupe.planning.context import Parts, PlanContext
from codeloupe.planning.implement_nodes import stopped
from codeloupe.planning.locating.locator import Locator
from codeloupe.planning.model import Change, Plan, PlanStatus, PlanSummary, Step, SuggestedCheck
from codeloupe.planning.records import Record, Records
from codeloupe.planning.runs import Runs
from codeloupe.planning.workspace.workspace import Workspace, plan_folder
from codeloupe.search.searcher import check_length
from codeloupe.storage.home import erase, plain_storage_errors
from codeloupe.text.wording import valid_text
from codeloupe.tools.resources import Resources
from codeloupe.verification.checker import Checker

INTERRUPTED = "The run was interrupted. Finished steps are kept, and it can be resumed."


class Planner:
    """With `wait=False`, a call returns once its run has begun. `record` shows how far it is."""

    def __init__(self, resources: Resources, checker: Checker, locator: Locator) -> None:
        self._resources, self._store = resources, resources.store
        self._records = Records(resources.store.database)
        self._parts = Parts(resources, checker, locator, self._records, Workers())
        self._runs = Runs(resources.store.home)

    def plan(self, request: str, source: str | None, design: str | None, wait: bool = True) -> Plan:
        request, design = valid_text(request), valid_text(design or "")
        for text in (request, design):
            check_length(text, self._resources.settings())
        if not request.strip():
            raise CodeloupeError("The request is empty. Describe the feature or the bug.")
        name = self._parts.locator.source_for(source)
        self._store.generation(self._store.catalog.get(name))  # refuses a source with no index
        design = design if design.strip() else ""
        plan = Plan(id=uuid.uuid4().hex[:12], source=name, request=request, design=design)
        self._records.add(Record(plan=plan))
        return self._act(plan.id, lambda job: job.record, wait).plan

    def approve(
        self,
        plan_id: str,
        planning_doc: str | None = None,
        answers: Mapping[str, str] | None = None,
        wait: bool = True,
    ) -> Plan:
        """Also lets planning go on after it was interrupted."""
        given = answers or {}
        return self._act(
            plan_id, lambda job: decisions.approve(job, planning_doc, given), wait
        ).plan

    def implement(self, plan_id: str, checks: Sequence[str], wait: bool = True) -> Change:
        """Write the open steps, running `checks` and nothing else. A failure is in the result."""
        change = self._act(plan_id, lambda job: decisions.implement(job, checks), wait).change
        assert change is not None
        return change

    def reject(self, plan_id: str) -> Plan:
        return self._act(plan_id, decisions.reject).plan

    def edit_steps(self, plan_id: str, steps: Sequence[Step]) -> Plan:
        return self._act(plan_id, lambda job: decisions.edit_steps(job, steps)).plan

    def start_again(self, plan_id: str) -> Plan:
        return self._act(plan_id, decisions.start_again).plan

    def apply(self, plan_id: str) -> Plan:
        return self._act(plan_id, decisions.apply).plan

    def stop(self, plan_id: str) -> None:
        self._runs.stop(self.record(plan_id).plan.id)

    def delete(self, plan_id: str) -> None:
        plan = self.record(plan_id).plan
        with plain_storage_errors("The plan is kept."), self._runs.holding(plan.id):
            erase(plan_folder(self._store, plan))
            self._records.delete(plan.id)

    def record(self, plan_id: str) -> Record:
        return self._records.get(valid_text(plan_id))

    def is_running(self, plan_id: str) -> bool:
        return self._runs.is_running(self.record(plan_id).plan.id)

    def all(self) -> list[PlanSummary]:
        """The newest first."""
        return self._records.all()

    def detected_checks(self, plan: Plan) -> list[SuggestedCheck]:
        generation = self._store.generation(self._store.catalog.get(plan.source))
        files = [path for step in plan.steps for path in step.files]
        return detect(generation, self.workspace(plan).root, files)

    def workspace(self, plan: Plan) -> Workspace:
        return Workspace(self._store, plan)

    def brief(self, plan: Plan) -> str:
        return brief(plan, self.detected_checks(plan))

    def close(self) -> None:
        self._runs.close()
        self._parts.workers.close()

    def _act(
        self, plan_id: str, decide: Callable[[PlanContext], Record], wait: bool = True
    ) -> Record:
        """Under the plan's lock, save a decision and run what follows from it."""
        plan_id = self.record(plan_id).plan.id
        with plain_storage_errors(""), ExitStack() as held:
            job = PlanContext(self._parts, plan_id, held.enter_context(self._runs.holding(plan_id)))
            if job.record.plan.status is PlanStatus.IMPLEMENTING:  # yet nobody held its lock
                job.save(stopped(job.record, INTERRUPTED))
            job.save(decide(job))
            if job.record.stage in flow.NODES:
                if wait:
                    self._run(job)
                else:
                    self._runs.in_background(held, lambda: self._run(job))
            return job.record

    def _run(self, job: PlanContext) -> None:
        try:
            with plain_storage_errors(""), job.stoppable():
                flow.run(job)
        except CodeloupeError as error:
            if not self._records.has(job.record.plan.id):
                erase(plan_folder(self._store, job.record.plan))
            if job.record.plan.status is PlanStatus.PLANNING:
                job.save(replace(job.record, problem=str(error)))
                raise
            job.save(stopped(job.record, str(error)))
