"""Flask and Quart: blueprints, routes, class-based views, Flask-RESTful and Flask-RESTX."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import (
    VERBS,
    Finding,
    Framework,
    Middleware,
    Mount,
    Route,
    Router,
    gap,
    guard,
)
from codeloupe.inventory.frameworks.python.flask_config import configured
from codeloupe.inventory.frameworks.python.routing import (
    FLASK_APIS,
    FLASK_ROUTERS,
    calls_in,
    class_names,
    decorator_guards,
    guards_below,
    objects,
    route_decorators,
    unwrapped,
    verb_methods,
)
from codeloupe.inventory.model import Guard, Kind

_HOOKS = ("url_value_preprocessor", "before_request", "before_app_request")


def read(project: Project) -> Iterator[Finding]:
    if not project.importing("flask", "quart", "apiflask", "flask_restful", "flask_restx"):
        return
    yield from _blueprints(project)
    yield from _apis(project)
    yield from _hooks(project)
    for call in route_decorators(project):
        if class_names(call.receiver) & (FLASK_ROUTERS | FLASK_APIS):
            paths = call.arguments if call.decorated.is_class else [call.argument(0, "rule")]
            for path in paths:
                yield from _routes(
                    _Registration(call, call.receiver, call.decorated, path), guards_below(call)
                )
    for call in calls_in(project, "add_url_rule"):
        written = (call.receiver, call.argument(2, "view_func"), [call.argument(0, "rule")])
        for registration in _registrations(call, *written):
            view, guards = unwrapped(registration.view)
            view = view.receiver if view.name == "as_view" else view
            guards += decorator_guards(
                view.resolve().decorators if view.resolve().is_function else []
            )
            if view:  # with none, the rule only names a path for `url_for`
                yield from _routes(registration._replace(view=view), guards)
    for call in calls_in(project, "add_resource"):
        for each in _registrations(call, call.receiver, call.argument(0), call.arguments[1:]):
            yield from _routes(each, [])


class _Registration(NamedTuple):
    call: Code
    router: Code
    view: Code
    path: Code


def _registrations(call: Code, router: Code, view: Code, paths: list[Code]) -> list[_Registration]:
    """Where a helper registers the view that it is given, each call of the helper counts."""
    helper = call.enclosing_function
    sites = call.file.project.calls_of(helper) if view.resolve().is_parameter else []
    if not sites:
        own = [each for path in paths for each in path.alternatives()]
        return [_Registration(call, router, view, p) for p in own if p.type != "dictionary_splat"]
    found: list[_Registration] = []
    for site in sites:
        on = site.receiver if router.text == "self" else router.resolve().passed_by(site) or router
        given = view.resolve().passed_by(site)
        # The helper may pass its paths on in any way, so they are told by their look.
        written = [e for a in (*site.arguments, *site.keywords.values()) for e in a.items or [a]]
        own = [each for each in written if each.template().startswith("/")]
        found += (_Registration(site, on, given, path) for path in own or paths[:1])
    return found


def _routes(registration: _Registration, guards: Sequence[Guard]) -> Iterator[Route]:
    call, written, view, path = registration
    listed = [call.name] if call.name in VERBS else call.keyword("methods").strings()
    owner, router = view.resolve(), written.resolve()
    if not owner.is_class:
        methods = listed or ["GET"]
        yield Route(at=call, router=router, path=path, methods=methods, handler=view, guards=guards)
        return
    for_all = owner.member("decorators") or owner.member("method_decorators")
    guards = [*guards, *map(guard, reversed(for_all.items))]
    dispatched = listed or owner.member("methods").strings() or ["GET"]
    handlers = verb_methods(owner) or dict.fromkeys(dispatched, owner.member("dispatch_request"))
    for method, handler in handlers.items():
        if not listed or method.upper() in map(str.upper, listed):
            own = [*guards, *decorator_guards(handler.decorators)]
            yield Route(
                at=call, router=router, path=path, methods=[method], handler=handler, guards=own
            )


def _blueprints(project: Project) -> Iterator[Finding]:
    for call in calls_in(project, "Blueprint", "APIBlueprint"):
        yield Router(key=call, prefix=call.keyword("url_prefix"), needs_mount=True)
    for call in calls_in(project, "register_blueprint"):
        prefix = configured(call.keyword("url_prefix"))
        for child in objects(call.argument(0, "blueprint")):
            if not child.is_call:
                yield gap(Kind.ENDPOINT, "The blueprint registered here was not found.", call)
            parent = call.receiver.resolve()
            yield Mount(
                at=call, parent=parent, child=child, prefix=prefix, replaces_prefix=bool(prefix)
            )


def _apis(project: Project) -> Iterator[Finding]:
    own = (
        c.name
        for file in project.files("python", "(Api)")
        for c in file.classes
        if c.extends("Api")
    )
    for call in calls_in(project, "Api", *own):
        guards = [guard(each) for each in call.keyword("decorators").items]
        yield Router(key=call, prefix=call.keyword("prefix"), guards=guards)
        if app := call.argument(0, "app"):
            yield Mount(at=call, parent=app.resolve(), child=call)
    for call in calls_in(project, "init_app"):
        if "Api" in class_names(call.receiver):
            yield Mount(at=call, parent=call.argument(0).resolve(), child=call.receiver.resolve())
    for call in calls_in(project, "Namespace", "namespace"):
        yield Router(key=call, prefix=call.argument(2, "path") or call.argument(0, "name"))
        if call.name == "namespace":
            yield Mount(at=call, parent=call.receiver.resolve(), child=call)
    for call in calls_in(project, "add_namespace"):
        parent, prefix = call.receiver.resolve(), call.argument(1, "path")
        for child in call.argument(0).alternatives():
            yield Mount(
                at=call, parent=parent, child=child, prefix=prefix, replaces_prefix=bool(prefix)
            )


def _hooks(project: Project) -> Iterator[Middleware]:
    for file in project.files("python", *_HOOKS):
        for hook in file.mentions(*_HOOKS):
            function = hook.decorated or hook.parent.argument(0)
            if not (function and hook.receiver):
                continue
            routers = objects(hook.receiver)
            if hook.name == "before_app_request":
                mounts = calls_in(project, "register_blueprint")
                routers = [
                    m.receiver.resolve() for m in mounts if m.argument(0).resolve() in routers
                ]
            for router in routers:
                yield Middleware(router=router, guard=guard(function, at=hook))


FRAMEWORK = Framework("Flask", [Kind.ENDPOINT], read)
