"""The HTTP API and its guard, as parts of the Streamlit app."""

import sys
from collections.abc import Callable
from typing import TypedDict

from starlette.middleware import Middleware
from starlette.routing import BaseRoute
from streamlit import config

from codeloupe.errors import CodeloupeError
from codeloupe.interfaces.http.app import api_route
from codeloupe.interfaces.http.guard import Guard
from codeloupe.interfaces.ui import key_gate
from codeloupe.interfaces.ui.components.messages import show_uncaught
from codeloupe.interfaces.ui.file_guard import FileGuard
from codeloupe.interfaces.ui.session import workbench


class AppArguments(TypedDict):
    routes: list[BaseRoute]
    middleware: list[Middleware]
    on_script_error: Callable[[Exception], bool]


def guarded_api() -> AppArguments:
    """Arguments for `st.App`. It ends the process rather than serve other machines with no key."""
    try:
        access = key_gate.access()
    except CodeloupeError as error:
        sys.exit(f"Error: {error}")
    config.set_option("server.allowedHosts", list(access.hosts))
    return {
        "routes": [api_route(workbench, access)],
        "middleware": [Middleware(Guard, access), Middleware(FileGuard)],
        "on_script_error": show_uncaught,
    }
