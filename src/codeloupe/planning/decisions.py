"""The user's decisions on a plan, such as approve, edit and apply.

Each returns the plan's next record, or raises if the plan's status does not allow it.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from codeloupe.errors import CodeloupeError
from codeloupe.planning.checks.environment import virtual_environments
from codeloupe.planning.context import PlanContext
from codeloupe.planning.document import with_answers
from codeloupe.planning.implement_nodes import with_status
from codeloupe.planning.model import EDITABLE, Plan, PlanStatus, Step
from codeloupe.planning.records import CopyState, PlanRecord, PlanRecords, Stage
from codeloupe.planning.recovery import recover_apply
from codeloupe.planning.steps import Manifest, numbered, split_step
from codeloupe.search.searcher import check_length
from codeloupe.text.wording import valid_text

_WHY_NOT = {
    PlanStatus.PLANNING: "it is not fully planned. Approve it to let planning go on",
    PlanStatus.IN_REVIEW: "it waits for your review. Approve it first",
    PlanStatus.REJECTED: "it was rejected. Make a new plan",
    PlanStatus.READY: "it has not been implemented. Implement it first",
    PlanStatus.IMPLEMENTING: "its change is not finished. Resume it, or start it again",
    PlanStatus.STOPPED: "its change is not finished. Resume it, or start it again",
    PlanStatus.DONE: "its change is finished. Start it again, or make a new plan",
    PlanStatus.APPLIED: "it has been applied. Make a new plan for further changes",
}
_UNDER_WAY = (PlanStatus.IMPLEMENTING, PlanStatus.STOPPED, PlanStatus.DONE)


def approve(context: PlanContext, document: str | None, answers: Mapping[str, str]) -> PlanRecord:
    """With nothing new to say, approving a plan that is not paused changes nothing."""
    record, plan = context.record, context.record.plan
    is_new = document not in (None, plan.planning_doc) or bool(answers)
    if not is_new and plan.status not in (PlanStatus.IN_REVIEW, PlanStatus.REJECTED):
        return replace(record, problem="")
    _require(plan, "approved", PlanStatus.IN_REVIEW, PlanStatus.READY)
    document = plan.planning_doc if document is None else valid_text(document)
    check_length(document, context.settings)
    if not document.strip():
        raise CodeloupeError("The planning document is empty. Write one, or reject the plan.")
    if answers or plan.status is PlanStatus.IN_REVIEW:
        document = with_answers(plan, document, answers)
    plan = replace(plan, planning_doc=document, status=PlanStatus.PLANNING)
    return replace(record, plan=plan, stage=Stage.STEPS, problem="")


def reject(context: PlanContext) -> PlanRecord:
    _require(context.record.plan, "rejected", PlanStatus.IN_REVIEW, PlanStatus.READY)
    plan = replace(context.record.plan, status=PlanStatus.REJECTED)
    return replace(context.record, plan=plan, stage=Stage.FINISHED)


def edit_steps(context: PlanContext, steps: Sequence[Step]) -> PlanRecord:
    """Replace the steps that are not finished."""
    record, finished = context.record, context.record.finished_steps
    _require(record.plan, "edited", *EDITABLE)
    manifest = Manifest(context.graph.generation, finished)
    admitted = [manifest.admit(step) for step in steps]
    parts = [
        p for step in admitted for p in split_step(context.graph, step, context.settings.step_files)
    ]
    record = replace(record, plan=replace(record.plan, steps=numbered([*finished, *parts])))
    if record.change is None or record.plan.steps == context.record.plan.steps:
        return record
    change = replace(record.change, steps=tuple(r for r in record.change.steps if r.done))
    problem = "The steps were edited. Resume to go on."
    return with_status(replace(record, change=change), PlanStatus.STOPPED, Stage.GO_AHEAD, problem)


def implement(context: PlanContext, checks: Sequence[str]) -> PlanRecord:
    record, settings = context.record, context.settings
    typed = [checks] if isinstance(checks, str) else checks
    commands = tuple(dict.fromkeys(filter(None, (valid_text(c).strip() for c in typed))))
    is_finished = record.plan.status in (PlanStatus.DONE, PlanStatus.APPLIED)
    if is_finished and set(commands) <= set(record.work.commands):
        return record
    _require(record.plan, "implemented", *EDITABLE)
    context.require_assistant()
    if not record.plan.steps:
        raise CodeloupeError("The plan has no steps. Add one, or plan again with more detail.")
    for command in commands:
        _check_command(context, command)
    work = replace(
        record.work,
        commands=commands,
        attempts_left=settings.step_attempts,
        fixes_left=settings.fixing_steps,
    )
    return with_status(replace(record, work=work), PlanStatus.IMPLEMENTING, Stage.COPY)


def start_again(context: PlanContext) -> PlanRecord:
    """Throw the change away, so that the next run takes a fresh copy of the source."""
    plan = context.record.plan
    _require(plan, "started again", *_UNDER_WAY)
    context.workspace.erase()
    steps = numbered(step for step in plan.steps if not step.fixes_checks)
    plan = replace(plan, status=PlanStatus.READY, steps=steps)
    return PlanRecord(
        plan=plan, stage=Stage.GO_AHEAD, work=CopyState(commands=context.record.work.commands)
    )


def apply(context: PlanContext) -> PlanRecord:
    _require(context.record.plan, "applied", PlanStatus.DONE)
    if recover_apply(
        context.resources.store, context.record.plan.id
    ):  # another process was killed in one
        context.record = PlanRecords(context.resources.store.database).get(context.record.plan.id)
        if context.record.plan.status is PlanStatus.APPLIED:
            return context.record
    record = context.record
    if not (record.change and record.change.diff):
        raise CodeloupeError("The change is empty, so there is nothing to apply.")
    with context.workspace.applying(record.work.base, record.work.head):
        context.save(with_status(record, PlanStatus.APPLIED, Stage.FINISHED))
    return context.record


def _require(plan: Plan, verb: str, *statuses: PlanStatus) -> None:
    if plan.status not in statuses:
        raise CodeloupeError(f"The plan cannot be {verb}, because {_WHY_NOT[plan.status]}.")


def _check_command(context: PlanContext, command: str) -> None:
    if "\0" in command:
        raise CodeloupeError(f"The check {command!r} has a null character in it. Type it again.")
    original, rest = context.workspace.original, command
    for folder in (*virtual_environments(original), context.resources.store.home):
        rest = rest.replace(str(folder), "")
    if original and re.search(rf"(?<![\w.]){re.escape(str(original))}(?![\w.-])", rest):
        raise CodeloupeError(
            f"The check {command!r} names {original}, so it would test the original and not the "
            "copy. Use paths that are relative to the source."
        )
