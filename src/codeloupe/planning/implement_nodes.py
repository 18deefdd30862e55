"""The nodes from steps to a change. Each starts by resetting the copy, so each can be run again."""

from collections.abc import Sequence
from dataclasses import replace

from codeloupe.planning import edit_request
from codeloupe.planning.checks.environment import environment
from codeloupe.planning.checks.process import run
from codeloupe.planning.checks.results import compared, failed, result_of
from codeloupe.planning.checks.variables import known_secrets
from codeloupe.planning.context import PlanContext
from codeloupe.planning.editing.blocks import RefusedError
from codeloupe.planning.editing.editor import propose
from codeloupe.planning.model import (
    Attempt,
    Change,
    CheckResult,
    PlanStatus,
    Step,
    StepResult,
)
from codeloupe.planning.records import Record, Stage
from codeloupe.text.wording import counted, some_of

_CUT_OFF = "The reply was cut off at CODELOUPE_ANSWER_TOKENS. Make fewer and smaller blocks."
_UNCHANGED = "The model found nothing to change in this step."


def with_status(record: Record, status: PlanStatus, stage: Stage, problem: str = "") -> Record:
    change = replace(_change(record), status=status, problem=problem)
    return replace(record, plan=replace(record.plan, status=status), change=change, stage=stage)


def stopped(record: Record, problem: str) -> Record:
    return with_status(record, PlanStatus.STOPPED, Stage.GO_AHEAD, problem)


def copy(job: PlanContext) -> Record:
    work, change = job.record.work, _change(job.record)
    if not (work.base and (job.workspace.repository.folder / ".git").is_dir()):
        job.say("Copying the source")
        base, notices = job.workspace.create(job.settings, job.check_stop)
        if change.steps:
            notices.append("The earlier working copy was gone, so its steps were written again.")
        work = replace(work, base=base, head=base, at_head=())
        change = Change(plan_id=change.plan_id, notices=tuple(notices))
    return replace(job.record, work=work, change=change, stage=Stage.BASELINE)


def baseline(job: PlanContext) -> Record:
    """Run each command once before any edit, and once before the next step if it is new."""
    work, change = job.record.work, _change(job.record)
    first = _completed(job, change.baseline, work.base, "before any edit")
    if work.head == work.base:
        at_head = first
    elif job.record.open_steps:
        at_head = _completed(job, work.at_head, work.head, "before the next step")
    else:
        at_head = work.at_head
    work, change = replace(work, at_head=at_head), replace(change, baseline=first)
    return _onwards(replace(job.record, work=work, change=change))


def step(job: PlanContext) -> Record:
    """One attempt at the first open step."""
    current, work, change = job.record.open_steps[0], job.record.work, _change(job.record)
    earlier = next((result.attempts for result in change.steps if result.id == current.id), ())
    most = job.settings.step_attempts
    job.say(
        f"Step {current.id}, attempt {most - work.attempts_left + 1} of {most}: {current.title}"
    )
    attempt, commit = _attempt(job, current, earlier[-1] if earlier else None)
    result = StepResult(id=current.id, title=current.title, attempts=(*earlier, attempt))
    results = (*(other for other in change.steps if other.id != current.id), result)
    change = replace(change, steps=results, written_by=job.writer().name)
    job.workspace.repository.reset(work.head if attempt.problem else commit)
    if not attempt.problem:
        job.say(f"Step {current.id} is done")
        change = replace(change, diff=job.workspace.patch(work.base, commit))
        work = replace(work, head=commit, at_head=attempt.checks, attempts_left=most)
        return _onwards(replace(job.record, work=work, change=change))
    job.say(attempt.problem.partition("\n")[0])
    work = replace(work, attempts_left=work.attempts_left - 1)
    record = replace(job.record, work=work, change=change)
    if work.attempts_left:
        return record
    return stopped(
        record,
        f"Step {current.id} failed after {counted(most, 'attempt')}. {attempt.problem}\n"
        "Finished steps are kept. Resume to try again, or first edit the step.",
    )


