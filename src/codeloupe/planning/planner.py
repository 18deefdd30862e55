"""The planning service: takes a plan from a request to an applied change."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace

from codeloupe.errors import CodeloupeError
from codeloupe.ingestion.workers import Workers
from codeloupe.jobs import unexpected_failure
from codeloupe.planning import decisions, flow
from codeloupe.planning.brief import render_brief
from codeloupe.planning.checks.discovery import suggest_checks
from codeloupe.planning.context import PlanContext
from codeloupe.planning.implement_nodes import stopped
from codeloupe.planning.locating.locator import Locator
from codeloupe.planning.model import Change, Plan, PlanStatus, PlanSummary, Step, SuggestedCheck
from codeloupe.planning.records import PlanRecord, PlanRecords
from codeloupe.planning.runs import Runs, wait_for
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
        self._records = PlanRecords(resources.store.database)
        self._checker, self._locator, self._workers = checker, locator, Workers()
        self._runs = Runs(resources.store.home)

    def plan(self, request: str, source: str | None, design: str | None, wait: bool = True) -> Plan:
        request, design = valid_text(request), valid_text(design or "")
        for text in (request, design):
            check_length(text, self._resources.settings())
        if not request.strip():
            raise CodeloupeError("The request is empty. Describe the feature or the bug.")
        name = self._locator.source_for(source)
        self._store.generation(self._store.catalog.get(name))  # refuses a source with no index
        design = design if design.strip() else ""
        plan = Plan(id=uuid.uuid4().hex[:12], source=name, request=request, design=design)
        self._records.add(PlanRecord(plan=plan))
        return self._decide(plan.id, lambda context: context.record, wait).plan

    def approve(
        self,
        plan_id: str,
        planning_doc: str | None = None,
        answers: Mapping[str, str] | None = None,
        wait: bool = True,
    ) -> Plan:
        """Also lets planning go on after it was interrupted."""
        given = answers or {}
        return self._decide(
            plan_id, lambda context: decisions.approve(context, planning_doc, given), wait
        ).plan

    def implement(self, plan_id: str, checks: Sequence[str], wait: bool = True) -> Change:
        """Write the open steps, running `checks` and nothing else. A failure is in the result."""
        change = self._decide(
            plan_id, lambda context: decisions.implement(context, checks), wait
        ).change
        assert change is not None
        return change

    def reject(self, plan_id: str) -> Plan:
        return self._decide(plan_id, decisions.reject).plan

    def edit_steps(self, plan_id: str, steps: Sequence[Step]) -> Plan:
        return self._decide(plan_id, lambda context: decisions.edit_steps(context, steps)).plan

    def start_again(self, plan_id: str) -> Plan:
        return self._decide(plan_id, decisions.start_again).plan

    def apply(self, plan_id: str) -> Plan:
        return self._decide(plan_id, decisions.apply).plan

    def stop(self, plan_id: str) -> None:
        self._runs.stop(self.record(plan_id).plan.id)

    def delete(self, plan_id: str) -> None:
        plan = self.record(plan_id).plan
        with plain_storage_errors("The plan is kept."), self._runs.holding(plan.id):
            erase(plan_folder(self._store, plan))
            self._records.delete(plan.id)

    def record(self, plan_id: str) -> PlanRecord:
        return self._records.get(valid_text(plan_id))

    def is_running(self, plan_id: str) -> bool:
        return self._runs.is_running(self.record(plan_id).plan.id)

    def all(self) -> list[PlanSummary]:
        """The newest first."""
        return self._records.all()

    def suggested_checks(self, plan: Plan) -> list[SuggestedCheck]:
        generation = self._store.generation(self._store.catalog.get(plan.source))
        files = [path for step in plan.steps for path in step.files]
        return suggest_checks(generation, self.workspace(plan).root, files)

    def workspace(self, plan: Plan) -> Workspace:
        return Workspace(self._store, plan)

    def brief(self, plan: Plan) -> str:
        return render_brief(plan, self.suggested_checks(plan))

    def close(self) -> None:
        self._runs.close()
        self._workers.close()

    def _decide(
        self, plan_id: str, decide: Callable[[PlanContext], PlanRecord], wait: bool = True
    ) -> PlanRecord:
        """Under the plan's lock, save a decision and run the flow up to its next pause."""
        plan_id = self.record(plan_id).plan.id
        with plain_storage_errors(""), ExitStack() as held:
            held.enter_context(self._runs.holding(plan_id))
            context = PlanContext(
                self._resources, self._checker, self._locator, self._workers, plan_id
            )
            if context.record.plan.status is PlanStatus.IMPLEMENTING:  # its process was killed
                context.save(stopped(context.record, INTERRUPTED))
            context.save(decide(context))
            if context.record.stage in flow.NODES:
                started = self._runs.start(plan_id, held, lambda: self._run(context))
                if wait:
                    wait_for(started)
            return context.record

    def _run(self, context: PlanContext) -> None:
        try:
            with plain_storage_errors(""):
                flow.run(context)
        except BaseException as error:
            is_expected = isinstance(error, CodeloupeError)
            problem = str(error if is_expected else unexpected_failure(error))
            if not self._records.has(context.record.plan.id):
                erase(plan_folder(self._store, context.record.plan))
            if context.record.plan.status is PlanStatus.PLANNING:
                context.save(replace(context.record, problem=problem))
                raise
            context.save(stopped(context.record, problem))
            if not is_expected:
                raise
