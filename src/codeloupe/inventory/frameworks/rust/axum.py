"""Axum's routers."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import chain
from codeloupe.inventory.findings import (
    VERBS,
    Finding,
    Framework,
    Mount,
    Route,
    gap,
    guard,
)
from codeloupe.inventory.frameworks.rust.crates import context_in_file, uses_crate, value_of
from codeloupe.inventory.model import ANY_METHOD, Guard, Kind

_LAYERS = ("layer", "route_layer")
_ROUTES = ("route", "api_route")
_METHODS = {verb: verb for verb in VERBS} | {"any": ANY_METHOD}
_MAX_STEPS = 2000


def read(project: Project) -> Iterator[Finding]:
    if not uses_crate(project, "axum"):
        return
    for file in project.files("rust", "Router", "router", "axum"):
        for call in file.calls(*_ROUTES, *_LAYERS, "nest", "merge", "routes"):
            if not _is_router(call.receiver):
                continue
            if call.name in _ROUTES:
                yield from _routes(call)
            elif call.name in _LAYERS:
                # A layer wraps what the router has so far, and makes a new router of it.
                guards = _guards(call.argument(0))
                yield Mount(parent=call, child=_key(call.receiver), at=call, guards=guards)
            elif call.name == "routes":
                yield gap(Kind.ENDPOINT, "The routes that utoipa adds are not read.", call)
            elif not context_in_file(call):
                yield from _mount(call)


def _steps(code: Code) -> Iterator[Code]:
    """From a router back to what made it."""
    for _ in range(_MAX_STEPS):
        value = value_of(code)
        yield value
        given = value.passed()
        if len(given) != 1 and value.callee.type != "field_expression":
            return
        code = given[0] if given else value.receiver


def _key(code: Code) -> Code:
    steps = list(_steps(code))
    return next((each for each in steps if each.is_call and each.name in _LAYERS), steps[-1])


def _is_router(code: Code) -> bool:
    *_, first = _steps(code)
    return (first.declared_type or first.receiver).name.endswith("Router")


def _mount(call: Code) -> Iterator[Finding]:
    child = call.argument(-1)
    if _is_router(child):
        prefix = call.argument(0) if call.name == "nest" else ""
        yield Mount(parent=_key(call.receiver), child=_key(child), at=call, prefix=prefix)
    else:
        yield gap(Kind.ENDPOINT, f"The routes of `{child.text[:60]}` were not found.", call)


def _routes(call: Code) -> Iterator[Finding]:
    *_, first = _steps(call.argument(1))
    steps = chain(first)
    for position, step in enumerate(steps):
        name = step.name.removesuffix("_with").removesuffix("_service")
        if name == "on":
            methods = [each.name for each in step.argument(0).mentions(*map(str.upper, VERBS))]
        elif name in _METHODS:
            methods = [_METHODS[name]]
        else:
            continue
        handler = step.argument(1 if name == "on" else 0)
        layers = [each for each in reversed(steps[position:]) if each.name in _LAYERS]
        while handler.is_call and handler.name == "layer":
            layers.append(handler)
            handler = handler.receiver
        yield Route(
            at=call,
            path=call.argument(0),
            methods=methods,
            router=_key(call.receiver),
            handler=handler,
            guards=[each for layer in layers for each in _guards(layer.argument(0))],
            context=context_in_file(call),
            bare_prefix=True,
        )
    if not first.is_call or first.name.partition("_")[0] not in (*_METHODS, "on", "new"):
        yield gap(Kind.ENDPOINT, "The methods of this route were not found.", call)


def _guards(layer: Code) -> list[Guard]:
    *_, first = _steps(layer)
    if first.name.startswith("from_fn"):
        return [guard(first.argument(-1), layer)]
    if first.receiver.name == "ServiceBuilder":
        inner = (step.argument(0) for step in chain(first) if step.name == "layer")
        return [each for code in inner if not code.contains(layer) for each in _guards(code)]
    if layer.type == "tuple_expression":
        return [each for code in layer.children for each in _guards(code)]
    is_made = first.is_call and first.receiver.name[:1].isupper()
    return [guard(first.receiver if is_made else layer, layer)]


FRAMEWORK = Framework("Axum", [Kind.ENDPOINT], read)
