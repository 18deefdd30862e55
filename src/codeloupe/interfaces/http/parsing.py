"""From a request to the value that its route takes."""

import json
from http import HTTPStatus
from typing import Any, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json
from starlette.requests import Request

from codeloupe.ingestion.scan import MEGABYTE
from codeloupe.interfaces.http.operations import Operation
from codeloupe.interfaces.http.problems import RefusalError

_ERRORS_LISTED = 5


async def given_in(request: Request, operation: Operation, body_mb: float) -> BaseModel:
    shape, query = operation.takes, request.query_params
    if query and not operation.in_query:
        raise _invalid("this route takes its fields as a JSON body, not in the query")
    values = _json_object(await _body(request, body_mb)) if operation.method == "POST" else {}
    for name in query:
        is_list = (field := shape.model_fields.get(name)) and get_origin(field.annotation) is list
        values[name] = query.getlist(name) if is_list else query[name]
    try:
        # A query holds only text, which has to be converted. JSON has its own types.
        return shape.model_validate(values | request.path_params, strict=not operation.in_query)
    except ValidationError as error:
        problems = [f"{p['loc'][0]}: {p['msg']}" for p in error.errors()[:_ERRORS_LISTED]]
        fields = ", ".join(name for name in shape.model_fields if name not in operation.in_path)
        raise _invalid(f"{'; '.join(problems)}. This route takes {fields or 'nothing'}") from None


async def _body(request: Request, most_mb: float) -> bytes:
    too_large = RefusalError(
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        f"The body is over the limit of {most_mb:g} MB (CODELOUPE_API_BODY_MB). Send less.",
    )
    if int(request.headers.get("Content-Length", 0)) > most_mb * MEGABYTE:
        raise too_large
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > most_mb * MEGABYTE:
            raise too_large
    return bytes(body)


def _json_object(body: bytes) -> dict[str, Any]:
    try:
        value = (
            from_json(body.decode(json.detect_encoding(body)), allow_inf_nan=False) if body else {}
        )
    except ValueError as error:
        raise RefusalError(HTTPStatus.BAD_REQUEST, f"The body is not JSON: {error}.") from None
    if not isinstance(value, dict):
        raise _invalid("the body must be a JSON object")
    return value


def _invalid(why: str) -> RefusalError:
    return RefusalError(HTTPStatus.UNPROCESSABLE_ENTITY, f"The request is not valid: {why}.")
