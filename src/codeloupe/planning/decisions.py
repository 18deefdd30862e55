"""What the user's decisions do to a plan's record. Each refuses what its status does not allow."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from codeloupe.errors import CodeloupeError
from codeloupe.planning.checks.environment import virtual_environments
from codeloupe.planning.context import PlanContext
from codeloupe.planning.document import with_answers
from codeloupe.planning.implement_nodes import with_status
from codeloupe.planning.model import EDITABLE, Plan, PlanStatus, Step
from codeloupe.planning.records import Record, Records, Stage, Work
from codeloupe.planning.recovery import settle_apply
from codeloupe.planning.steps import Manifest, numbered, within_budget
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


def approve(job: PlanContext, document: str | None, answers: Mapping[str, str]) -> Record:
    """With nothing new to say, approving a plan that is not paused changes nothing."""
    record, plan = job.record, job.record.plan
    is_new = document not in (None, plan.planning_doc) or bool(answers)
    if not is_new and plan.status not in (PlanStatus.IN_REVIEW, PlanStatus.REJECTED):
        return replace(record, problem="")
    _require(plan, "approved", PlanStatus.IN_REVIEW, PlanStatus.READY)
    document = plan.planning_doc if document is None else valid_text(document)
    check_length(document, job.settings)
    if not document.strip():
        raise CodeloupeError("The planning document is empty. Write one, or reject the plan.")
    if answers or plan.status is PlanStatus.IN_REVIEW:
        document = with_answers(plan, document, answers)
    plan = replace(plan, planning_doc=document, status=PlanStatus.PLANNING)
    return replace(record, plan=plan, stage=Stage.STEPS, problem="")


def reject(job: PlanContext) -> Record:
    _require(job.record.plan, "rejected", PlanStatus.IN_REVIEW, PlanStatus.READY)
    plan = replace(job.record.plan, status=PlanStatus.REJECTED)
    return replace(job.record, plan=plan, stage=Stage.FINISHED)


def edit_steps(job: PlanContext, steps: Sequence[Step]) -> Record:
    """Replace the steps that are not finished."""
    record, finished = job.record, job.record.finished_steps
    _require(record.plan, "edited", *EDITABLE)
    manifest = Manifest(job.graph.generation, finished)
    admitted = [manifest.admit(step) for step in steps]
    parts = [
        p for step in admitted for p in within_budget(job.graph, step, job.settings.step_files)
    ]
    record = replace(record, plan=replace(record.plan, steps=numbered([*finished, *parts])))
    if record.change is None or record.plan.steps == job.record.plan.steps:
        return record
    change = replace(record.change, steps=tuple(r for r in record.change.steps if r.done))
    problem = "The steps were edited. Resume to go on."
    return with_status(replace(record, change=change), PlanStatus.STOPPED, Stage.GO_AHEAD, problem)


def implement(job: PlanContext, checks: Sequence[str]) -> Record:
    record, settings = job.record, job.settings
    typed = [checks] if isinstance(checks, str) else checks
    commands = tuple(dict.fromkeys(filter(None, (valid_text(c).strip() for c in typed))))
    is_finished = record.plan.status in (PlanStatus.DONE, PlanStatus.APPLIED)
    if is_finished and set(commands) <= set(record.work.commands):
        return record
    _require(record.plan, "implemented", *EDITABLE)
    job.writer()
    if not record.plan.steps:
        raise CodeloupeError("The plan has no steps. Add one, or plan again with more detail.")
    for command in commands:
        _check_command(job, command)
    work = replace(
        record.work,
        commands=commands,
        attempts_left=settings.step_attempts,
        fixes_left=settings.fixing_steps,
    )
    return with_status(replace(record, work=work), PlanStatus.IMPLEMENTING, Stage.COPY)


def start_again(job: PlanContext) -> Record:
    """Throw the change away, so that the next run takes a fresh copy of the source."""
    plan = job.record.plan
    _require(plan, "started again", *_UNDER_WAY)
    job.workspace.erase()
    steps = numbered(step for step in plan.steps if not step.fixes_checks)
    plan = replace(plan, status=PlanStatus.READY, steps=steps)
    return Record(plan=plan, stage=Stage.GO_AHEAD, work=Work(commands=job.record.work.commands))


def apply(job: PlanContext) -> Record:
    _require(job.record.plan, "applied", PlanStatus.DONE)
    if settle_apply(job.resources.store, job.record.plan.id):  # another process was killed in one
        job.record = Records(job.resources.store.database).get(job.record.plan.id)
        if job.record.plan.status is PlanStatus.APPLIED:
            return job.record
    record = job.record
    if not (record.change and record.change.diff):
        raise CodeloupeError("The change is empty, so there is nothing to apply.")
    with job.workspace.applying(record.work.base, record.work.head):
        job.save(with_status(record, PlanStatus.APPLIED, Stage.FINISHED))
    return job.record


def _require(plan: Plan, verb: str, *statuses: PlanStatus) -> None:
    if plan.status not in statuses:
        raise CodeloupeError(f"The plan cannot be {verb}, because {_WHY_NOT[plan.status]}.")


def _check_command(job: PlanContext, command: str) -> None:
    if "\0" in command:
        raise CodeloupeError(f"The check {command!r} has a null character in it. Type it again.")
    original, rest = job.workspace.original, command
    for folder in (*virtual_environments(original), job.resources.store.home):
        rest = rest.replace(str(folder), "")
    if original and re.search(rf"(?<![\w.]){re.escape(str(original))}(?![\w.-])", rest):
        raise CodeloupeError(
            f"The check {command!r} names {original}, so it would test the original and not the "
            "copy. Use paths that are relative to the source."
        )
