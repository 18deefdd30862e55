"""Commands for adding, listing and removing sources, and for checking their health."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from codeloupe.interfaces.cli.commands.options import Json, Name, Yes, opened

if TYPE_CHECKING:
    from codeloupe.interfaces.cli.session import Session


def ingest(
    location: Annotated[str, Argument(help="A folder, a file or a git URL.")],
    name: Annotated[str | None, Option(help="By default, the folder's name.")] = None,
    include: Annotated[
        list[str] | None, Option(metavar="PATH", help="Index a skipped path anyway. Repeatable.")
    ] = None,
    ask_password: Annotated[
        bool, Option("--ask-password", help="Ask for the password of PDFs and archives.")
    ] = False,
    moved: Annotated[
        bool, Option("--moved", help="The project NAME is now here. Keep its plans and reviews.")
    ] = False,
    replace: Annotated[
        bool, Option("--replace", help="If NAME holds another project, remove that one.")
    ] = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Index a folder, a file or a git URL, or update it."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import terminal

    password = typer.prompt("Password", hide_input=True, err=True) if ask_password else None
    with opened(as_json) as run:
        if replace and (erased := run.bench.ingestion.replaced_by(location, name, moved)):
            _confirm_removal(run, erased, yes)
        with terminal.progress_bar() as progress:
            report = run.bench.ingest(
                location,
                name,
                progress=progress,
                password=password,
                include=include or None,
                moved=moved,
                replace=replace,
            )
        run.show(schemas.IngestReport, report, terminal.report_text(report))
        terminal.print_notices(report.notices)


def sources(as_json: Json = False) -> None:
    """List the sources."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import terminal
    from codeloupe.interfaces.plain_text import NO_SOURCES

    with opened(as_json) as run:
        found = run.bench.sources()
        run.show(list[schemas.Source], found, run.texts.sources(found))
        terminal.print_notices([] if found else [NO_SOURCES])


def remove(
    name: Name,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Erase a source's index, and all that quotes it."""
    with opened(as_json) as run:
        _confirm_removal(run, name, yes)
        run.bench.remove(name)
        run.show(dict[str, str], {"removed": name}, f"Removed {name}.")


def doctor(as_json: Json = False) -> None:
    """Check the disk, the models, the provider and each index."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import terminal

    with opened(as_json) as run:
        with terminal.working("Checking"):
            checks = list(run.bench.configuration.health())
        text = "\n".join(f"{one.status:<8} {one.check}: {one.detail}" for one in checks)
        run.show(list[schemas.HealthCheck], checks, text)
        if failed := [one.check for one in checks if one.status == "failed"]:
            run.fail(f"Failed: {', '.join(failed)}.")


def _confirm_removal(run: "Session", name: str, yes: bool) -> None:
    losses = run.bench.ingestion.losses(name)
    run.confirm(f"Removing {name} erases:", losses, yes)
