"""Making a request that can be cancelled: its connection is closed when the work is stopped."""

import contextvars
import socket
import threading
from collections.abc import Callable, Mapping
from concurrent import futures
from contextlib import suppress
from typing import Any, TypeVar

from codeloupe.jobs import POLL_SECONDS, check_cancelled

_Result = TypeVar("_Result")
_SOCKETS = contextvars.ContextVar[list[socket.socket]]("sockets")


def run_cancellable(request: Callable[[], _Result]) -> _Result:
    """Make a request in a thread, and close its connection if the caller stops waiting.

    Its HTTP client must have `track_connection` as a request hook.
    """
    result = futures.Future[_Result]()
    sockets: list[socket.socket] = []

    def work() -> None:
        _SOCKETS.set(sockets)
        try:
            result.set_result(request())
        except BaseException as error:
            result.set_exception(error)

    context = contextvars.copy_context()
    threading.Thread(target=context.run, args=(work,), name="model-request", daemon=True).start()
    try:
        while not futures.wait([result], POLL_SECONDS).done:
            check_cancelled()
    finally:
        for each in sockets:
            # Unlike close, this wakes the thread that reads, and tells the server to stop writing.
            # The base class's method is used since that of an SSLSocket turns encryption off.
            with suppress(OSError):
                socket.socket.shutdown(each, socket.SHUT_RDWR)
    return result.result()


def track_connection(request: Any) -> None:
    """A request hook for httpx, or its fork."""

    def trace(step: str, info: Mapping[str, Any]) -> None:
        if step.endswith(("connect_tcp.complete", "start_tls.complete")):
            _SOCKETS.get([]).append(info["return_value"].get_extra_info("socket"))
        elif step.endswith("send_request_headers.started"):
            check_cancelled()  # it may have been stopped while it was connecting

    request.extensions["trace"] = trace
