"""Stored plans: editing, running and applying them."""

from collections.abc import Mapping, Sequence

from codeloupe.app.application import Application
from codeloupe.errors import CodeloupeError
from codeloupe.planning.checks.results import caveat_about
from codeloupe.planning.context import NEEDS_A_MODEL
from codeloupe.planning.model import (
    Change,
    Plan,
    PlanState,
    PlanStatus,
    PlanSummary,
    Step,
    SuggestedCheck,
    WorkingCopy,
)
from codeloupe.planning.planner import INTERRUPTED
from codeloupe.planning.runs import BusyError

__all__ = ["INTERRUPTED", "NEEDS_A_MODEL", "BusyError", "Plans"]


class Plans:
    """A call that changes a plan raises `BusyError` while the plan is running."""

    def __init__(self, app: Application) -> None:
        self._app = app
        self._planner = app.planner

    def all(self) -> list[PlanSummary]:
        """Every stored plan, the newest first."""
        return self._planner.all()

    def get(self, plan_id: str) -> PlanState:
        """A plan with its change, its log and whether it is running."""
        running = self._planner.is_running(plan_id)  # first, so a run that ends now is not missed
        record = self._planner.record(plan_id)
        is_done = record.plan.status is PlanStatus.DONE
        return PlanState(
            plan=record.plan,
            change=record.change,
            running=running,
            log=record.log,
            problem=record.problem,
            caveat=caveat_about(record.change) if record.change and is_done else "",
            commands=record.work.commands,
            open_steps=record.open_steps,
        )

    def source_for(self, source: str | None) -> str:
        """The name given, or else that of the only source with code."""
        return self._app.locator.source_for(source)

    def plan_in_background(
        self, request: str, source: str | None = None, design: str | None = None
    ) -> Plan:
        """Start `Workbench.plan` and return at once. Follow it with `get`."""
        return self._planner.plan(request, source, design, wait=False)

    def approve_in_background(
        self,
        plan_id: str,
        planning_doc: str | None = None,
        answers: Mapping[str, str] | None = None,
    ) -> Plan:
        """Start `Workbench.approve` and return at once."""
        return self._planner.approve(plan_id, planning_doc, answers, wait=False)

    def implement_in_background(self, plan_id: str, checks: Sequence[str] = ()) -> Change:
        """Start `Workbench.implement` and return at once."""
        return self._planner.implement(plan_id, checks, wait=False)

    def stop(self, plan_id: str) -> None:
        """Ask a running plan to stop. Its finished steps are kept."""
        self._planner.stop(plan_id)

    def reject(self, plan_id: str) -> Plan:
        """Close a plan that has not been implemented."""
        return self._planner.reject(plan_id)

    def edit_steps(self, plan_id: str, steps: Sequence[Step]) -> Plan:
        """Replace the steps that are not implemented yet."""
        return self._planner.edit_steps(plan_id, steps)

    def start_again(self, plan_id: str) -> Plan:
        """Throw the change away, and keep the steps."""
        return self._planner.start_again(plan_id)

    def suggested_checks(self, plan_id: str) -> list[SuggestedCheck]:
        """The usual lint and test commands of the plan's source. None is run."""
        return self._planner.suggested_checks(self._plan(plan_id))

    def brief(self, plan_id: str) -> str:
        """The plan as Markdown, for a colleague or a coding agent."""
        return self._planner.brief(self._plan(plan_id))

    def patch(self, plan_id: str) -> bytes:
        """The finished steps as a patch for `git apply`."""
        change = self._planner.record(plan_id).change
        if change is None or not change.diff:
            raise CodeloupeError("The plan has changed no file, so it has no patch. Implement it.")
        return change.diff.encode()

    def changed_files(self, plan_id: str) -> list[str]:
        """The paths that `apply` would write or delete."""
        record = self._planner.record(plan_id)
        if record.change is None or not record.change.diff:
            return []
        repository = self._planner.workspace(record.plan).repository
        return repository.changed(record.work.base, record.work.head)

    def working_copy(self, plan_id: str) -> WorkingCopy:
        """Where the change is written, and whether it can be applied to the user's folder."""
        workspace = self._planner.workspace(self._plan(plan_id))
        return WorkingCopy(
            folder=workspace.repository.folder,
            root=workspace.root,
            original=workspace.original,
            why_no_apply=workspace.why_no_apply,
            needs_confirming=workspace.needs_confirming,
        )

    def confirm_folder(self, plan_id: str) -> None:
        """Say that a plan which does not record its folder is for the source's present one."""
        self._planner.workspace(self._plan(plan_id)).confirm()

    def apply(self, plan_id: str) -> Plan:
        """Write a finished change into the user's folder: every file, or none."""
        return self._planner.apply(plan_id)

    def delete(self, plan_id: str) -> None:
        """Erase a plan and its working copy."""
        self._planner.delete(plan_id)

    def _plan(self, plan_id: str) -> Plan:
        return self._planner.record(plan_id).plan
