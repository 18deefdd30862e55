"""The routes of Rails, worked out as its router would draw them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import VERBS, Finding, Framework, Route, gap
from codeloupe.inventory.frameworks.common import unread
from codeloupe.inventory.frameworks.ruby.classes import class_named, method_named, statements
from codeloupe.inventory.frameworks.ruby.controllers import filters
from codeloupe.inventory.frameworks.ruby.scopes import (
    OPTIONAL,
    Scope,
    helper_name,
    in_resource,
    in_scope,
    place_on,
)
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
_PARAMETER = re.compile(r":([A-Za-z_]\w*)")
_NO_ROUTES = ("direct", "resolve", "require", "require_relative", "default_url_options")
_UNREAD = ("sinatra", "Sinatra", "Grape", "Roda", "Hanami")
_MAX_NESTING = 40
_NOTHING: tuple[list[Finding], dict[str, str]] = ([], {})


class _Router:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.paths: dict[str, str] = {}
        self._concerns: dict[str, Code] = {}
        settings = (
            m for file in project.files("ruby", "api_only") for m in file.mentions("api_only")
        )
        self._is_api = any(each.parent.parent.value.is_true for each in settings)

    def draw(self, body: list[Code], scope: Scope) -> Iterator[Finding]:
        scope = replace(scope, depth=scope.depth + 1)
        for code in body if scope.depth < _MAX_NESTING else ():
            if code.is_call:
                yield from self._call(code, scope)
            elif code.type == "method":
                yield gap(Kind.ENDPOINT, "The routes that this method adds are not read.", code)
            elif not code.target:
                inner = [each for each in code.children if each != code.child("condition")]
                yield from self.draw(inner, scope)

    def _call(self, call: Code, scope: Scope) -> Iterator[Finding]:
        name = "" if call.receiver else call.name
        body = statements(call)
        if name in (*VERBS, "match", "root"):
            yield from self._single(call, scope)
        elif name in ("resources", "resource"):
            for each in call.arguments:
                yield from self._resource(call, each, scope)
        elif name in ("namespace", "scope", "controller", "with_options"):
            yield from self.draw(body, in_scope(call, scope))
        elif name in ("member", "collection", "new"):
            yield from self.draw(body, replace(scope, place=place_on(name, scope)))
        elif name == "concern":
            self._concerns[call.argument(0).template()] = call
        elif name == "concerns":
            yield from self._concerned(call.arguments, scope)
        elif name == "draw":
            yield from self._drawn(call, scope)
        elif name in _OF_PACKAGES:
            yield from _of_package(call, scope)
        elif name not in _NO_ROUTES:
            yield from self._other(call, scope)

    def _other(self, call: Code, scope: Scope) -> Iterator[Finding]:
        if not call.child("block") and (call.name == "routes" or not call.receiver):
            yield gap(Kind.ENDPOINT, f"The routes that `{call.name}` adds are not read.", call)
        # A constraint with only patterns for parameters is a part of the path.
        if call.name in _GUARDING and (call.arguments or call.name != "constraints"):
            guard = Guard(name=call.name, path=call.path, line=call.line)
            scope = replace(scope, guards=(*scope.guards, guard))
        is_shallow = scope.is_shallow or call.name == "shallow"
        yield from self.draw(statements(call), replace(scope, is_shallow=is_shallow))

    def _concerned(self, named: list[Code], scope: Scope) -> Iterator[Finding]:
        for name in (name for each in named for name in each.strings()):
            if concern := self._concerns.get(name):
                yield from self.draw(statements(concern), scope)

    def _drawn(self, call: Code, scope: Scope) -> Iterator[Finding]:
        folder = call.path.rpartition("config/")[0]
        path = f"{folder}config/routes/{call.argument(0).template()}.rb"
        if path in self._project.texts:
            yield from self.draw(self._project.file(path).root.children, scope)
        else:
            yield gap(Kind.ENDPOINT, "The file that this draws was not found.", call)

    def _resource(self, call: Code, named: Code, outer: Scope) -> Iterator[Finding]:
        if (name := named.string()) is None:
            yield gap(Kind.ENDPOINT, "The name of this resource is computed.", call)
            return
        scope = in_resource(call, name, outer)
        for action in self._actions(call, outer):
            methods, on, word = _ACTIONS[action]
            place = place_on(on if call.name == "resources" else "member", scope)
            place = scope.member._replace(path=place.path) if word else place
            path = joined(place.path, call.keyword("path_names").keyword(word).string() or word)
            self.paths.setdefault(helper_name(word, place.suffix), _braced(path))
            yield _route(call, scope, path, methods, scope.controller, action)
        yield from self.draw(statements(call), scope)
        yield from self._concerned([call.keyword("concerns")], scope)

    def _single(self, call: Code, scope: Scope) -> Iterator[Finding]:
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
            plain = OPTIONAL.sub("", written.template()).strip("/").replace("-", "_")
            named = target.template() if target else "#".join(plain.rsplit("/", 1))
            controller, _, action = named.rpartition("#")
            is_redirect = bool(target) and target.string() is None
            controller = call.keyword("controller").string() or controller or scope.controller
            action = call.keyword("action").string() or action
            own = own.replace("(.:format)", "").replace("(", "").replace(")", "")
            place = place_on(call.keyword("on").template(), scope)
            path = joined(place.path, own)
            called = call.keyword("as").string() or ("root" if is_root else plain.replace("/", "_"))
            self.paths.setdefault(helper_name(place.prefix, called, place.suffix), _braced(path))
            yield _route(call, scope, path, methods, "" if is_redirect else controller, action)

    def _actions(self, call: Code, scope: Scope) -> list[str]:
        limiting = (each for each in (call, *scope.limits) if each.keyword("only", "except"))
        limit = next(limiting, call)
        usual = [each for each in _ACTIONS if not (self._is_api and each in ("new", "edit"))]
        chosen = limit.keyword("only").strings() if limit.keyword("only") else usual
        left_out = [*limit.keyword("except").strings(), "index" * (call.name == "resource")]
        return [each for each in _ACTIONS if each in chosen and each not in left_out]


def _braced(path: str) -> str:
    return _PARAMETER.sub(r"{\1}", path).rstrip("/")


def _arrow(call: Code) -> Code:
    """The `"/path" => "controller#action"` among the arguments."""
    pairs = (each for each in call.child("arguments").children if each.type == "pair")
    return next((p for p in pairs if not p.child("key").type.endswith("symbol")), call.absent)


def _route(
    call: Code, scope: Scope, path: str, methods: list[str], controller: str, action: str
) -> Route:
    name = controller[1:] if controller.startswith("/") else joined(scope.module, controller)
    found = class_named(f"{name}_controller", call)
    return Route(
        at=call,
        path=_braced(path),
        methods=methods,
        # An action with only a template needs no method.
        handler=(method_named(found, action) or found).symbol,
        guards=[*scope.guards, *filters(found, action)],
    )


def _of_package(call: Code, scope: Scope) -> Iterator[Finding]:
    """One endpoint stands for all that a package adds."""
    arrow = _arrow(call)
    mounted = arrow.child("key") or call.argument(0)
    if call.name == "mount" and class_named(mounted.text, call):
        yield gap(Kind.ENDPOINT, f"The routes of `{mounted.text}` are not read.", call)
    where = call.keyword("at", "path") or arrow.child("value") or call.argument(0)
    path = joined(joined(scope.place.path, where.string() or "oauth" * (not where)), "*rest")
    yield Route(at=call, path=path, guards=scope.guards, context=Context.IMPLICIT)


def _drawn(project: Project) -> tuple[list[Finding], dict[str, str]]:
    router, found = _Router(project), list[Finding]()
    for file in project.files("ruby", "routes.draw", "routes.append", "routes.prepend"):
        for call in file.calls("draw", "append", "prepend"):
            if call.receiver.name == "routes":
                found += router.draw(statements(call), Scope())
                if "Engine" in call.receiver.text:
                    reason = "An engine's paths lack the prefix of its mount."
                    found.append(gap(Kind.ENDPOINT, reason, call))
    return found, router.paths


def path_named(project: Project, name: str) -> str | None:
    """That of a helper such as `edit_user_path`, without its `_path`."""
    return project.remembered(_drawn, project, _NOTHING)[1].get(name)


def read(project: Project) -> Iterator[Finding]:
    yield from unread(project.files("ruby"), {Kind.ENDPOINT: _UNREAD})
    yield from project.remembered(_drawn, project, _NOTHING)[0]


FRAMEWORK = Framework("Rails", [Kind.ENDPOINT], read)
