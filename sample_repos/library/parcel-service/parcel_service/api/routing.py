"""Just enough of a web framework: requests, and routes declared with a decorator."""

import json
import re
from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from wsgiref.types import WSGIEnvironment

from parcel_service.domain.errors import InvalidRequestError, NotFoundError

MAX_BODY_BYTES = 16 * 1024

Response = tuple[HTTPStatus, dict[str, Any]]
Handler = Callable[..., Response]


class Request:
    """One HTTP request, with its JSON body parsed."""

    def __init__(self, environ: WSGIEnvironment) -> None:
        self.method: str = environ["REQUEST_METHOD"]
        self.path: str = environ["PATH_INFO"]
        self.api_key: str = environ.get("HTTP_AUTHORIZATION", "").removeprefix("Bearer ")
        self._body = _read_json_body(environ)

    def text(self, name: str) -> str:
        """Return a required field of the body."""
        value = self._body.get(name)
        if not isinstance(value, str) or not value or not value.isprintable():
            raise InvalidRequestError(f"The field '{name}' must be one line of text.")
        return value

    def optional_text(self, name: str) -> str | None:
        return None if self._body.get(name) is None else self.text(name)


class Router:
    """Maps a method and a path such as /parcels/{tracking_number} to its handler."""

    def __init__(self) -> None:
        self._routes: list[tuple[str, re.Pattern[str], Handler]] = []

    def get(self, path: str) -> Callable[[Handler], Handler]:
        return self._route("GET", path)

    def post(self, path: str) -> Callable[[Handler], Handler]:
        return self._route("POST", path)

    def resolve(self, request: Request) -> tuple[Handler, dict[str, str]]:
        """Find the handler of a request, and the values of its path parameters."""
        for method, pattern, handler in self._routes:
            if method == request.method and (match := pattern.fullmatch(request.path)):
                return handler, match.groupdict()
        raise NotFoundError(f"There is no route for {request.method} {request.path}.")

    def _route(self, method: str, path: str) -> Callable[[Handler], Handler]:
        pattern = re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", path))

        def register(handler: Handler) -> Handler:
            self._routes.append((method, pattern, handler))
            return handler

        return register


def _read_json_body(environ: WSGIEnvironment) -> dict[str, Any]:
    try:
        length = int(environ.get("CONTENT_LENGTH") or 0)
        if not 0 <= length <= MAX_BODY_BYTES:
            raise InvalidRequestError("The request body is too large.")
        body = json.loads(environ["wsgi.input"].read(length) or "{}")
    except ValueError as error:
        raise InvalidRequestError("The request body is not valid JSON.") from error
    if not isinstance(body, dict):
        raise InvalidRequestError("The request body must be a JSON object.")
    return body
