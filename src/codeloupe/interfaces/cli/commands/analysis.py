"""Commands that analyse code: the impact of a change, and the map."""

from enum import StrEnum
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
