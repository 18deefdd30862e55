"""Commands for plans: making and listing them, and applying a finished change."""

import sys
from typing import Annotated

from typer import Argument, Option

from codeloupe.errors import CodeloupeError
from codeloupe.interfaces.cli.commands.options import Json, OneSource, Yes, opened


def plan(
    request: Annotated[str | None, Argument(help="A feature or a bug, or - for stdin.")] = None,
    source: OneSource = None,
    design: Annotated[str | None, Option(metavar="FILE", help="Your design, to follow.")] = None,
    approve: Annotated[
        str | None, Option(metavar="ID", help="Let a plan that waits for review go on.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Plan a change in steps, as a Markdown brief. It edits nothing."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import session, terminal

    with opened(as_json) as run:
        session.one_of(**{"REQUEST": request, "--approve": approve})
        request, design = request and session.or_stdin(request), design and session.text_of(design)
        with terminal.working("Planning"):
            if request is None:
                made = run.bench.approve(approve or "", design)
            else:
                made = run.bench.plan(request, source, design)
        run.show(schemas.Plan, made, run.bench.plans.brief(made.id).rstrip())
        if made.status == "in_review":
            waits = f"It waits for review. To go on: codeloupe plan --approve {made.id}"
            terminal.print_notices([waits])


def plans(
    plan_id: Annotated[
        str | None, Argument(metavar="[ID]", help="Print this plan's brief.")
    ] = None,
    patch: Annotated[bool, Option("--patch", help="Print its change, for git apply.")] = False,
    as_json: Json = False,
) -> None:
    """List the stored plans, or print one."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import terminal

    with opened(as_json) as run:
        stored = run.bench.plans
        if plan_id is None:
            if patch:
                raise CodeloupeError("--patch needs a plan's id.")
            found = stored.all()
            run.show(list[schemas.PlanSummary], found, run.texts.plans(found))
        elif not patch:
            run.show(schemas.Plan, stored.get(plan_id).plan, stored.brief(plan_id).rstrip())
        elif as_json:
            run.show(schemas.Patch, {"patch": stored.patch(plan_id)}, "")
        elif sys.stdout.isatty():
            terminal.say(stored.patch(plan_id).decode())
        else:  # as bytes, so that its line ends survive
            sys.stdout.buffer.write(stored.patch(plan_id))


def apply(
    plan_id: Annotated[str, Argument(metavar="ID", help="A plan whose code is written.")],
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Write a plan's finished change into your files."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import terminal

    with opened(as_json) as run:
        stored = run.bench.plans
        state, copy = stored.get(plan_id), stored.working_copy(plan_id)
        if state.plan.status != "done":
            raise CodeloupeError(
                f"The plan's status is {state.plan.status}, and only one that is done can be "
                "applied. The Plan page writes its code."
            )
        if copy.why_no_apply:
            raise CodeloupeError(copy.why_no_apply)
        files = stored.changed_files(plan_id)
        steps = state.change.steps if state.change else ()
        warnings = [warning for step in steps if step.done for warning in step.warnings]
        terminal.print_notices([*warnings, state.caveat] if state.caveat else warnings)
        run.confirm(f"Applying it changes these files in {copy.original}:", files, yes)
        applied = stored.apply(plan_id)
        run.show(schemas.Plan, applied, "\n".join([f"Applied to {copy.original}:", *files]))
