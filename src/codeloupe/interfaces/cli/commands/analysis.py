"""What is worked out about a source: impact, the map, requirements and plans."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from codeloupe.interfaces.cli.commands.options import Json, Name, OneSource, Sources, opened, share


class MapFormat(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    MERMAID = "mermaid"


def impact(
    symbol: Annotated[str | None, Argument(help="A name, or path::Qualified.name.")] = None,
    diff: Annotated[
        str | None, Option(metavar="FILE", help="A unified diff in its place, or - for stdin.")
    ] = None,
    source: OneSource = None,
    depth: Annotated[int, Option(min=1, help="How many calls away to look.")] = 3,
    as_json: Json = False,
) -> None:
    """List what depends on a symbol, or on what a diff changes."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import session, terminal

    with opened(as_json) as run:
        session.one_of(**{"SYMBOL": symbol, "--diff": diff})
        change = None if diff is None else session.text_of(diff)
        with terminal.working("Following calls"):
            if change is None:
                defined = run.services.graphs.find(symbol or "", source)[1]
                source, found = defined.source, run.bench.impact(defined.id, defined.source, depth)
            else:
                source = run.services.locator.source_for(source)
                found = run.bench.diff_impact(change, source, depth)
        run.show(schemas.Impact, found, run.texts.impact(found, source))


def map_(
    name: Name,
    ids: Annotated[
        list[str] | None, Argument(help="A component's id, then a part's, to drill down.")
    ] = None,
    form: Annotated[
        MapFormat, Option("--format", help="markdown is the onboarding guide.")
    ] = MapFormat.TEXT,
    as_json: Json = False,
) -> None:
    """Print a source's components and workflows."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import terminal

    with opened(as_json) as run:
        schema: type[schemas.Schema]
        result: object
        with terminal.working("Mapping"):
            if ids:
                layer = run.bench.drill(name, ids)
                schema, result, text = schemas.Layer, layer, run.texts.layer(layer)
            else:
                overview = run.bench.overview(name)
                schema, result, text = schemas.Overview, overview, run.texts.overview(overview)
            if form is not MapFormat.TEXT:
                text = run.bench.maps.export(name, form.value, ids or ()).rstrip()
        run.show(schema, result, text)


def requirements(name: Name, as_json: Json = False) -> None:
    """List the requirements in a source's documents."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import terminal

    with opened(as_json) as run:
        with terminal.working("Reading"):
            found = run.bench.requirements(name)
        run.show(list[schemas.Requirement], found, run.texts.requirements(found))
        unread = run.services.finder.unread(name)
        terminal.print_notices([f"Not read: {one.path}: {one.reason}" for one in unread])
        if not found:
            run.fail(f"No requirement was found in {name}.")


def trace(
    spec: Annotated[str | None, Argument(help="The source that holds the requirements.")] = None,
    requirement: Annotated[
        list[str] | None,
        Option("--requirement", "-r", metavar="TEXT", help="One, in place of SPEC. Repeatable."),
    ] = None,
    source: Sources = None,
    fail_under: Annotated[
        float | None,
        Option(metavar="SHARE", callback=share, help="Fail if a smaller share has evidence."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Trace requirements to the code that meets them."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import session, terminal, thresholds

    with opened(as_json) as run:
        session.one_of(**{"SPEC": spec, "--requirement": requirement or None})
        with terminal.working("Tracing"):
            wanted = requirement or run.bench.requirements(spec or "")
            rows = run.bench.trace(wanted, terminal.scope_of(source))
        run.show(list[schemas.TraceRow], rows, run.texts.trace(rows))
        if not rows:
            run.fail(f"No requirement was found in {spec}.")
        if fail_under is not None and (missed := thresholds.missed_by_trace(rows, fail_under)):
            run.fail(missed)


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
        run.show(schemas.Plan, made, run.services.planner.brief(made).rstrip())
        if made.status == "in_review":
            waits = f"It waits for review. To go on: codeloupe plan --approve {made.id}"
            terminal.print_notices([waits])
