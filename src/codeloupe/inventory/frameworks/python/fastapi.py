"""FastAPI and Starlette: routers, their mounts, routes, dependencies and middleware."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import (
    VERBS,
    Finding,
    Framework,
    Middleware,
    Mount,
    Route,
    Router,
    guard,
)
from codeloupe.inventory.model import Guard, Kind

_ROUTERS = ("FastAPI", "APIRouter")


def read(project: Project) -> Iterator[Finding]:
    if not project.importing("fastapi"):
        return
    for file in project.files("python", "fastapi", "router", "app."):
        yield from _routers(file)
        yield from _routes(file)


def _is_router(code: Code) -> bool:
    return code.name in _ROUTERS or code.declared_type.name in _ROUTERS


def _routers(file: File) -> Iterator[Finding]:
    for call in file.calls(*_ROUTERS):
        yield Router(
            key=call,
            prefix=call.keyword("prefix"),
            guards=_listed(call),
            needs_mount=call.name == "APIRouter",
        )
    for call in file.calls("include_router"):
        yield Mount(
            at=call,
            parent=call.receiver.resolve(),
            child=call.argument(0, "router").resolve(),
            prefix=call.keyword("prefix"),
            guards=_listed(call),
        )
    for call in file.calls("add_middleware"):
        yield Middleware(router=call.receiver.resolve(), guard=guard(call.argument(0)))


def _routes(file: File) -> Iterator[Route]:
    for call in file.decorators(*VERBS):
        if _is_router(router := call.receiver.resolve()):
            yield Route(
                at=call,
                router=router,
                methods=[call.name],
                path=call.argument(0, "path"),
                handler=call.decorated,
                guards=_listed(call),
            )


def _listed(call: Code) -> list[Guard]:
    return [guard(each.argument(0)) for each in call.keyword("dependencies").items]


FRAMEWORK = Framework("FastAPI", [Kind.ENDPOINT], read)
