"""The routes of Laravel and Lumen, each under the groups and the files that hold it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from posixpath import dirname, normpath

from inflection import singularize

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.code.types import chain
from codeloupe.inventory.findings import VERBS, Finding, Framework, Route, gap
from codeloupe.inventory.frameworks.common import unread
from codeloupe.inventory.frameworks.php import middleware
from codeloupe.inventory.frameworks.php.classes import class_named, listed, method_of
from codeloupe.inventory.model import ANY_METHOD, Context, Guard, Kind
from codeloupe.inventory.paths import joined

_ACTIONS = {
    "index": (["GET"], False, ""),
    "create": (["GET"], False, "create"),
    "store": (["POST"], False, ""),
    "show": (["GET"], True, ""),
    "edit": (["GET"], True, "edit"),
    "update": (["PUT", "PATCH"], True, ""),
    "destroy": (["DELETE"], True, ""),
}
"""The methods of each, whether it is about one row, and the end of its path."""
_METHODS = {verb: verb for verb in VERBS} | {
    **dict.fromkeys(("view", "inertia", "livewire"), "get"),
    **dict.fromkeys(("any", "redirect", "permanentRedirect"), ANY_METHOD),
}
_RESOURCES = ("resource", "apiResource", "singleton", "apiSingleton")
_ROUTERS = ("Route", "$router", "Volt")
_INCLUDES = ("require", "require_once", "include", "include_once")
_UNREAD = ("Symfony\\Component\\Routing", "Slim", "Cake\\Routing", "yii\\web", "CodeIgniter")


@dataclass(frozen=True)
class _Group:
    prefix: str = ""
    namespace: str = ""
    controller: Code | None = None
    guards: tuple[Guard, ...] = ()
    without: tuple[str, ...] = ()

    def inside(self, steps: list[Code]) -> "_Group":
        """With what a chain of calls sets, by its methods or in an array."""
        group = self
        for step in steps:
            options = step.argument(-1 if step.name in _METHODS else 0).keywords
            given = {step.name: listed(step)} | {k: v.items or [v] for k, v in options.items()}
            for name, values in given.items():
                group = group._with(name, values) if values else group
        return group

    def _with(self, name: str, values: list[Code]) -> "_Group":
        if name == "prefix":
            return replace(self, prefix=joined(self.prefix, values[0].template()))
        if name == "namespace":
            return replace(self, namespace=f"{self.namespace}\\{values[0].string() or ''}")
        if name == "controller":
            return replace(self, controller=class_named(values[0], self.namespace))
        if name == "withoutMiddleware":
            return replace(self, without=(*self.without, *map(middleware.name_of, values)))
        if name == "can":
            guard = Guard(
                name=f"can:{values[0].template()}", path=values[0].path, line=values[0].line
            )
            return replace(self, guards=(*self.guards, guard))
        if name == "middleware":
            return replace(self, guards=(*self.guards, *map(middleware.guard, values)))
        return self


class _Routes:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._loaded_at: dict[str, list[Code]] = defaultdict(list)
        for file in project.files("php", "routes", "Route::", "Routes"):
            for loader, given in _loads(file):
                self._loaded_at[_path_of(given)].append(loader)

    def groups(self, code: Code, seen: tuple[str, ...] = ()) -> list[_Group]:
        """One for each way in which a place is reached."""
        for outer in code.ancestors():
            if outer.is_call and outer.name == "group" and not outer.receiver.contains(code):
                return [group.inside(_steps(outer)) for group in self.groups(outer, seen)]
        if code.path in seen:
            return []
        found = []
        for loader in self._loaded_at.get(code.path, ()):
            if loader.type == "argument":
                found.append(_standard(loader))
            else:
                found += self.groups(loader, (*seen, code.path))
        is_api = code.path.endswith("routes/api.php")
        return found or [_Group(prefix="api" if is_api else "")]


def _loads(file: File) -> Iterator[tuple[Code, Code]]:
    """Each place that loads a file of routes, and the expression for its path."""
    for call in file.calls("group", "loadRoutesFrom", "withRouting"):
        if call.name == "withRouting":
            for option in call.child("arguments").children:
                if option.name in ("web", "api"):
                    yield from ((option, e) for e in option.child(-1).items or [option.child(-1)])
        elif not call.argument(-1).is_function:
            yield from ((each, each) for each in call.argument(-1).items or [call.argument(-1)])
    for word in file.words(_INCLUDES):
        statement = file.code(word.parent)
        yield statement, statement.child(0)


def _path_of(given: Code) -> str:
    value = given.resolve()
    if value.name in ("base_path", "app_path"):
        project = given.file.project
        wanted = ("app/" if value.name == "app_path" else "") + value.argument(0).template()
        folder = dirname(given.path)
        while folder and f"{folder}/{wanted.lstrip('/')}" not in project.texts:
            folder = dirname(folder)
        return normpath(f"{folder}/{wanted}").lstrip("/")
    return normpath(value.template().replace("{__DIR__}", dirname(given.path))).lstrip("/")


def _standard(option: Code) -> _Group:
    """What `withRouting(web: .., api: ..)` gives its files."""
    stated = option.parent.parent.keyword("apiPrefix").string()
    prefix = ("api" if stated is None else stated) if option.name == "api" else ""
    return _Group(prefix, guards=(Guard(name=option.name, path=option.path, line=option.line),))


def _steps(call: Code) -> list[Code]:
    while call.receiver.is_call:
        call = call.receiver
    return chain(call)


def read(project: Project) -> Iterator[Finding]:
    yield from unread(project.files("php"), {Kind.ENDPOINT: _UNREAD})
    routes = _Routes(project)
    plurals = ("resources", "apiResources")
    for file in project.files("php", "Route::", "$router->", "Auth::routes"):
        for call in file.calls(
            *_METHODS, *_RESOURCES, *plurals, "match", "route", "routes", "fallback"
        ):
            steps = _steps(call)
            owner = steps[0].receiver.name
            if owner == "Auth" and call.name == "routes":
                yield Route(at=call, path="*rest", context=Context.IMPLICIT)
            if owner not in _ROUTERS or call.name == "routes" or not call.arguments:
                continue
            for outer in routes.groups(call):
                group = outer.inside(steps)
                if call.name in plurals:
                    for name, controller in call.argument(0).keywords.items():
                        yield from _resource(call, group, name, controller)
                elif call.name in _RESOURCES:
                    yield from _resource(call, group, call.argument(0).template(), call.argument(1))
                else:
                    yield from _single(call, group)


def _single(call: Code, group: _Group) -> Iterator[Finding]:
    first = int(call.name == "match")
    methods = call.argument(0).strings() if first else [_METHODS.get(call.name, "get")]
    written, action = call.argument(first), call.argument(first + 1)
    if call.name == "fallback":
        path, action = "{fallback}", call.argument(0)
    elif (text := written.string()) is not None:
        path = text
    else:
        reason = f"The path `{written.text[:80]}` is computed when the program runs."
        yield gap(Kind.ENDPOINT, reason, call)
        return
    action = action.keyword("uses") or action
    if call.name not in (*VERBS, "any", "match", "fallback"):
        yield _route(call, group, path, methods, call.absent, "")
    elif action.is_function:
        yield replace(_route(call, group, path, methods, call.absent, ""), handler=action)
    elif action.is_string and group.controller and "@" not in action.text:
        yield _route(call, group, path, methods, group.controller, action.template())
    else:
        owner, *rest = action.items or [action]
        name = rest[0].template() if rest else owner.template().partition("@")[2]
        controller = class_named(owner, group.namespace)
        yield _route(call, group, path, methods, controller, name or "__invoke")


def _resource(call: Code, group: _Group, name: str, controller: Code) -> Iterator[Route]:
    options = {key: value.items or [value] for key, value in call.argument(2).keywords.items()}
    options |= {step.name: listed(step) for step in chain(call)}
    named = {key: [each.template() for each in values] for key, values in options.items()}
    renamed = call.argument(2).keyword("parameters").keywords
    renamed |= {each.child(0).template(): each.child(-1) for each in options.get("parameters", ())}
    folder, _, dotted = name.strip("/").rpartition("/")
    is_singleton = call.name.lower().endswith("singleton")

    def row(resource: str) -> str:
        own = renamed[resource].template() if resource in renamed else singularize(resource)
        return f"{resource}/{{{own.replace('-', '_')}}}"

    *parents, last = dotted.split(".")
    collection = "/".join([folder, *map(row, parents), last])
    member = "/".join([folder, *([] if "shallow" in named else map(row, parents)), row(last)])
    left_out = [*named.get("except", ()), *(("create", "edit") if "api" in call.name else ())]
    if is_singleton:
        member = collection
        left_out += ["index"] if "creatable" in named else ["index", "create", "store"]
        left_out += [] if named.keys() & {"creatable", "destroyable"} else ["destroy"]
    owner = class_named(controller, group.namespace)
    for action, (methods, is_row, ending) in _ACTIONS.items():
        if action in named.get("only", _ACTIONS) and action not in left_out:
            path = joined(member if is_row else collection, ending)
            yield _route(call, group, path, methods, owner, action)


def _route(
    call: Code, group: _Group, path: str, methods: list[str], controller: Code, action: str
) -> Route:
    guards = [*group.guards, *middleware.of_controller(controller, action)]
    return Route(
        at=call,
        path=joined(group.prefix, path).rstrip("/"),
        methods=methods,
        handler=method_of(controller, action).symbol,
        guards=[each for each in guards if each.name not in group.without],
    )


FRAMEWORK = Framework("Laravel", [Kind.ENDPOINT], read)
