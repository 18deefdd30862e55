"""The subcommands. Each imports what it needs when it runs, so that `--help` is quick."""

from typing import Annotated

import typer
from typer import Option

from codeloupe.interfaces.cli.commands import analysis, asking, serving, upkeep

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
commands.command(context_settings=_PASSING_ON)(serving.app)
commands.command()(upkeep.ingest)
commands.command()(upkeep.sources)
commands.command()(upkeep.remove)
commands.command()(asking.search)
commands.command()(asking.ask)
commands.command()(asking.verify)
commands.command()(analysis.impact)
commands.command("map")(analysis.map_)
commands.command()(analysis.requirements)
commands.command()(analysis.trace)
commands.command()(analysis.plan)
commands.command("eval")(asking.evaluate)
commands.command()(upkeep.doctor)
commands.command()(serving.mcp)
