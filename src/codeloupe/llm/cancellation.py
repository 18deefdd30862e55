"""Stopping work that waits for a model, from another thread.

with cancelled_by(event):
    ...  # once the event is set, any request or wait in here raises CancelledError
"""

import contextvars
import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent import futures
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from codeloupe.errors import CodeloupeError

_Result = TypeVar("_Result")
_POLL_SECONDS = 0.05
_EVENTS = contextvars.ContextVar[tuple[tuple[threading.Event, str], ...]]("events", default=())
_SOCKETS = contextvars.ContextVar[list[socket.socket]]("sockets")


class CancelledError(CodeloupeError):
    """Not a ModelError, so that no caller carries on without the model."""


@contextmanager
def cancelled_by(event: threading.Event, message: str = "It was stopped.") -> Iterator[None]:
    """Blocks may be nested. A new thread does not inherit them."""
    token = _EVENTS.set((*_EVENTS.get(), (event, message)))
    try:
        yield
    finally:
        _EVENTS.reset(token)


def check_cancelled() -> None:
    for event, message in _EVENTS.get():
        if event.is_set():
            raise CancelledError(message)


def sleep(seconds: float) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        check_cancelled()
        time.sleep(min(left, _POLL_SECONDS))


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
        while not futures.wait([result], _POLL_SECONDS).done:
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
