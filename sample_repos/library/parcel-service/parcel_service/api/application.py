"""The WSGI application."""

import json
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIEnvironment

from parcel_service.api.routes import router
from parcel_service.api.routing import Request, Response
from parcel_service.domain import errors
from parcel_service.services.network import LockerNetwork

STATUS_BY_ERROR = {
    errors.AuthenticationError: HTTPStatus.UNAUTHORIZED,
    errors.WrongPickupCodeError: HTTPStatus.FORBIDDEN,
    errors.NotFoundError: HTTPStatus.NOT_FOUND,
    errors.ConflictError: HTTPStatus.CONFLICT,
    errors.LockerFullError: HTTPStatus.CONFLICT,
    errors.LockedOutError: HTTPStatus.LOCKED,
}


class Application:
    """Dispatches each request to its route, and answers in JSON."""

    def __init__(self, network: LockerNetwork) -> None:
        self._network = network

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        try:
            request = Request(environ)
            handler, parameters = router.resolve(request)
            status, payload = handler(self._network, request, **parameters)
        except errors.ParcelServiceError as error:
            status, payload = error_response(error)
        start_response(f"{status.value} {status.phrase}", [("Content-Type", "application/json")])
        return [json.dumps(payload).encode()]


def error_response(error: errors.ParcelServiceError) -> Response:
    """Turn a refusal into an HTTP status, a stable error code and a readable message."""
    status = STATUS_BY_ERROR.get(type(error), HTTPStatus.BAD_REQUEST)
    return status, {"error": error.code, "message": str(error)}
