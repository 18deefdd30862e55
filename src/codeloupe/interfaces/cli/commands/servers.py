"""Commands that start a server: the app with its HTTP API, and the MCP server."""

import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from codeloupe.interfaces.cli.commands.options import opened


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

    from codeloupe.interfaces.cli import session, terminal
    from codeloupe.interfaces.http.access import Access
    from codeloupe.interfaces.ui import MAIN_SCRIPT
    from codeloupe.settings import default_home, load_settings

    home = default_home().expanduser().resolve()
    with terminal.command(session.Exit.ERROR):
        Access.of(load_settings(home), "127.0.0.1" if host is None else host)  # before binding
    os.environ["CODELOUPE_HOME"] = str(home)
    # Streamlit reads configuration from the working folder, which may be a stranger's repository.
    os.chdir(Path.home())
    given = {"--server.port": port, "--server.address": host}
    options = [f"{name}={value}" for name, value in given.items() if value is not None]
    streamlit(["run", str(MAIN_SCRIPT.with_name("launcher.py")), *options, *context.args])


def mcp() -> None:
    """Serve read-only tools to a coding agent, over stdio."""
    from codeloupe.interfaces.mcp.server import server_for

    with opened(as_json=False) as run:
        server_for(run.bench).run()
