"""Routers in the style of Express: `router.get(path, ...middleware, handler)` and `router.use`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import (
    VERBS,
    Finding,
    Middleware,
    Mount,
    Route,
    Router,
    Text,
    gap,
)
from codeloupe.inventory.frameworks.javascript.functions import (
    callers,
    function_in,
    imported,
    is_from,
    middleware,
)
from codeloupe.inventory.frameworks.javascript.readings import Reading, each_reading, template
from codeloupe.inventory.model import ANY_METHOD, Kind

METHODS = {**{verb: verb for verb in VERBS}, "del": "delete", "all": ANY_METHOD}
_RETURNS_ITSELF = (
    *METHODS,
    "use",
    "route",
    "on",
    "param",
    "set",
    "disable",
    "enable",
    "onError",
    "openapi",
)
_AS_MIDDLEWARE = ("routes", "middleware", "callback")
_PREFIXES = ("prefix", "basePath")
_USUAL_NAMES = ("app", "router", "server")
_CHAINED = re.compile(r"\.(?:route|openapi)\(")
_ERROR_HANDLER_PARAMETERS = 4
_MAX_CALLERS = 4


@dataclass(frozen=True, kw_only=True)
class Style:
    packages: Sequence[str]
    applications: Sequence[str]
    """What makes a router that is served, as `imported` names it."""
    routers: Sequence[str] = ()
    """What makes one that must be mounted."""
    mounts: Sequence[str] = ("use",)
    next_position: int = 1
    """Which parameter of a middleware passes the request on."""


def read_routers(style: Style, project: Project) -> Iterator[Finding]:
    if not project.importing(*style.packages):
        return
    names = {*METHODS, *style.mounts, *_PREFIXES, "use", "on", "openapi"}
    for file in project.files("javascript"):
        if _may_route(style, file):
            computed = _computed_calls(file)
            for call in sorted([*file.calls(*names), *computed], key=_position):
                if call.receiver or call in computed:
                    work = partial(_findings, style, call)
                    for findings in each_reading(work, asks_callers=True):
                        yield from findings


def _may_route(style: Style, file: File) -> bool:
    if file.language not in ("javascript", "typescript", "tsx"):
        return False
    if any(style.packages[0] in module for module in file.modules):
        return True
    uses = (f"{name}.{verb}(" for name in ("app", "outer", "server") for verb in (*METHODS, "use"))
    return not file.is_test and (
        any(use in file.text for use in uses) or _CHAINED.search(file.text) is not None
    )


def _computed_calls(file: File) -> list[Code]:
    """Such as `router[route.method](...)`."""
    indexes = (name.parent for name in file.mentions(*_USUAL_NAMES) if "](" in file.text)
    return [index.parent for index in indexes if index.parent.callee == index != index.parent]


def _position(call: Code) -> int:
    return call.callee.node.end_byte if call.callee.node else 0


def _router(style: Style, reading: Reading, code: Code) -> Code:
    """The call that makes the router that an expression stands for."""
    value = reading.value(code)
    while value.is_call and value.receiver:
        if value.name not in (*_RETURNS_ITSELF, *_AS_MIDDLEWARE, *_PREFIXES):
            break
        value = reading.value(value.receiver)
    maker = imported(value) if value.is_call else ""
    return value if maker in style.applications or _is_mountable(style, maker) else code.absent


def _is_mountable(style: Style, maker: str) -> bool:
    """Packages such as `express-async-router` offer the same router with something added."""
    is_variant = style.packages[0] in maker and maker.lower().endswith("router")
    return is_variant or maker in style.routers


def _unknown_router(style: Style, reading: Reading, call: Code) -> Code:
    """A parameter that is used as a router, where no caller shows what it is."""
    value = call.callee.receiver
    while value.is_call and value.name in _RETURNS_ITSELF:
        value = value.receiver
    value = reading.value(value)
    if not value.is_parameter:
        return call.absent
    if value.declared_type:
        return value if is_from(value.declared_type, *style.packages) else call.absent
    is_alone = not call.file.project.importing("fastify")
    return value if value.name in _USUAL_NAMES and is_alone else call.absent


def _findings(style: Style, call: Code, reading: Reading) -> list[Finding]:
    router = _router(style, reading, call.callee.receiver) or _unknown_router(style, reading, call)
    if not router:
        return []
    name = call.name if call.receiver else reading.string(call.callee.child("index"))
    if name is None:
        return [gap(Kind.ENDPOINT, "These routes are registered when the program runs.", call)]
    found: list[Finding] = []
    if name in _PREFIXES:
        found.append(Router(key=router, prefix=text_of(reading, call.argument(0))))
    elif router.is_parameter or _is_mountable(style, imported(router)):
        prefix = text_of(reading, reading.entry(router.argument(0), "prefix"))
        if not any(router.file.calls(*_PREFIXES)):
            found.append(Router(key=router, prefix=prefix, needs_mount=True))
    if name in (*style.mounts, "use"):
        found += _uses(style, reading, router, call)
    elif name.lower() in METHODS:
        found += _routes(reading, router, call, [METHODS[name.lower()]], call.arguments)
    elif name == "on" and len(call.arguments) > 2:
        found += _routes(reading, router, call, call.argument(0).strings(), call.arguments[1:])
    elif name == "openapi":
        described = reading.value(call.argument(0))
        options = described.argument(0) or described
        steps = [reading.entry(options, key) for key in ("path", "middleware")] + call.arguments[
            1:2
        ]
        method = reading.string(reading.entry(options, "method")) or ANY_METHOD
        found += _routes(reading, router, call, [method], [step for step in steps if step])
    return found


def text_of(reading: Reading, code: Code) -> Text:
    """The text, or else the code, which assembly reports as a gap."""
    known = reading.string(code)
    return known if known is not None else code if reading.value(code) else ""


def _is_path(reading: Reading, code: Code) -> bool:
    value = reading.value(code)
    if value.is_list:
        return any(_is_path(reading, each) for each in value.items)
    return value.type == "regex" or any(isinstance(p, str) for p in reading.pieces(code))


def _paths(reading: Reading, code: Code) -> list[Text]:
    return [text_of(reading, each) for each in reading.flattened([code])]


def _routes(
    reading: Reading, router: Code, call: Code, methods: Sequence[str], arguments: list[Code]
) -> Iterator[Route]:
    start = reading.value(call.callee.receiver)
    shared: list[Code] = []
    while start.is_call and start.name in METHODS:
        shared[:0] = start.arguments if start.name == "all" else []
        start = reading.value(start.receiver)
    if start.name == "route" and len(start.arguments) == 1:
        if call.name == "all" and call.chained:
            return
        arguments = [start.argument(0), *shared, *arguments]
    if len(arguments) > 2 and _is_path(reading, arguments[1]):  # Koa's routes may have a name
        arguments = arguments[1:]
    steps = reading.flattened(arguments[1:])
    for path in _paths(reading, arguments[0]) if steps else ():
        yield Route(
            at=call,
            router=router,
            methods=methods,
            path=path,
            handler=function_in(steps[-1]) or function_in(reading.value(steps[-1])),
            guards=[middleware(step) for step in steps[:-1]],
            bare_prefix=True,
            reached_by=_reached_by(call),
        )


def _reached_by(call: Code) -> list[Code]:
    """`addRoutes(app)` for a call inside `addRoutes`, and so on while there is one caller."""
    found = [call]
    while (function := found[-1].enclosing_function) and len(found) <= _MAX_CALLERS:
        sites = [each for each in callers(function) if not each.file.is_test]
        if len(sites) != 1:
            break
        found += sites
    return found[1:]


def _uses(style: Style, reading: Reading, router: Code, call: Code) -> Iterator[Finding]:
    arguments = call.arguments
    mounted = [step for step in reading.flattened(arguments) if _router(style, reading, step)]
    first = reading.value(call.argument(0))
    is_computed = len(arguments) > 1 and bool(mounted) and (first.is_member or first.is_parameter)
    has_path = _is_path(reading, call.argument(0)) or (is_computed and not function_in(first))
    for prefix in _paths(reading, arguments[0]) if has_path else [""]:
        before: list[Code] = []
        for step in reading.flattened(arguments[1:] if has_path else arguments):
            if step in mounted:
                yield Mount(
                    at=call,
                    parent=router,
                    child=_router(style, reading, step),
                    prefix=prefix,
                    guards=[middleware(each) for each in before],
                    reached_by=_reached_by(call),
                )
            elif mounted:
                before.append(step)
            elif _runs_before_handlers(style, step):
                written = prefix if isinstance(prefix, str) else template(prefix.pieces())
                yield Middleware(
                    router=router,
                    guard=middleware(step),
                    prefix=written.rstrip("*"),
                    only_later=True,
                )


def _runs_before_handlers(style: Style, step: Code) -> bool:
    """Error handlers do not, nor does a last resort that never passes the request on."""
    function = step.resolve()
    if not function.is_function:
        return step.name not in ("static", "allowedMethods")
    return style.next_position < len(function.parameters) < _ERROR_HANDLER_PARAMETERS
