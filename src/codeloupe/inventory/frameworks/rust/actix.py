"""Actix Web's apps, scopes and resources, and the route attributes that Rocket has too."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import chain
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
from codeloupe.inventory.frameworks.common import unread
from codeloupe.inventory.frameworks.rust.crates import (
    attributes,
    context_in_file,
    options,
    uses_crate,
    value_of,
)
from codeloupe.inventory.model import ANY_METHOD, Guard, Kind
from codeloupe.languages.modules import closest

_UNREAD = ("warp", "poem", "salvo", "tide", "loco_rs", "async_graphql", "juniper")
_WITH_PATH = ("scope", "resource")
_MAX_STEPS = 2000


def read(project: Project) -> Iterator[Finding]:
    yield from unread(project.files("rust"), {Kind.ENDPOINT: _UNREAD})
    if not uses_crate(project, "actix_web", "rocket"):
        return
    library = "Actix Web" if uses_crate(project, "actix_web") else "Rocket"
    handlers: list[Code] = []
    for file in project.files("rust", *(f"{name}(" for name in (*VERBS, "route"))):
        for attribute in attributes(file, *VERBS, "route") if "#[" in file.text else ():
            handlers.append(attribute.decorated)
            yield from _attribute(attribute, library)
    for file in project.files("rust", ".service(", ".route(", ".configure(", "resource(", ".wrap"):
        calls = file.calls(*_WITH_PATH, "service", "route", "to", "configure", "wrap", "wrap_fn")
        for call in reversed(list(calls)):  # the last `wrap` runs first
            if _is_router(_key(call)):
                yield from _call(call)
    for file in project.files("rust", "routes!"):
        for call in file.calls("mount"):
            yield from _rocket_mount(call, handlers)


def _attribute(attribute: Code, library: str) -> Iterator[Finding]:
    given, handler = options(attribute), attribute.decorated
    methods = [value.template() for name, value in given if name == "method"]
    wraps = [value.template().partition("(")[0] for name, value in given if name == "wrap"]
    yield Router(key=handler, needs_mount=True)
    yield Route(
        at=attribute,
        path=attribute.argument(0).template().partition("?")[0].replace("..>", ">"),
        methods=methods or [attribute.name if attribute.name in VERBS else ANY_METHOD],
        router=handler,
        handler=handler,
        guards=[Guard(name=name, path=attribute.path, line=attribute.line) for name in wraps],
        context=context_in_file(attribute),
        bare_prefix=library == "Rocket",
        framework=library,
    )


def _key(code: Code) -> Code:
    """The start of a chain of calls."""
    value = value_of(code)
    for _ in range(_MAX_STEPS):
        if value.callee.type != "field_expression" or not value.is_call:
            break
        value = value_of(value.receiver)
    return value


def _is_router(key: Code) -> bool:
    if key.is_parameter:
        return key.declared_type.name in ("ServiceConfig", "Scope", "")
    return key.is_call and (key.name in _WITH_PATH or key.receiver.name in ("App", "Scope"))


def _call(call: Code) -> Iterator[Finding]:
    key, given = _key(call), call.argument(-1)
    if call.name in _WITH_PATH:
        yield Router(key=call, prefix=given.items[0] if given.items else given)
    elif call.name in ("wrap", "wrap_fn"):
        first = _key(given)
        named = first.argument(0) if first.name == "from_fn" else first.receiver or given
        yield Middleware(router=key, guard=guard(named, call))
    elif call.name in ("route", "to"):
        steps = chain(_key(given)) if call.name == "route" else [call]
        verbs = [step.name for step in steps if step.name in VERBS]
        verbs += [step.argument(0).name for step in steps if step.name == "method"]
        yield Route(
            at=call,
            path=call.argument(0) if len(call.arguments) == 2 else "",
            methods=verbs or [ANY_METHOD],
            router=key,
            handler=next((step.argument(0) for step in steps if step.name == "to"), ""),
            context=context_in_file(call),
        )
    elif context_in_file(call):
        return
    elif call.name == "service":
        for each in given.children if given.type == "tuple_expression" else [given]:
            yield Mount(parent=key, child=_key(each), at=call)
    else:
        for parameter in given.resolve().parameters[:1]:
            yield Mount(parent=key, child=parameter, at=call)


def _rocket_mount(call: Code, handlers: list[Code]) -> Iterator[Mount]:
    """`routes![a, b::c]` holds bare tokens, so a handler is found by its name and its module."""
    macro = value_of(call.argument(1))
    for written in macro.child(-1).text[1:-1].split(",") if macro.name == "routes" else ():
        *modules, name = written.strip().split("::")
        named = [each for each in handlers if each.name == name]
        inside = [each for each in named if modules and f"/{modules[-1]}" in each.path]
        by_path = {each.path: each for each in inside or named}
        for path in closest(list(by_path), macro.path)[:1] if by_path else ():
            child = by_path.get(macro.path) if not modules else None
            yield Mount(parent=None, child=child or by_path[path], at=call, prefix=call.argument(0))


FRAMEWORK = Framework("Actix Web", [Kind.ENDPOINT], read)
