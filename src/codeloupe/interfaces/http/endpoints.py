"""The routes as an ASGI application."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Generator, Mapping
from contextlib import closing
from functools import partial
from http import HTTPStatus
from typing import TypeVar

import anyio
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route

from codeloupe.interfaces.http import openapi
from codeloupe.interfaces.http.access import Access
from codeloupe.interfaces.http.ingests import Ingests
from codeloupe.interfaces.http.operations import PREFIX, Call, Events, Operation
from codeloupe.interfaces.http.parsing import given_in
from codeloupe.interfaces.http.problems import RefusalError, refusal_for
from codeloupe.interfaces.http.routes import OPERATIONS, health
from codeloupe.interfaces.http.shapes import as_json
from codeloupe.jobs import cancelled_by
from codeloupe.workbench import Workbench

_THREADS = 32
_UNBUFFERED = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
_NOTHING_FROM_OUTSIDE = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}

_Result = TypeVar("_Result")
_Stream = Generator[tuple[str, object], None, None]


def mounted(workbench: Callable[[], Workbench], access: Access) -> Mount:
    """Serve it only behind a `Guard`."""
    endpoints = _Endpoints(workbench, access)
    by_path: dict[str, dict[str, Operation]] = {}
    for operation in OPERATIONS:
        path = operation.path.replace("{repo_id}", "{repo_id:path}")  # a name may hold a slash
        by_path.setdefault(path, {})[operation.method] = operation
    routes = [
        Route("/openapi.json", lambda _: JSONResponse(openapi.document())),
        Route("/docs", lambda _: HTMLResponse(openapi.page(), headers=_NOTHING_FROM_OUTSIDE)),
        *(
            Route(path, partial(endpoints.respond, operations), methods=list(operations))
            for path, operations in by_path.items()
        ),
    ]
    app = Starlette(routes=routes, exception_handlers={HTTPException: _no_such_route})
    app.router.redirect_slashes = False
    return Mount(PREFIX, app)


class _Endpoints:
    def __init__(self, workbench: Callable[[], Workbench], access: Access) -> None:
        self._workbench = workbench
        self._access = access
        self._ingests = Ingests(access.folders)
        self._threads = anyio.CapacityLimiter(_THREADS)  # our own, so that the pages never wait

    async def respond(self, operations: Mapping[str, Operation], request: Request) -> Response:
        operation = operations["GET" if request.method == "HEAD" else request.method]
        call = Call(self._workbench, self._ingests, threading.Event())
        try:
            given = await given_in(request, operation, self._access.body_mb)
            if isinstance(operation.gives, Events):
                return await self._stream(
                    operation.gives, operation.handler(call, given), request, call.hung_up
                )

            def work() -> str:
                with cancelled_by(call.hung_up):
                    return as_json(operation.gives, operation.handler(call, given))

            is_instant = operation.handler is health  # it answers even when every thread is busy
            body = work() if is_instant else await self._watched(work, request, call.hung_up)
            return Response(body, media_type="application/json")
        except ClientDisconnect:
            return Response(status_code=HTTPStatus.BAD_REQUEST)
        except Exception as error:
            return refusal_for(error).response()

    async def _watched(
        self, work: Callable[[], _Result], request: Request, hung_up: threading.Event
    ) -> _Result:
        async def watch() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            hung_up.set()

        watching = asyncio.create_task(watch())
        try:
            return await self._in_thread(work)
        finally:
            watching.cancel()

    async def _stream(
        self, events: Events, stream: _Stream, request: Request, hung_up: threading.Event
    ) -> Response:
        """A step runs only when its event is asked for, so a hang-up leaves the rest undone."""

        def frame(kind: str, data: object) -> str:
            return f"event: {kind}\ndata: {as_json(events.shapes[kind], data)}\n\n"

        def advance() -> tuple[str, object] | None:
            with cancelled_by(hung_up):
                return next(stream, None)

        first = await self._in_thread(advance)  # a bad argument raises here

        async def frames() -> AsyncIterator[str]:
            event = first
            with closing(stream):
                try:
                    while event:
                        yield frame(*event)
                        event = await self._watched(advance, request, hung_up)
                except Exception as error:
                    yield frame("error", refusal_for(error).problem)

        return StreamingResponse(frames(), headers=_UNBUFFERED, media_type="text/event-stream")

    async def _in_thread(self, work: Callable[[], _Result]) -> _Result:
        return await anyio.to_thread.run_sync(work, limiter=self._threads)


def _no_such_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    message = f"There is no route {request.method} {request.scope['path']}. See {PREFIX}/docs."
    return RefusalError(error.status_code, message, error.headers).response()
