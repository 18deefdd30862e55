"""The routes of Rails, worked out as its router would draw them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from inflection import pluralize, singularize

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import VERBS, Finding, Framework, Route, gap
from codeloupe.inventory.frameworks.common import unread
from codeloupe.inventory.frameworks.ruby.classes import class_named, method_named, statements
from codeloupe.inventory.frameworks.ruby.controllers import filters
from codeloupe.inventory.model import ANY_METHOD, Context, Guard, Kind
from codeloupe.inventory.paths import joined

_ACTIONS = {
    "index": (["GET"], "collection", ""),
    "create": (["POST"], "collection", ""),
    "new": (["GET"], "collection", "new"),
    "edit": (["GET"], "member", "edit"),
    "show": (["GET"], "member", ""),
    "update": (["PATCH", "PUT"], "member", ""),
    "destroy": (["DELETE"], "member", ""),
}
_GUARDING = ("authenticate", "authenticated", "unauthenticated", "constraints")
_OF_PACKAGES = ("mount", "devise_for", "use_doorkeeper")
_OPTIONAL = re.compile(r"\([^()]*\)")
_UNREAD = ("sinatra", "grape", "roda", "hanami")
_MAX_NESTING = 40


@dataclass(frozen=True)
class _Scope:
    path: str = ""
    """What a route is put under. In a resource, that is its row."""
    module: str = ""
    controller: str = ""
    collection: str = ""
    member: str = ""
    shallow_path: str = ""
    """The path without the resources around it."""
    is_shallow: bool = False
    limits: tuple[Code, ...] = ()
    """The scopes around it, which may give `only` and `except`."""
    guards: tuple[Guard, ...] = ()
    depth: int = 0


class _Router:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._concerns: dict[str, Code] = {}
        settings = (
            m for file in project.files("ruby", "api_only") for m in file.mentions("api_only")
        )
        self._is_api = any(each.parent.parent.value.is_true for each in settings)

    def draw(self, body: list[Code], scope: _Scope) -> Iterator[Finding]:
        scope = replace(scope, depth=scope.depth + 1)
        for code in body if scope.depth < _MAX_NESTING else ():
            if code.is_call:
                yield from self._call(code, scope)
            elif code.type == "method":
                yield gap(Kind.ENDPOINT, "The routes that this method adds are not read.", code)
            elif not code.target:
                inner = [each for each in code.children if each != code.child("condition")]
                yield from self.draw(inner, scope)

    def _call(self, call: Code, scope: _Scope) -> Iterator[Finding]:
        name = "" if call.receiver else call.name
        body = [] if name in ("direct", "resolve") else statements(call)
        if name in (*VERBS, "match", "root"):
            yield from _single(call, scope)
        elif name in ("resources", "resource"):
            for each in call.arguments:
                yield from self._resource(call, each, scope)
        elif name in ("namespace", "scope", "controller", "with_options"):
            yield from self.draw(body, _inside(call, scope))
        elif name in ("member", "collection", "new"):
            yield from self.draw(body, replace(scope, path=_on(name, scope)))
        elif name == "concern":
            self._concerns[call.argument(0).template()] = call
        elif name == "concerns":
            yield from self._concerned(call.arguments, scope)
        elif name == "draw":
            yield from self._drawn(call, scope)
        elif name in _OF_PACKAGES:
            yield from _of_package(call, scope)
        elif name in _GUARDING:
            guard = Guard(name=name, path=call.path, line=call.line)
            yield from self.draw(body, replace(scope, guards=(*scope.guards, guard)))
        else:
            is_shallow = scope.is_shallow or name == "shallow"
            yield from self.draw(body, replace(scope, is_shallow=is_shallow))

    def _concerned(self, named: list[Code], scope: _Scope) -> Iterator[Finding]:
        for name in (name for each in named for name in each.strings()):
            if concern := self._concerns.get(name):
                yield from self.draw(statements(concern), scope)

    def _drawn(self, call: Code, scope: _Scope) -> Iterator[Finding]:
        folder = call.path.rpartition("config/")[0]
        path = f"{folder}config/routes/{call.argument(0).template()}.rb"
        if path in self._project.texts:
            yield from self.draw(self._project.file(path).root.children, scope)
        else:
            yield gap(Kind.ENDPOINT, "The file that this draws was not found.", call)

    def _resource(self, call: Code, named: Code, outer: _Scope) -> Iterator[Finding]:
        if (name := named.string()) is None:
            yield gap(Kind.ENDPOINT, "The name of this resource is computed.", call)
            return
        is_plural = call.name == "resources"
        segment = call.keyword("path").template() if call.keyword("path") else name
        parameter = call.keyword("param").string() or "id"
        shallow = call.keyword("shallow")
        is_shallow = shallow.is_true if shallow else outer.is_shallow
        collection = member = nested = joined(outer.path, segment)
        if is_plural:
            base = joined(outer.shallow_path, segment) if is_shallow else collection
            member = joined(base, f":{parameter}")
            nested = joined(
                base, f":{singularize(call.keyword('as').string() or name)}_{parameter}"
            )
        scope = replace(
            outer,
            path=nested,
            module=joined(outer.module, call.keyword("module").template()),
            controller=call.keyword("controller").string()
            or (name if is_plural else pluralize(name)),
            collection=collection,
            member=member,
            is_shallow=is_shallow,
        )
        for action in self._actions(call, outer):
            methods, on, ending = _ACTIONS[action]
            ending = call.keyword("path_names").keyword(ending).string() or ending
            yield _route(
                call, scope, joined(_on(on, scope), ending), methods, scope.controller, action
            )
        yield from self.draw(statements(call), scope)
        yield from self._concerned([call.keyword("concerns")], scope)

    def _actions(self, call: Code, scope: _Scope) -> list[str]:
        limiting = (each for each in (call, *scope.limits) if each.keyword("only", "except"))
        limit = next(limiting, call)
        usual = [each for each in _ACTIONS if not (self._is_api and each in ("new", "edit"))]
        chosen = limit.keyword("only").strings() if limit.keyword("only") else usual
        left_out = [*limit.keyword("except").strings(), "index" * (call.name == "resource")]
        return [each for each in _ACTIONS if each in chosen and each not in left_out]


def _on(place: str, scope: _Scope) -> str:
    places = {"member": scope.member, "collection": scope.collection}
    return (places | {"new": joined(scope.collection, "new")}).get(place, scope.path)


def _inside(call: Code, scope: _Scope) -> _Scope:
    first = call.argument(0).template()
    given = {key: value.template() for key, value in call.keywords.items() if value.text != "nil"}
    own = first if call.name in ("namespace", "scope") and not call.keyword("path") else ""
    path = _OPTIONAL.sub("", given.get("path", own))
    return replace(
        scope,
        path=joined(scope.path, path),
        shallow_path=joined(scope.shallow_path, given.get("shallow_path", path)),
        module=joined(scope.module, given.get("module", first * (call.name == "namespace"))),
        controller=first
        if call.name == "controller"
        else given.get("controller", scope.controller),
        is_shallow=scope.is_shallow or call.keyword("shallow").is_true,
        limits=(call, *scope.limits),
    )


def _arrow(call: Code) -> Code:
    """The `"/path" => "controller#action"` among the arguments."""
    pairs = (each for each in call.child("arguments").children if each.type == "pair")
    return next((p for p in pairs if not p.child("key").type.endswith("symbol")), call.absent)


def _single(call: Code, scope: _Scope) -> Iterator[Finding]:
    is_root, arrow = call.name == "root", _arrow(call)
    target = call.keyword("to") or (call.argument(0) if is_root else arrow.child("value"))
    methods = call.keyword("via").strings() or ["get" if is_root else call.name]
    methods = [ANY_METHOD if each in ("all", "match") else each for each in methods]
    for written in [call.absent] if is_root else call.arguments or [arrow.child("key")]:
        if written and written.string() is None:
            reason = f"The path `{written.text[:80]}` is computed when the program runs."
            yield gap(Kind.ENDPOINT, reason, call)
            continue
        own = (call.keyword("path") or written).template()
        plain = _OPTIONAL.sub("", written.template()).strip("/").replace("-", "_")
        controller, _, action = (
            (target.string() or "").rpartition("#") if target else plain.rpartition("/")
        )
        is_redirect = bool(target) and target.string() is None
        controller = call.keyword("controller").string() or controller or scope.controller
        action = call.keyword("action").string() or action
        own = own.replace("(.:format)", "").replace("(", "").replace(")", "")
        path = joined(_on(call.keyword("on").template(), scope), own)
        yield _route(call, scope, path, methods, "" if is_redirect else controller, action)


def _route(
    call: Code, scope: _Scope, path: str, methods: list[str], controller: str, action: str
) -> Route:
    name = controller[1:] if controller.startswith("/") else joined(scope.module, controller)
    found = class_named(f"{name}_controller", call)
    return Route(
        at=call,
        path=path.rstrip("/"),
        methods=methods,
        handler=method_named(found, action).symbol,
        guards=[*scope.guards, *filters(found, action)],
    )


def _of_package(call: Code, scope: _Scope) -> Iterator[Finding]:
    """One endpoint stands for all that a package adds."""
    arrow = _arrow(call)
    mounted = arrow.child("key") or call.argument(0)
    if call.name == "mount" and class_named(mounted.text, call):
        yield gap(Kind.ENDPOINT, f"The routes of `{mounted.text}` are not read.", call)
    where = call.keyword("at", "path") or arrow.child("value") or call.argument(0)
    path = joined(joined(scope.path, where.string() or "oauth" * (not where)), "*rest")
    yield Route(at=call, path=path, guards=scope.guards, context=Context.IMPLICIT)


def read(project: Project) -> Iterator[Finding]:
    yield from unread(project.files("ruby"), {Kind.ENDPOINT: _UNREAD})
    for file in project.files("ruby", "routes.draw", "routes.append", "routes.prepend"):
        for call in file.calls("draw", "append", "prepend"):
            if call.receiver.name == "routes":
                if "Engine" in call.receiver.text:
                    yield gap(
                        Kind.ENDPOINT, "An engine's paths lack the prefix of its mount.", call
                    )
                yield from _Router(project).draw(statements(call), _Scope())


FRAMEWORK = Framework("Rails", [Kind.ENDPOINT], read)
