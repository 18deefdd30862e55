"""The OpenAPI document and the reference page, both made from the routes' own models."""

import functools
from pathlib import Path
from typing import Any

import jinja2
from pydantic import TypeAdapter

from codeloupe.interfaces.http.guards import HEALTH, KEY_HEADER
from codeloupe.interfaces.http.operations import PREFIX, Events, Operation
from codeloupe.interfaces.http.problems import Problem
from codeloupe.interfaces.http.routes import OPERATIONS, VERSION
from codeloupe.interfaces.http.shapes import adapter

Json = dict[str, Any]

_REFERENCE = "#/components/schemas/{model}"
_FAILURES = {
    "400": "The request cannot be carried out, or its body is not JSON.",
    "401": "The key is missing or wrong.",
    "403": "The Host or Origin is foreign, or the folder is not allowed.",
    "404": "There is no such source, file, symbol, plan or job.",
    "409": "The plan is being worked on.",
    "413": "The body or a text is past its limit.",
    "422": "A field is missing, unknown or not valid.",
    "424": "The language model failed.",
    "429": "Too many requests. Retry-After gives the seconds to wait.",
    "503": "The home folder or an index cannot be read.",
}


@functools.cache
def document() -> Json:
    given = [shape for operation in OPERATIONS for shape in _shapes(operation)]
    schemas, shared = TypeAdapter.json_schemas(
        [(shape, "serialization", adapter(shape)) for shape in dict.fromkeys([Problem, *given])],
        by_alias=False,
        ref_template=_REFERENCE,
    )
    schema_of = {shape: schema for (shape, _), schema in schemas.items()}
    paths: dict[str, Json] = {}
    for operation in OPERATIONS:
        path = PREFIX + operation.path
        paths.setdefault(path, {})[operation.method.lower()] = {
            "operationId": operation.name,
            "description": operation.description,
            **({"security": []} if path == HEALTH else {}),
            **_request(operation),
            "responses": {
                "200": {"description": "Done.", "content": _content(operation, schema_of)},
                **{code: {"$ref": f"#/components/responses/{code}"} for code in _FAILURES},
            },
        }
    problem = {"application/json": {"schema": schema_of[Problem]}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Codeloupe", "version": VERSION},
        "security": [{"key": []}],
        "paths": paths,
        "components": {
            "schemas": shared["$defs"],
            "responses": {
                code: {"description": why, "content": problem} for code, why in _FAILURES.items()
            },
            "securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": KEY_HEADER}},
        },
    }


@functools.cache
def page() -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True
    )
    events = {o.name: o.gives.shapes for o in OPERATIONS if isinstance(o.gives, Events)}
    return environment.get_template("reference.html.jinja").render(api=document(), events=events)


def _shapes(operation: Operation) -> list[Any]:
    gives = operation.gives
    return list(gives.shapes.values()) if isinstance(gives, Events) else [gives]


def _request(operation: Operation) -> Json:
    schema = operation.takes.model_json_schema()
    required = schema.get("required", [])
    outside = [n for n in schema["properties"] if operation.in_query or n in operation.in_path]
    parameters = [
        {
            "name": name,
            "in": "path" if name in operation.in_path else "query",
            "required": name in required,
            "schema": _without_null(schema["properties"].pop(name)),
        }
        for name in outside
    ]
    if operation.in_query:
        return {"parameters": parameters}
    schema["required"] = [name for name in required if name not in outside]
    body = {
        "required": bool(schema["required"]),
        "content": {"application/json": {"schema": schema}},
    }
    return {"parameters": parameters, "requestBody": body}


def _without_null(schema: Json) -> Json:
    """A query has no null: an optional parameter is left out."""
    if "anyOf" in schema:
        del schema["default"]
        schema |= schema.pop("anyOf")[0]
    return schema


def _content(operation: Operation, schema_of: dict[Any, Json]) -> Json:
    if not isinstance(operation.gives, Events):
        return {"application/json": {"schema": schema_of[operation.gives]}}
    kinds = ", ".join(f"{kind}: {shape.__name__}" for kind, shape in operation.gives.shapes.items())
    about = f"Each event's data is one line of JSON, in these schemas. {kinds}."
    return {"text/event-stream": {"schema": {"description": about}}}
