"""Adding, listing and removing sources, and checking their health."""

import sys
from typing import Annotated

import typer
from typer import Argument, Option

from codeloupe.cli.commands.common import Json, Name, opened
from codeloupe.errors import CodeloupeError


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
    with opened(as_json) as run:
        with printing.progress_bar() as progress:
            report = run.bench.ingest(
                location, name, progress=progress, password=password, include=include or None
            )
        run.show(shapes.IngestReport, report, printing.report_text(report))
        printing.print_notices(report.notices)


def sources(as_json: Json = False) -> None:
    """List the sources."""
    from codeloupe.api import shapes
    from codeloupe.cli import printing
    from codeloupe.mcp_server.texts import NO_SOURCES

    with opened(as_json) as run:
        found = run.bench.sources()
        run.show(list[shapes.Source], found, run.texts.sources(found))
        printing.print_notices([] if found else [NO_SOURCES])


def remove(
    name: Name,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
    as_json: Json = False,
) -> None:
    """Erase a source's index, and all that quotes it."""
    with opened(as_json) as run:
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


def doctor(as_json: Json = False) -> None:
    """Check the disk, the models, the provider and each index."""
    from codeloupe.cli import printing
    from codeloupe.cli.doctor import Finding, Health, examine

    with opened(as_json) as run:
        with printing.working("Checking"):
            findings = list(examine(run.services))
        run.show(list[Finding], findings, "\n".join(map(str, findings)))
        if failed := [finding.check for finding in findings if finding.status is Health.FAILED]:
            run.fail(f"Failed: {', '.join(failed)}.")
