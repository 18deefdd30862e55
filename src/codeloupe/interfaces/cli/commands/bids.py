"""Commands for a bid: its compliance matrix, the owners and statuses, and the brief."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from codeloupe.app.export_formats import ComplianceFormat, OutlineFormat
from codeloupe.interfaces.cli.commands.options import Json, Sources, opened
from codeloupe.interfaces.cli.commands.requirements import Rfp, output_option


def compliance(
    rfp: Rfp,
    source: Sources = None,
    output: Annotated[Path | None, output_option(ComplianceFormat)] = None,
    as_json: Json = False,
) -> None:
    """Print or export the compliance matrix of an RFP."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import session, terminal

    with opened(as_json) as run:
        with terminal.working("Analysing"):
            analysis = run.bench.documents.assess_rfp(rfp, terminal.scope_of(source or ["sample"]))
            matrix = run.bench.bids.matrix(analysis)
        if output:
            session.save(output, run.bench.bids.export_matrix(matrix, session.format_of(output)))
        run.show(schemas.ComplianceMatrix, matrix, "" if output else run.texts.compliance(matrix))
        terminal.print_notices(matrix.notices)


def assign(
    rfp: Rfp,
    requirement_id: Annotated[str, Argument(metavar="ID", help="The requirement's id or name.")],
    owner: Annotated[str | None, Option(help="Who answers it. Empty withdraws it.")] = None,
    status: Annotated[
        str | None, Option(help="not started, in progress, done, cannot meet or not applicable.")
    ] = None,
    criterion: Annotated[str | None, Option(help="The criterion that scores it.")] = None,
    section: Annotated[str | None, Option(help="The section that answers it.")] = None,
    as_json: Json = False,
) -> None:
    """Set the owner or the status of a row of the compliance matrix."""
    from codeloupe.interfaces import schemas

    with opened(as_json) as run:
        stored = run.bench.bids.assign(
            rfp, requirement_id, owner=owner, status=status, criterion=criterion, section=section
        )
        text = f"{requirement_id}: {stored.status}, {stored.owner or 'no owner'}"
        run.show(schemas.Assignment, stored, text)


def brief(
    rfp: Rfp,
    source: Sources = None,
    output: Annotated[Path | None, output_option(OutlineFormat)] = None,
    as_json: Json = False,
) -> None:
    """Print or export a one-page brief on whether to bid."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import session, terminal

    with opened(as_json) as run:
        with terminal.working("Analysing"):
            analysis = run.bench.documents.assess_rfp(rfp, terminal.scope_of(source or ["sample"]))
            page = run.bench.bids.brief(analysis)
        export = run.bench.bids.export_brief
        if output:
            session.save(output, export(page, session.format_of(output)))
        run.show(schemas.Brief, page, "" if output else export(page, "md").decode().rstrip())
