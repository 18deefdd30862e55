"""Flask and Quart: blueprints, routes, class-based views, Flask-RESTful and Flask-RESTX."""

from collections.abc import Iterator, Sequence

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
                yield from _routes(call, path, call.decorated, guards_below(call))
    for call in calls_in(project, "add_url_rule"):
        view, guards = unwrapped(call.argument(2, "view_func"))
        if view:  # with none, the rule only names a path for `url_for`
            view = view.receiver if view.name == "as_view" else view
            guards += decorator_guards(view.resolve().decorators)
            yield from _routes(call, call.argument(0, "rule"), view, guards)
    for call in calls_in(project, "add_resource"):
        for path in call.arguments[1:]:
            yield from _routes(call, path, call.argument(0), [])


def _routes(call: Code, path: Code, view: Code, guards: Sequence[Guard]) -> Iterator[Route]:
    listed = [call.name] if call.name in VERBS else call.keyword("methods").strings()
    owner, router = view.resolve(), call.receiver.resolve()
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
        prefix = call.keyword("url_prefix")
        for child in call.argument(0, "blueprint").alternatives():
            if not child.is_call:
                yield gap(Kind.ENDPOINT, "The blueprint registered here was not found.", call)
            parent = call.receiver.resolve()
            yield Mount(
                at=call, parent=parent, child=child, prefix=prefix, replaces_prefix=bool(prefix)
            )


def _apis(project: Project) -> Iterator[Finding]:
    for call in calls_in(project, "Api"):
        guards = [guard(each) for each in call.keyword("decorators").items]
        yield Router(key=call, prefix=call.keyword("prefix"), guards=guards)
        if app := call.argument(0, "app"):
            yield Mount(at=call, parent=app.resolve(), child=call)
    for call in calls_in(project, "init_app"):
        if call.receiver.resolve().name == "Api":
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
    for file in project.files("python", ".before_request", ".before_app_request"):
        for hook in file.mentions("before_request", "before_app_request"):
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
