"""ASP.NET Core's minimal APIs with their groups, and the endpoint classes of FastEndpoints."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.code.types import chain, has_modifier
from codeloupe.inventory.findings import (
    VERBS,
    Finding,
    Framework,
    Middleware,
    Mount,
    Route,
    Router,
)
from codeloupe.inventory.frameworks.dotnet.common import application_files, authorization
from codeloupe.inventory.frameworks.dotnet.filters import added, attribute_guards, middleware
from codeloupe.inventory.model import ANY_METHOD, Guard, Kind

_VERBS = {f"Map{verb.title()}": verb for verb in VERBS}
_OTHERS = ("MapMethods", "MapHub", "MapForwarder")
_ROUTES = (*_VERBS, *_OTHERS, "Map")
_GUARDS = ("RequireAuthorization", "RequireRateLimiting", "AddEndpointFilter")
_BUILDERS = ("IEndpointRouteBuilder", "RouteGroupBuilder")
_CLASS_GUARDS = ("Roles", "Policies", "Permissions", "Claims")


def read(project: Project) -> Iterator[Finding]:
    for file in application_files(project, *_VERBS, *_OTHERS, "MapGroup", '.Map("'):
        yield from _groups(file)
        for call in file.calls(*_ROUTES):
            if _is_route(call):
                yield _route(call)
    for file in application_files(project, "void Configure()"):
        for owner in file.classes:
            if any(
                base.name.startswith("Endpoint") for each in owner.lineage() for base in each.bases
            ):
                yield from _endpoint_class(owner)


def _is_route(call: Code) -> bool:
    """`Map` is also a mapper's method, and that of a branch of middleware."""
    if call.name != "Map":
        is_overload = call.enclosing_function.name == call.name
        return bool(call.receiver and call.arguments) and not is_overload
    handler = call.argument(1)
    is_branch = any(handler.calls("Run", "Use"))
    return call.argument(0).is_string and handler.is_function and not is_branch


def _router(code: Code) -> Code:
    """The group, parameter or application that a builder comes from."""
    seen = []
    while code not in seen:
        seen.append(code)
        if code.is_call and code.name != "MapGroup":
            code = code.receiver or code
        elif code.is_name:
            found = code.definition()
            code = found.value or found or code
    return code


def _groups(file: File) -> Iterator[Finding]:
    for call in file.calls("MapGroup"):
        prefix = call.argument(0, "prefix")
        by_class = _prefix_by_class(call.enclosing_class) if prefix.text == "this" else ""
        yield Router(key=call, prefix=by_class or prefix)
        yield Mount(at=call, parent=_router(call.receiver), child=call)
    for call in file.calls(*_GUARDS):
        if not any(each.name in _ROUTES for each in _receivers(call)):
            yield Middleware(router=_router(call.receiver), guard=_guard(call))
    for mention in file.mentions(*_BUILDERS):
        if mention.parent.is_parameter:
            yield from _passed(mention.parent)


def _receivers(call: Code) -> Iterator[Code]:
    while call := call.receiver:
        yield call


def _passed(parameter: Code) -> Iterator[Finding]:
    """A builder that a method takes is the one that it is called on, or with."""
    method = parameter.enclosing_function
    given = parameter.passed()
    if has_modifier(parameter, "this"):
        files = application_files(method.file.project, f".{method.name}(")
        calls = [call for file in files for call in file.calls(method.name)]
        own = [call for call in calls if call.definition() in (method, call.absent)]
        given = [
            call.argument(0) if call.receiver.definition().is_class else call.receiver
            for call in own
        ]
    is_lone_group = not given and parameter.declared_type.name == "RouteGroupBuilder"
    prefix = _prefix_by_class(method.enclosing_class) if is_lone_group else ""
    yield Router(key=parameter, prefix=prefix, needs_mount=is_lone_group and not prefix)
    for each in filter(None, given):
        yield Mount(at=each, parent=_router(each), child=parameter)


def _prefix_by_class(owner: Code) -> str:
    """Where a project finds its groups by reflection, and names each after its class."""
    pieces = owner.file.project.shared(_reflected_prefix) if owner.bases else ()
    own = owner.member("RoutePrefix").value.string()
    name = owner.member("GroupName").value.string() or owner.name
    return (own or "".join(p if isinstance(p, str) else name for p in pieces)) if pieces else ""


def _reflected_prefix(project: Project) -> tuple[str | Code, ...]:
    for file in application_files(project, "GetExportedTypes", "GetTypes()", "GetType()"):
        for call in file.calls("MapGroup"):
            pieces = call.argument(0).pieces()
            if [p.resolve().name for p in pieces if not isinstance(p, str)] == ["Name"]:
                return pieces
    return ()


def _guard(call: Code) -> Guard:
    return added(call) if call.name == "AddEndpointFilter" else authorization(call)


def _route(call: Code) -> Route:
    path, handler = call.argument(0, "pattern"), call.argument(-1, "handler")
    if path.definition().is_function:  # a project's own overload, with the handler first
        path, handler = call.argument(1), path
    if call.name in ("MapHub", "MapForwarder"):
        handler = next(iter(call.type_arguments), call.absent)
    listed = [each.string() or each.name for each in call.argument(1).items]
    links = chain(call)
    written = handler.definition()
    is_open = any(each.name == "AllowAnonymous" for each in (*links, *written.decorators))
    return Route(
        at=call,
        router=_router(call.receiver),
        methods=[_VERBS[call.name]] if call.name in _VERBS else listed or [ANY_METHOD],
        path=path,
        handler=handler,
        guards=[
            *middleware(call.file),
            *attribute_guards([written]),
            *(_guard(each) for each in links if each.name in _GUARDS),
        ],
        exempt_from=("RequireAuthorization",) if is_open else (),
        bare_prefix=True,
    )


def _endpoint_class(owner: Code) -> Iterator[Route]:
    """It needs a signed-in user unless it says otherwise."""
    configure = owner.member("Configure")
    guards = [authorization(call) for call in configure.calls(*_CLASS_GUARDS)]
    if not (guards or any(configure.calls("AllowAnonymous"))):
        guards = [Guard(name="Authorize", path=configure.path, line=configure.line)]
    handler = owner.member("HandleAsync") or owner.member("ExecuteAsync")
    for call in configure.calls(*(verb.title() for verb in VERBS)):
        for path in call.arguments if not call.receiver else ():
            yield Route(at=call, methods=[call.name], path=path, handler=handler, guards=guards)


FRAMEWORK = Framework("ASP.NET Core", [Kind.ENDPOINT], read)
