"""The flow's nodes that implement a plan's steps in a working copy, and run its checks.

Each starts by resetting the copy, so it can be run again after a crash.
"""

from collections.abc import Sequence
from dataclasses import replace

from codeloupe.planning import edit_request
from codeloupe.planning.checks.environment import environment
from codeloupe.planning.checks.process import run_command
from codeloupe.planning.checks.results import check_result, compare_with_earlier, failed
from codeloupe.planning.checks.variables import known_secrets
from codeloupe.planning.context import PlanContext
from codeloupe.planning.editing.blocks import RefusedError
from codeloupe.planning.editing.editor import propose_edits
from codeloupe.planning.model import (
    Attempt,
    Change,
    CheckResult,
    PlanStatus,
    Step,
    StepResult,
)
from codeloupe.planning.records import PlanRecord, Stage
from codeloupe.text.wording import counted, some_of

_CUT_OFF = "The reply was cut off at CODELOUPE_ANSWER_TOKENS. Make fewer and smaller blocks."
_UNCHANGED = "The model found nothing to change in this step."


def with_status(
    record: PlanRecord, status: PlanStatus, stage: Stage, problem: str = ""
) -> PlanRecord:
    change = replace(_change(record), status=status, problem=problem)
    return replace(record, plan=replace(record.plan, status=status), change=change, stage=stage)


def stopped(record: PlanRecord, problem: str) -> PlanRecord:
    return with_status(record, PlanStatus.STOPPED, Stage.GO_AHEAD, problem)


def copy(context: PlanContext) -> PlanRecord:
    work, change = context.record.work, _change(context.record)
    if not (work.base and (context.workspace.repository.folder / ".git").is_dir()):
        context.log("Copying the source")
        base, notices = context.workspace.create(context.settings)
        if change.steps:
            notices.append("The earlier working copy was gone, so its steps were written again.")
        work = replace(work, base=base, head=base, at_head=())
        change = Change(plan_id=change.plan_id, notices=tuple(notices))
    return replace(context.record, work=work, change=change, stage=Stage.BASELINE)


def baseline(context: PlanContext) -> PlanRecord:
    """Run each command once before any edit, and once before the next step if it is new."""
    work, change = context.record.work, _change(context.record)
    first = _run_missing_checks(context, change.baseline, work.base, "before any edit")
    if work.head == work.base:
        at_head = first
    elif context.record.open_steps:
        at_head = _run_missing_checks(context, work.at_head, work.head, "before the next step")
    else:
        at_head = work.at_head
    work, change = replace(work, at_head=at_head), replace(change, baseline=first)
    return _with_next_stage(replace(context.record, work=work, change=change))


def step(context: PlanContext) -> PlanRecord:
    """One attempt at the first open step."""
    current, work, change = (
        context.record.open_steps[0],
        context.record.work,
        _change(context.record),
    )
    earlier = next((result.attempts for result in change.steps if result.id == current.id), ())
    most = context.settings.step_attempts
    context.log(
        f"Step {current.id}, attempt {most - work.attempts_left + 1} of {most}: {current.title}"
    )
    attempt, commit = _attempt(context, current, earlier[-1] if earlier else None)
    result = StepResult(id=current.id, title=current.title, attempts=(*earlier, attempt))
    results = (*(other for other in change.steps if other.id != current.id), result)
    change = replace(change, steps=results, written_by=context.require_assistant().name)
    context.workspace.repository.reset(work.head if attempt.problem else commit)
    if not attempt.problem:
        context.log(f"Step {current.id} is done")
        change = replace(change, diff=context.workspace.patch(work.base, commit))
        work = replace(work, head=commit, at_head=attempt.checks, attempts_left=most)
        return _with_next_stage(replace(context.record, work=work, change=change))
    context.log(attempt.problem.partition("\n")[0])
    work = replace(work, attempts_left=work.attempts_left - 1)
    record = replace(context.record, work=work, change=change)
    if work.attempts_left:
        return record
    return stopped(
        record,
        f"Step {current.id} failed after {counted(most, 'attempt')}. {attempt.problem}\n"
        "Finished steps are kept. Resume to try again, or first edit the step.",
    )


