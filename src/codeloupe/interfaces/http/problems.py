"""Every failure as JSON that names its cause."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from pydantic import Field
from starlette.responses import Response

from codeloupe.errors import CodeloupeError, LimitError, NotFoundError, StorageError
from codeloupe.interfaces.http.shapes import Shape, as_json
from codeloupe.llm.chat import ModelError
from codeloupe.planning.runs import BusyError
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


class Problem(Shape):
    """What every failure gives."""

    error: str = Field(description="The cause, and the next step.")


class RefusalError(Exception):
    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        self.status = status
        self.problem = Problem(error=valid_text(message))
        self.headers = headers

    def response(self) -> Response:
        body = as_json(Problem, self.problem)
        return Response(body, self.status, self.headers, "application/json")


def refusal_for(error: Exception) -> RefusalError:
    if isinstance(error, RefusalError):
        return error
    for kind, status in _STATUSES:
        if isinstance(error, kind):
            return RefusalError(status, str(error))
    _log.error("An API request failed", exc_info=error)
    return RefusalError(
        HTTPStatus.INTERNAL_SERVER_ERROR, "It failed unexpectedly. The terminal has the details."
    )
