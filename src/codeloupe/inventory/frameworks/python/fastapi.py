"""FastAPI and Starlette: routers, their mounts, routes, dependencies and middleware."""

from collections.abc import Iterator
from dataclasses import replace

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import (
    Finding,
    Framework,
    Middleware,
    Mount,
    Route,
    Router,
    gap,
    guard,
)
from codeloupe.inventory.frameworks.python.routing import (
    FASTAPI_ROUTERS,
    calls_in,
    class_names,
    guards_below,
    objects,
    option,
    route_decorators,
    verb_methods,
)
from codeloupe.inventory.model import Guard, Kind

_ADDERS = ("add_api_route", "add_route", "add_api_websocket_route", "add_websocket_route")
_MAX_DEPTH = 6


def read(project: Project) -> Iterator[Finding]:
    if not project.importing("fastapi", "starlette"):
        return
    routers: dict[object, None] = {}
    for finding in (*_routes(project), *_mounts(project), *_starlette(project)):
        yield finding
        if isinstance(finding, Route | Mount):
            routers[finding.router if isinstance(finding, Route) else finding.parent] = None
    for made in routers:
        if isinstance(made, Code) and made.is_call and _is_router(made):
            yield Router(
                key=made,
                prefix=option(made, "prefix"),
                guards=_dependencies(option(made, "dependencies").items),
                needs_mount="APIRouter" in class_names(made),
            )
    yield from _middleware(project)


def _is_router(code: Code) -> bool:
    return not FASTAPI_ROUTERS.isdisjoint(class_names(code))


def _routes(project: Project) -> Iterator[Route]:
    for call in (*route_decorators(project), *calls_in(project, *_ADDERS)):
        if _is_router(call.receiver):
            handler = call.decorated or call.argument(1, "endpoint", "route")
            is_verb = "route" not in call.name and call.name != "websocket"
            listed = _dependencies(call.keyword("dependencies").items)
            wrappers = guards_below(call) if call.decorated else []
            yield Route(
                at=call,
                router=call.receiver.resolve(),
                methods=[call.name] if is_verb else call.keyword("methods").strings() or ["GET"],
                path=call.argument(0, "path"),
                handler=handler,
                guards=[*listed, *_dependencies(_asked_by(handler.resolve())), *wrappers],
            )


def _mounts(project: Project) -> Iterator[Finding]:
    for call in calls_in(project, "include_router"):
        for child in objects(call.argument(0, "router")):
            if not (child.is_call and _is_router(child)):
                yield gap(Kind.ENDPOINT, "The router that is included here was not found.", call)
            yield Mount(
                at=call,
                parent=call.receiver.resolve(),
                child=child,
                prefix=call.keyword("prefix"),
                guards=_dependencies(call.keyword("dependencies").items),
            )
    for call in calls_in(project, "mount"):
        if _is_router(child := call.argument(1, "app").resolve()):
            prefix = call.argument(0, "path")
            yield Mount(at=call, parent=call.receiver.resolve(), child=child, prefix=prefix)


def _starlette(project: Project) -> Iterator[Finding]:
    """Lists of `Route` and `Mount`. A route's router is the list that it stands in."""
    for call in calls_in(project, "Route", "WebSocketRoute", "Mount"):
        if not call.origin.startswith(("starlette.", "fastapi.")):
            continue
        path, target = call.argument(0, "path"), call.argument(1, "endpoint", "routes", "app")
        if call.name == "Mount":
            child = (target.resolve().keyword("routes") or target).resolve()
            yield Mount(at=call, parent=call.parent, child=child, prefix=path)
            continue
        listed = dict.fromkeys(call.keyword("methods").strings() or ["GET"], target)
        for method, handler in (verb_methods(target.resolve()) or listed).items():
            yield Route(at=call, router=call.parent, methods=[method], path=path, handler=handler)


def _middleware(project: Project) -> Iterator[Middleware]:
    """The one that is added last runs first."""
    for call in reversed(list(calls_in(project, "add_middleware", "middleware"))):
        if (added := call.decorated or call.argument(0)) and _is_router(call.receiver):
            for router in objects(call.receiver):
                yield Middleware(router=router, guard=guard(added, at=call))


def _asked_by(function: Code) -> list[Code]:
    """The defaults and `Annotated` markers of a function's parameters, and its class's fields."""
    function = function.member("__init__") if function.is_class else function
    fields = [field for owner in function.enclosing_class.lineage() for field in owner.fields]
    return [
        marker
        for each in (*fields, *function.parameters)
        for marker in (each.value, *each.declared_type.resolve().type_arguments[1:])
    ]


def _dependencies(markers: list[Code], depth: int = 0) -> list[Guard]:
    """Each `Depends(...)`, after the dependencies of its own."""
    found: dict[tuple[str, str], Guard] = {}
    for marker in map(Code.resolve, markers):
        if marker.is_call and marker.name in ("Depends", "Security"):
            dependency = marker.argument(0, "dependency") or _annotated_type(marker)
            asked = _asked_by(dependency.resolve()) if depth < _MAX_DEPTH else []
            own = guard(dependency)
            if not own.symbol and (called := dependency.member("__call__")):
                own = replace(own, symbol=called.symbol)
            for each in (*_dependencies(asked, depth + 1), own):
                found.setdefault((each.name, each.symbol), each)
    return list(found.values())


def _annotated_type(marker: Code) -> Code:
    """`Depends()` depends on the type of its parameter."""
    return marker.assignment.declared_type or marker.parent.child("subscript", 0)


FRAMEWORK = Framework("FastAPI", [Kind.ENDPOINT], read)
