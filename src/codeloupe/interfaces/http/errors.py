"""Error replies: their JSON body, and the status code of each kind of failure."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from pydantic import Field
from starlette.responses import Response

from codeloupe.app.configuration import ModelError
from codeloupe.app.plans import BusyError
from codeloupe.errors import CodeloupeError, LimitError, NotFoundError, StorageError
from codeloupe.interfaces.schemas import Schema, as_json
from codeloupe.text.wording import valid_text

_STATUSES = (
    (NotFoundError, HTTPStatus.NOT_FOUND),
    (LimitError, HTTPStatus.REQUEST_ENTITY_TOO_LARGE),
    (BusyError, HTTPStatus.CONFLICT),
    (ModelError, HTTPStatus.FAILED_DEPENDENCY),
    (StorageError, HTTPStatus.SERVICE_UNAVAILABLE),
    (CodeloupeError, HTTPStatus.BAD_REQUEST),
)
_log = logging.getLogger(__name__)


class ErrorBody(Schema):
    """What every failure gives."""

    error: str = Field(description="The cause, and the next step.")


ERROR_RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"model": ErrorBody, "description": description}
    for status, description in {
        400: "The request cannot be carried out, or its body is not JSON.",
        401: "The key is missing or wrong.",
        403: "The Host or Origin is foreign, or the folder is not allowed.",
        404: "There is no such source, file, symbol, requirement, conversation, plan or job.",
        409: "The plan is being worked on.",
        413: "The body or a text is past its limit.",
        422: "A field is missing, unknown or not valid.",
        424: "The language model failed.",
        429: "Too many requests. Retry-After gives the seconds to wait.",
        503: "The home folder or an index cannot be read.",
    }.items()
}
"""For the OpenAPI document."""


class ApiError(Exception):
    """A failure with its HTTP status."""

    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        self.status = status
        self.body = ErrorBody(error=valid_text(message))
        self.headers = headers

    def response(self) -> Response:
        body = as_json(ErrorBody, self.body)
        return Response(body, self.status, self.headers, "application/json")


def api_error_for(error: Exception) -> ApiError:
    if isinstance(error, ApiError):
        return error
    for kind, status in _STATUSES:
        if isinstance(error, kind):
            return ApiError(status, str(error))
    _log.error("An API request failed", exc_info=error)
    return ApiError(
        HTTPStatus.INTERNAL_SERVER_ERROR, "It failed unexpectedly. The terminal has the details."
    )
