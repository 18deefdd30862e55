"""Adding, listing and removing sources, and checking their health."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from codeloupe.errors import CodeloupeError
from codeloupe.interfaces.cli.commands.options import Json, Name, opened

if TYPE_CHECKING:
    from codeloupe.interfaces.cli.session import Session

Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask before erasing.")]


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
    from codeloupe.ingestion.origins import origin_of_location, takeover_of
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import terminal

    password = typer.prompt("Password", hide_input=True, err=True) if ask_password else None
    with opened(as_json) as run:
        if replace:
            store = run.services.store
            origin = origin_of_location(store, location, name, takeover_of(moved, replace))
            if origin.replaces(store.catalog.find(origin.record.name), store.catalog):
                _confirm_removal(run, origin.record.name, yes)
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
    from codeloupe.interfaces.cli import terminal
    from codeloupe.interfaces.cli.doctor import Finding, Health, examine

    with opened(as_json) as run:
        with terminal.working("Checking"):
            findings = list(examine(run.services))
        run.show(list[Finding], findings, "\n".join(map(str, findings)))
        if failed := [finding.check for finding in findings if finding.status is Health.FAILED]:
            run.fail(f"Failed: {', '.join(failed)}.")


def _confirm_removal(run: "Session", name: str, yes: bool) -> None:
    losses = run.services.ingestor.removals.losses(name)
    warning = "\n  - ".join([f"Removing {name} erases:", *losses])
    if yes:
        return
    if not sys.stdin.isatty():
        raise CodeloupeError(f"{warning}\nAdd --yes to go ahead.")
    if not typer.confirm(f"{warning}\nGo ahead?", err=True):
        run.fail("Nothing was removed.")
