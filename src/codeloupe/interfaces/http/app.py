"""The FastAPI application, with its OpenAPI document and its offline reference page."""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import anyio
import jinja2
from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse, Response
from starlette.exceptions import HTTPException
from starlette.routing import Route

from codeloupe.interfaces.http import questionnaires, routes
from codeloupe.interfaces.http.access import PREFIX, Access
from codeloupe.interfaces.http.errors import ERROR_RESPONSES, ApiError
from codeloupe.interfaces.http.protocol import AsciiJsonResponse
from codeloupe.workbench import Workbench

# Of the 40 worker threads that the API shares with Streamlit, so that the pages never wait.
_CONCURRENT_REQUESTS = 32
_NOTHING_FROM_OUTSIDE = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}


def api_route(workbench: Callable[[], Workbench], access: Access) -> Route:
    """The whole API as one route of a Starlette application. Serve it only behind a `Guard`.

    A `Mount` would drop the prefix from the paths in the OpenAPI document.
    """
    app = FastAPI(
        title="Codeloupe",
        version=version("codeloupe"),
        openapi_url=f"{PREFIX}/openapi.json",
        docs_url=None,  # FastAPI's own pages load scripts from a CDN
        redoc_url=None,
        redirect_slashes=False,
        default_response_class=AsciiJsonResponse,
        responses=ERROR_RESPONSES,
        exception_handlers={HTTPException: _no_such_route},
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.workbench = workbench
    app.state.access = access
    app.state.folders = access.folders
    app.state.slots = anyio.Semaphore(_CONCURRENT_REQUESTS)
    app.add_route(f"{PREFIX}/docs", _reference_page, include_in_schema=False)
    app.include_router(routes.public)
    app.include_router(routes.router)
    app.include_router(questionnaires.router)
    return Route(f"{PREFIX}/{{rest:path}}", app)


def _reference_page(request: Request) -> Response:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True
    )
    template = environment.get_template("reference.html.jinja")
    page = template.render(api=request.app.openapi(), events=routes.CHAT_EVENTS)
    return HTMLResponse(page, headers=_NOTHING_FROM_OUTSIDE)


async def _no_such_route(request: Request, error: HTTPException) -> Response:
    message = f"There is no route {request.method} {request.scope['path']}. See {PREFIX}/docs."
    return ApiError(error.status_code, message, error.headers).response()
