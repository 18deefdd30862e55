"""Commands that analyse code: impact, the inventory, flows, history and the map."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from codeloupe.app.export_formats import MapFormat
from codeloupe.interfaces.cli.commands.options import Json, Name, OneSource, opened

MapOutput = StrEnum("MapOutput", ["text", *MapFormat])  # type: ignore[misc]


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
                defined = run.bench.graph.find(symbol or "", source)
                source, found = defined.source, run.bench.impact(defined.id, defined.source, depth)
            else:
                source = run.bench.plans.source_for(source)
                found = run.bench.diff_impact(change, source, depth)
        run.show(schemas.Impact, found, run.texts.impact(found, source))


def inventory(
    name: Name,
    kind: Annotated[
        str | None,
        Argument(help="endpoint, request, table, variable, setting, command, job or dependency."),
    ] = None,
    words: Annotated[
        str, Option("--filter", metavar="WORDS", help="Keep the rows with all these words.")
    ] = "",
    context: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="application, test, deployment, outside or implicit."),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write a .csv or .md file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List a source's endpoints, tables, settings and more."""
    from codeloupe.app import lookups
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import session, terminal

    with opened(as_json) as run:
        with terminal.working("Following calls"):
            every = run.bench.inventory(name, kind)
        found = run.bench.inventories.filtered(every, words, context or ())
        if output:
            session.save(output, run.bench.inventories.export(found, session.format_of(output)))
        run.show(schemas.Inventory, found, "" if output else run.texts.inventory(found))
        if not found:
            run.fail(lookups.NO_ITEMS)


def flow(
    name: Name,
    start: Annotated[
        str | None,
        Argument(help="An endpoint, button, command, job or definition. Without it, list them."),
    ] = None,
    mermaid: Annotated[bool, Option("--mermaid", help="Print a sequence diagram.")] = False,
    as_json: Json = False,
) -> None:
    """Follow a start down to its tables and outside calls."""
    from codeloupe.app import lookups
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import terminal

    with opened(as_json) as run:
        if start is None:
            with terminal.working("Following calls"):
                starts = run.bench.inventories.starts(name)
            run.show(list[schemas.FlowStart], starts, run.texts.starts(starts))
            if not starts:
                run.fail(lookups.NO_STARTS)
            return
        with terminal.working("Following calls"):
            found = run.bench.flow(start, name)
        text = run.bench.inventories.flow_diagram(found) if mermaid else run.texts.flow(found)
        run.show(schemas.Flow, found, text)
        terminal.print_notices(found.gaps if mermaid else ())


def history(
    name: Name,
    target: Annotated[str, Argument(help="A file, a folder or a definition's name.")] = "",
    search: Annotated[
        str | None, Option(metavar="QUERY", help="Find commits by their words or a name instead.")
    ] = None,
    fetch: Annotated[bool, Option("--fetch", help="First download a git URL's history.")] = False,
    k: Annotated[int, Option("-k", min=1, help="How many commits to print.")] = 10,
    as_json: Json = False,
) -> None:
    """List who changed a file or a definition, when and why."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import session, terminal

    with opened(as_json) as run:
        if target:
            session.one_of(**{"TARGET": target, "--search": search})
        if fetch:
            with terminal.working("Fetching the history"):
                run.bench.history.fetch(name)
        if search is None:
            listed = run.bench.history.of(name, target)
            run.show(schemas.CommitHistory, listed, run.texts.history(listed, k))
            is_empty = not listed.commits
        else:
            with terminal.working("Searching the commits"):
                found = run.bench.history.search(name, search, k)
            run.show(schemas.CommitSearch, found, run.texts.commits(found))
            is_empty = not found.hits
        if is_empty:
            run.fail("No commit was found.")


def map_(
    name: Name,
    ids: Annotated[
        list[str] | None, Argument(help="A component's id, then a part's, to drill down.")
    ] = None,
    form: Annotated[
        MapOutput, Option("--format", help="markdown and html are the onboarding guide.")
    ] = MapOutput["text"],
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
            if form != "text":
                text = run.bench.maps.export(name, form.value, ids or ()).rstrip()
        run.show(schema, result, text)