def last_checks(job: PlanContext) -> Record:
    work, change = job.record.work, _change(job.record)
    results = _checked(job, work.commands, work.head, "on the whole change")
    job.workspace.repository.reset(work.head)
    change = replace(change, checks=tuple(compared(result, change.baseline) for result in results))
    record = replace(job.record, change=change, work=replace(work, at_head=change.checks))
    if not (broken := failed(change.checks)):
        job.say("Finished")
        return with_status(record, PlanStatus.DONE, Stage.FINISHED)
    if not work.fixes_left or not (fix := _fixing_step(job, broken)).files:
        return stopped(record, f"{_failure(job, broken)} Add a step that fixes it, and resume.")
    job.say(f"Added step {fix.id} to fix what the last run found")
    plan = replace(record.plan, steps=(*record.plan.steps, fix))
    work = replace(record.work, fixes_left=work.fixes_left - 1)
    return replace(record, plan=plan, work=work, stage=Stage.STEP)


def _attempt(job: PlanContext, current: Step, last: Attempt | None) -> tuple[Attempt, str]:
    work, repository = job.record.work, job.workspace.repository
    repository.reset(work.head)
    files = edit_request.scan(job, current)
    reply = edit_request.ask(job, current, files, last)
    job.check_wanted()
    try:
        if reply.truncated:
            raise RefusedError(_CUT_OFF)
        proposal = propose(reply.text, current, files, job.outline)
        if not proposal.contents and (current.new_files or (last and last.checks)):
            raise RefusedError("This step does need a change. Write its edits.")
    except RefusedError as refusal:
        return Attempt(problem=str(refusal), reply=reply.text), ""
    commit = repository.commit(proposal.contents, f"{current.title}\n\n{current.rationale}")
    results = _checked(job, work.commands, commit, f"after step {current.id}")
    # What a fixing step is there to fix is no excuse for it.
    excused = _change(job.record).baseline if current.fixes_checks else work.at_head
    checks = tuple(compared(result, excused) for result in results)
    attempt = Attempt(
        problem=_failure(job, broken) if (broken := failed(checks)) else "",
        reply=reply.text,
        diff=proposal.diff,
        checks=checks,
        warnings=proposal.warnings if proposal.contents else (_UNCHANGED,),
    )
    return attempt, commit


def _completed(
    job: PlanContext, known: Sequence[CheckResult], commit: str, occasion: str
) -> tuple[CheckResult, ...]:
    """A result for each command. One that timed out is run again, as the limit may be higher."""
    results = {result.command: result for result in known if result.exit_code is not None}
    missing = [command for command in job.record.work.commands if command not in results]
    results |= {result.command: result for result in _checked(job, missing, commit, occasion)}
    return tuple(results[command] for command in job.record.work.commands)


def _checked(
    job: PlanContext, commands: Sequence[str], commit: str, occasion: str
) -> list[CheckResult]:
    if not commands:
        return []
    workspace, settings, results = job.workspace, job.settings, []
    workspace.repository.reset(commit)
    folder = workspace.repository.folder / workspace.root
    files = [path.removeprefix(workspace.root) for path in workspace.repository.files()]
    variables = environment(folder, files, workspace.original, settings)
    for command in commands:
        job.say(f"Running {command} {occasion}")
        finished = run(command, folder, variables, settings.check_seconds, job.check_wanted)
        results.append(result_of(command, finished, folder, known_secrets(settings)))
    return results


def _failure(job: PlanContext, broken: Sequence[CheckResult]) -> str:
    def outcome(check: CheckResult) -> str:
        if check.exit_code is None:
            return f"ran past {job.settings.check_seconds:g} seconds (CODELOUPE_CHECK_SECONDS)"
        return f"failed with exit code {check.exit_code}"

    return " ".join(f"`{check.command}` {outcome(check)}." for check in broken)


def _fixing_step(job: PlanContext, broken: Sequence[CheckResult]) -> Step:
    """It may edit only what the plan already changes, those files first that the output names."""
    plan, work, repository = job.record.plan, job.record.work, job.workspace.repository
    changed = [
        p for p in repository.changed(work.base, work.head) if (repository.folder / p).exists()
    ]
    output = "\n".join(check.output for check in broken)
    changed.sort(key=lambda path: path.rpartition("/")[2] not in output)
    return Step(
        id=str(len(plan.steps) + 1),
        title=f"Fix {some_of([f'`{check.command}`' for check in broken], 2)}",
        files=changed[: job.settings.step_files],
        rationale=f"In the last run of all checks, {_failure(job, broken)}",
        fixes_checks=True,
    )


def _onwards(record: Record) -> Record:
    return replace(record, stage=Stage.STEP if record.open_steps else Stage.LAST_CHECKS)


def _change(record: Record) -> Change:
    return record.change or Change(plan_id=record.plan.id)
