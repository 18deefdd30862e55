"""The subcommands. Each imports what it needs when it runs, so that `--help` is quick."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from codeloupe.errors import CodeloupeError

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from codeloupe.cli.session import Session

commands = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    epilog="Exit codes: 0 done; 1 nothing found, declined or a check failed; 2 an error.",
)


def _share(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 1:
        raise typer.BadParameter("give a share from 0 to 1, such as 0.8")
    return value


Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Name = Annotated[str, Argument(metavar="SOURCE", help="A source's name.")]
Sources = Annotated[
    list[str] | None,
    Option("--source", "-s", metavar="NAME", help="A source; repeatable. Alone: sample or upload."),
]
OneSource = Annotated[
    str | None,
    Option("--source", "-s", metavar="NAME", help="The source, if there could be doubt."),
]


class MapFormat(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    MERMAID = "mermaid"


def _opened(as_json: bool) -> "AbstractContextManager[Session]":
    from codeloupe.cli.session import opened

    return opened(as_json)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("codeloupe", version("codeloupe"))
        raise typer.Exit


@commands.callback()
def _root(
    _: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Understand code and documents, with every statement cited.

    With no command, this opens the app.
    """


@commands.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def app(
    context: typer.Context,
    port: Annotated[int | None, Option(min=1, max=65535, help="By default, 8501.")] = None,
    host: Annotated[
        str | None,
        Option("--host", "--server.address", help="Beyond loopback, it needs CODELOUPE_API_KEY."),
    ] = None,
) -> None:
    """Open the app, and serve the HTTP API on its port.

    Other options go to Streamlit, such as --server.headless true.
    """
    from streamlit.web.cli import main as streamlit

    from codeloupe.api.access import Access
    from codeloupe.cli import printing, session
    from codeloupe.settings import default_home, load_settings
    from codeloupe.ui import MAIN_SCRIPT

    home = default_home().expanduser().resolve()
    with printing.command(session.Exit.ERROR):
        Access.of(load_settings(home), "127.0.0.1" if host is None else host)  # before binding
    os.environ["CODELOUPE_HOME"] = str(home)
    # Streamlit reads configuration from the working folder, which may be a stranger's repository.
    os.chdir(Path.home())
    given = {"--server.port": port, "--server.address": host}
    options = [f"{name}={value}" for name, value in given.items() if value is not None]
    streamlit(["run", str(MAIN_SCRIPT.with_name("launcher.py")), *options, *context.args])


