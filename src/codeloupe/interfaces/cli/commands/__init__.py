"""The subcommands. Each imports what it needs when it runs, so that `--help` is quick."""

from typing import Annotated

import typer
from typer import Option

from codeloupe.interfaces.cli.commands import (
    analysis,
    bids,
    plans,
    questionnaires,
    questions,
    requirements,
    servers,
    sources,
)

commands = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    epilog="Exit codes: 0 done; 1 nothing found, declined or a check failed; 2 an error.",
)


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


_PASSING_ON = {"allow_extra_args": True, "ignore_unknown_options": True}
commands.command(context_settings=_PASSING_ON)(servers.app)
commands.command()(sources.ingest)
commands.command()(sources.sources)
commands.command()(sources.remove)
commands.command()(questions.search)
commands.command()(questions.ask)
commands.command()(questions.conversations)
commands.command()(questions.verify)
commands.command()(analysis.impact)
commands.command()(analysis.inventory)
commands.command()(analysis.flow)
commands.command()(analysis.history)
commands.command("map")(analysis.map_)
commands.command()(requirements.requirements)
commands.command()(requirements.trace)
commands.command()(requirements.matrix)
commands.command()(requirements.review)
commands.command()(requirements.compare)
commands.command()(requirements.outline)
commands.command()(bids.brief)
commands.command()(bids.compliance)
commands.command()(bids.assign)
commands.command()(plans.plan)
commands.command()(plans.plans)
commands.command()(plans.apply)
commands.command("eval")(questions.evaluate)
commands.command()(sources.doctor)
commands.command()(servers.mcp)
commands.add_typer(questionnaires.group, name="questionnaire")