def last_checks(context: PlanContext) -> PlanRecord:
    work, change = context.record.work, _change(context.record)
    results = _run_checks(context, work.commands, work.head, "on the whole change")
    context.workspace.repository.reset(work.head)
    change = replace(
        change, checks=tuple(compare_with_earlier(result, change.baseline) for result in results)
    )
    record = replace(context.record, change=change, work=replace(work, at_head=change.checks))
    if not (broken := failed(change.checks)):
        context.log("Finished")
        return with_status(record, PlanStatus.DONE, Stage.FINISHED)
    if not work.fixes_left or not (fix := _fixing_step(context, broken)).files:
        return stopped(
            record, f"{_describe_failures(context, broken)} Add a step that fixes it, and resume."
        )
    context.log(f"Added step {fix.id} to fix what the last run found")
    plan = replace(record.plan, steps=(*record.plan.steps, fix))
    work = replace(record.work, fixes_left=work.fixes_left - 1)
    return replace(record, plan=plan, work=work, stage=Stage.STEP)


def _attempt(context: PlanContext, current: Step, last: Attempt | None) -> tuple[Attempt, str]:
    work, repository = context.record.work, context.workspace.repository
    repository.reset(work.head)
    files = edit_request.read_step_files(context, current)
    reply = edit_request.request_edits(context, current, files, last)
    context.check_active()
    try:
        if reply.truncated:
            raise RefusedError(_CUT_OFF)
        proposal = propose_edits(reply.text, current, files, context.outline)
        if not proposal.contents and (current.new_files or (last and last.checks)):
            raise RefusedError("This step does need a change. Write its edits.")
    except RefusedError as refusal:
        return Attempt(problem=str(refusal), reply=reply.text), ""
    commit = repository.commit(proposal.contents, f"{current.title}\n\n{current.rationale}")
    results = _run_checks(context, work.commands, commit, f"after step {current.id}")
    # A fixing step is compared with the baseline, so the failure it should fix counts as new.
    excused = _change(context.record).baseline if current.fixes_checks else work.at_head
    checks = tuple(compare_with_earlier(result, excused) for result in results)
    attempt = Attempt(
        problem=_describe_failures(context, broken) if (broken := failed(checks)) else "",
        reply=reply.text,
        diff=proposal.diff,
        checks=checks,
        warnings=proposal.warnings if proposal.contents else (_UNCHANGED,),
    )
    return attempt, commit


def _run_missing_checks(
    context: PlanContext, known: Sequence[CheckResult], commit: str, occasion: str
) -> tuple[CheckResult, ...]:
    """A result for each command. One that timed out is run again, as the limit may be higher."""
    results = {result.command: result for result in known if result.exit_code is not None}
    missing = [command for command in context.record.work.commands if command not in results]
    results |= {
        result.command: result for result in _run_checks(context, missing, commit, occasion)
    }
    return tuple(results[command] for command in context.record.work.commands)


def _run_checks(
    context: PlanContext, commands: Sequence[str], commit: str, occasion: str
) -> list[CheckResult]:
    if not commands:
        return []
    workspace, settings, results = context.workspace, context.settings, []
    workspace.repository.reset(commit)
    folder = workspace.repository.folder / workspace.root
    files = [path.removeprefix(workspace.root) for path in workspace.repository.files()]
    variables = environment(folder, files, workspace.original, settings)
    for command in commands:
        context.log(f"Running {command} {occasion}")
        finished = run_command(
            command, folder, variables, settings.check_seconds, context.check_active
        )
        results.append(check_result(command, finished, folder, known_secrets(settings)))
    return results


def _describe_failures(context: PlanContext, broken: Sequence[CheckResult]) -> str:
    def outcome(check: CheckResult) -> str:
        if check.exit_code is None:
            return f"ran past {context.settings.check_seconds:g} seconds (CODELOUPE_CHECK_SECONDS)"
        return f"failed with exit code {check.exit_code}"

    return " ".join(f"`{check.command}` {outcome(check)}." for check in broken)


def _fixing_step(context: PlanContext, broken: Sequence[CheckResult]) -> Step:
    """A step on the files that the plan has changed, those that the output names first."""
    plan, work, repository = context.record.plan, context.record.work, context.workspace.repository
    changed = [
        p for p in repository.changed(work.base, work.head) if (repository.folder / p).exists()
    ]
    output = "\n".join(check.output for check in broken)
    changed.sort(key=lambda path: path.rpartition("/")[2] not in output)
    return Step(
        id=str(len(plan.steps) + 1),
        title=f"Fix {some_of([f'`{check.command}`' for check in broken], 2)}",
        files=changed[: context.settings.step_files],
        rationale=f"In the last run of all checks, {_describe_failures(context, broken)}",
        fixes_checks=True,
    )


def _with_next_stage(record: PlanRecord) -> PlanRecord:
    return replace(record, stage=Stage.STEP if record.open_steps else Stage.LAST_CHECKS)


def _change(record: PlanRecord) -> Change:
    return record.change or Change(plan_id=record.plan.id)