@commands.command()
def ingest(
    location: Annotated[str, Argument(help="A folder, a file or a git URL.")],
    name: Annotated[str | None, Option(help="By default, the folder's name.")] = None,
    include: Annotated[
        list[str] | None, Option(metavar="PATH", help="Index a skipped path anyway. Repeatable.")
    ] = None,
    ask_password: Annotated[
        bool, Option("--ask-password", help="Ask for the password of PDFs and archives.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Index a folder, a file or a git URL, or update it."""
    from codeloupe.api import shapes
    from codeloupe.cli import printing

    password = typer.prompt("Password", hide_input=True, err=True) if ask_password else None
    with _opened(as_json) as run:
        with printing.progress_bar() as progress:
            report = run.bench.ingest(
                location, name, progress=progress, password=password, include=include or None
            )
        run.show(shapes.IngestReport, report, printing.report_text(report))
        printing.print_notices(report.notices)


@commands.command()
def sources(as_json: Json = False) -> None:
    """List the sources."""
    from codeloupe.api import shapes
    from codeloupe.cli import printing
    from codeloupe.mcp_server.texts import NO_SOURCES

    with _opened(as_json) as run:
        found = run.bench.sources()
        run.show(list[shapes.Source], found, run.texts.sources(found))
        printing.print_notices([] if found else [NO_SOURCES])


@commands.command()
def remove(
    name: Name,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
    as_json: Json = False,
) -> None:
    """Erase a source's index, and all that quotes it."""
    with _opened(as_json) as run:
        run.services.store.catalog.get(name)
        loss = (
            f"This erases the index and uploads of {name}, and the answers and plans that quote it."
        )
        if not yes and not sys.stdin.isatty():
            raise CodeloupeError(f"{loss} Add --yes to go ahead.")
        if not yes and not typer.confirm(f"{loss} Go ahead?", err=True):
            run.fail("Nothing was removed.")
        run.bench.remove(name)
        run.show(dict[str, str], {"removed": name}, f"Removed {name}.")


@commands.command()
def search(
    query: Annotated[str, Argument(help='Words, a name, a "phrase" or filters such as path:src.')],
    source: Sources = None,
    k: Annotated[int, Option("-k", min=1, help="How many passages.")] = 10,
    as_json: Json = False,
) -> None:
    """Print the passages that best match a query."""
    from codeloupe.api import shapes
    from codeloupe.cli import printing
    from codeloupe.mcp_server.texts import NO_HITS

    with _opened(as_json) as run:
        found = run.services.searcher.search(query, printing.scope_of(source), k)
        run.show(list[shapes.Hit], found.hits, run.texts.hits(found.hits, printing.LINES_OF_A_HIT))
        printing.print_notices(found.notices)
        if not found.hits:
            run.fail(NO_HITS)


@commands.command()
def ask(
    question: Annotated[str, Argument(help="The question, or - to read it from stdin.")],
    source: Sources = None,
    conversation: Annotated[
        str | None, Option(metavar="NAME", help="Remember follow-ups under this name.")
    ] = None,
    fresh: Annotated[bool, Option("--fresh", help="Do not reuse a model's answer.")] = False,
    as_json: Json = False,
) -> None:
    """Answer a question, with citations."""
    from codeloupe.answering.pipeline import NODES
    from codeloupe.api import shapes
    from codeloupe.cli import printing, session

    with _opened(as_json) as run:
        question, scope = session.or_stdin(question), printing.scope_of(source)
        with printing.working("Starting") as show:
            for event in run.bench.stream(question, scope, conversation, fresh=fresh):
                if event.kind == "state":
                    show(NODES[event.text].doing, 0, 0)
        answer = event.answer
        assert answer
        run.show(shapes.Answer, answer, answer.text)
        places = [] if as_json else [(run.clickable(c), c.label) for c in answer.citations]
        elsewhere = [f"  {link}" for link, label in dict.fromkeys(places) if link != label]
        printing.print_notices([*elsewhere, *answer.notices, *printing.key_hints()])
        if answer.status == "declined":
            run.fail("")


@commands.command()
def verify(
    file: Annotated[str | None, Argument(help="A text or Markdown file, or - for stdin.")] = None,
    text: Annotated[str | None, Option(help="The text itself, in place of a file.")] = None,
    source: Sources = None,
    fail_under: Annotated[
        float | None,
        Option(
            metavar="SHARE",
            callback=_share,
            help="Fail only if confidence is below this, not on any unsupported sentence.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Check each sentence of a text against the sources."""
    from codeloupe.api import shapes
    from codeloupe.cli import printing, session

    with _opened(as_json) as run:
        session.one_of(**{"FILE": file, "--text": text})
        text = session.text_of(file) if file else text or ""
        with printing.working("Checking each sentence"):
            checked = run.bench.verify(text, printing.scope_of(source))
        run.show(shapes.Verification, checked, run.texts.verification(checked))
        if fail_under is None and not checked.supported:
            run.fail("The sources do not support the text.")
        if fail_under is not None and checked.confidence < fail_under:
            run.fail(f"Confidence is {checked.confidence:g}, under {fail_under:g}.")


@commands.command()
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
    from codeloupe.api import shapes
    from codeloupe.cli import printing, session

    with _opened(as_json) as run:
        session.one_of(**{"SYMBOL": symbol, "--diff": diff})
        change = None if diff is None else session.text_of(diff)
        with printing.working("Following calls"):
            if change is None:
                defined = run.services.graphs.find(symbol or "", source)[1]
                source, found = defined.source, run.bench.impact(defined.id, defined.source, depth)
            else:
                source = run.services.locator.source_for(source)
                found = run.bench.diff_impact(change, source, depth)
        run.show(shapes.Impact, found, run.texts.impact(found, source))


@commands.command("map")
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
    from codeloupe.api import shapes
    from codeloupe.architecture.atlas import top_layer
    from codeloupe.architecture.exports.diagrams import mermaid
    from codeloupe.architecture.exports.documents import guide
    from codeloupe.cli import printing

    with _opened(as_json) as run:
        if ids and form is MapFormat.MARKDOWN:
            raise CodeloupeError("The Markdown guide covers a whole source. Leave out the ids.")
        if ids:
            with printing.working("Mapping"):
                layer = run.bench.drill(name, ids)
            write_layer = mermaid if form is MapFormat.MERMAID else run.texts.layer
            return run.show(shapes.Layer, layer, write_layer(layer))
        with printing.working("Mapping"):
            overview = run.bench.overview(name)
        write = {
            MapFormat.TEXT: lambda: run.texts.overview(overview),
            MapFormat.MARKDOWN: lambda: guide(overview).rstrip(),
            MapFormat.MERMAID: lambda: mermaid(top_layer(overview)),
        }
        return run.show(shapes.Overview, overview, write[form]())


@commands.command()
def requirements(name: Name, as_json: Json = False) -> None:
    """List the requirements in a source's documents."""
    from codeloupe.api import shapes
    from codeloupe.cli import printing

    with _opened(as_json) as run:
        with printing.working("Reading"):
            found = run.bench.requirements(name)
        run.show(list[shapes.Requirement], found, run.texts.requirements(found))
        unread = run.services.finder.unread(name)
        printing.print_notices([f"Not read: {one.path}: {one.reason}" for one in unread])
        if not found:
            run.fail(f"No requirement was found in {name}.")


@commands.command()
def trace(
    spec: Annotated[str | None, Argument(help="The source that holds the requirements.")] = None,
    requirement: Annotated[
        list[str] | None,
        Option("--requirement", "-r", metavar="TEXT", help="One, in place of SPEC. Repeatable."),
    ] = None,
    source: Sources = None,
    fail_under: Annotated[
        float | None,
        Option(metavar="SHARE", callback=_share, help="Fail if a smaller share has evidence."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Trace requirements to the code that meets them."""
    from codeloupe.api import shapes
    from codeloupe.cli import printing, session, thresholds

    with _opened(as_json) as run:
        session.one_of(**{"SPEC": spec, "--requirement": requirement or None})
        with printing.working("Tracing"):
            wanted = requirement or run.bench.requirements(spec or "")
            rows = run.bench.trace(wanted, printing.scope_of(source))
        run.show(list[shapes.TraceRow], rows, run.texts.trace(rows))
        if not rows:
            run.fail(f"No requirement was found in {spec}.")
        if fail_under is not None and (missed := thresholds.missed_by_trace(rows, fail_under)):
            run.fail(missed)


@commands.command()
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
    from codeloupe.api import shapes
    from codeloupe.cli import printing, session

    with _opened(as_json) as run:
        session.one_of(**{"REQUEST": request, "--approve": approve})
        request, design = request and session.or_stdin(request), design and session.text_of(design)
        with printing.working("Planning"):
            if request is None:
                made = run.bench.approve(approve or "", design)
            else:
                made = run.bench.plan(request, source, design)
        run.show(shapes.Plan, made, run.services.planner.brief(made).rstrip())
        if made.status == "in_review":
            waits = f"It waits for review. To go on: codeloupe plan --approve {made.id}"
            printing.print_notices([waits])


@commands.command("eval")
def evaluate(
    golden: Annotated[str, Argument(help="A JSON Lines or CSV file, or a stored set's name.")],
    source: Sources = None,
    judge: Annotated[bool, Option("--judge", help="Also have the model judge answers.")] = False,
    fail_under: Annotated[
        list[str] | None, Option(metavar="METRIC=N", help="Such as ndcg_at_10=0.7. Repeatable.")
    ] = None,
    fail_over: Annotated[
        list[str] | None, Option(metavar="METRIC=N", help="Such as declined_share=0.2.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure search and answers on a golden set."""
    from codeloupe.api import shapes
    from codeloupe.cli import printing, thresholds

    with _opened(as_json) as run:
        wanted = [*thresholds.limits(fail_under, True), *thresholds.limits(fail_over, False)]
        with printing.progress_bar() as progress:
            measured = run.services.evaluator.evaluate(
                golden, printing.scope_of(source), judge=judge, progress=progress
            )
        run.show(shapes.Run, measured, printing.run_text(measured))
        printing.print_notices(measured.notices)
        if missed := thresholds.missed_by_run(measured, wanted):
            run.fail(missed)


@commands.command()
def doctor(as_json: Json = False) -> None:
    """Check the disk, the models, the provider and each index."""
    from codeloupe.cli import printing
    from codeloupe.cli.doctor import Finding, Health, examine

    with _opened(as_json) as run:
        with printing.working("Checking"):
            findings = list(examine(run.services))
        run.show(list[Finding], findings, "\n".join(map(str, findings)))
        if failed := [finding.check for finding in findings if finding.status is Health.FAILED]:
            run.fail(f"Failed: {', '.join(failed)}.")


@commands.command()
def mcp() -> None:
    """Serve read-only tools to a coding agent, over stdio."""
    from codeloupe.mcp_server.server import server_for

    with _opened(as_json=False) as run:
        server_for(run.bench).run()
