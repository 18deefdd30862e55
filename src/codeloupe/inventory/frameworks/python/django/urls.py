"""Django's URL patterns, followed from the root through includes and routers."""

import re
from collections.abc import Iterator
from dataclasses import replace

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import VERBS, Finding, Framework, Mount, Route, gap
from codeloupe.inventory.frameworks.python.django import views
from codeloupe.inventory.frameworks.python.django.configuration import configured, imported, setting
from codeloupe.inventory.frameworks.python.routing import calls_in, guards_below, route_decorators
from codeloupe.inventory.model import Context, Gap, Guard, Kind
from codeloupe.inventory.paths import from_regex

_PATTERNS = ("path", "re_path", "url")
_WRAPPERS = ("include", "format_suffix_patterns", "list")
_ADDS_NOTHING = ("static", "staticfiles_urlpatterns", "debug_toolbar_urls")
_MAX_DEPTH = 48


def read(project: Project) -> Iterator[Finding]:
    yield from url_patterns(project).findings
    yield from _ninja(project)


def url_patterns(project: Project) -> "UrlPatterns":
    return project.remembered(UrlPatterns.of, project, UrlPatterns())


class UrlPatterns:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.paths: dict[str, str] = {}
        """By the name that `reverse` takes, with and without its namespace."""
        self._middleware: list[Guard] = []
        self._included: set[str] = set()
        self._open: list[Code] = []
        self._namespace = ""

    @staticmethod
    def of(project: Project) -> "UrlPatterns":
        self = UrlPatterns()
        files = [file for file in project.files("python", "urlpatterns") if not file.is_test]
        files = [file for file in files if re.search(r"(?m)^\s*urlpatterns\b", file.text)]
        if files:
            self._middleware = [
                views.dotted_guard(m) for m in setting(files[0], "MIDDLEWARE").items
            ]
            self._from_root(files, imported(setting(files[0], "ROOT_URLCONF")))
        return self

    def _from_root(self, files: list[File], root: Code) -> None:
        if root:
            self._follow(root, "")
        rest = [file for file in files if file.path not in self._included]
        for file in _outermost(rest):
            if root or self._included:
                reason = "No place that includes these URLs was found, so they may lack a prefix."
                self.findings.append(Gap(kind=Kind.ENDPOINT, reason=reason, path=file.path))
            self._follow(file.root, "")

    @staticmethod
    def included_by(file: File) -> set[str]:
        trial = UrlPatterns()
        trial._follow(file.root, "")
        return trial._included - {file.path}

    def _follow(self, code: Code, prefix: str) -> None:
        """`code` is a pattern, a list of them, a module or a router's `urls`."""
        if code in self._open or len(self._open) > _MAX_DEPTH:
            return
        self._open.append(code)
        outer = self._namespace
        if code == code.file.root:
            self._included.add(code.path)
            self._namespace = code.member("app_name").string() or outer
        for part in self._parts(code, prefix):
            self._follow(part, prefix)
        self._namespace = outer
        self._open.pop()

    def _parts(self, code: Code, prefix: str) -> list[Code]:
        if code == code.file.root:
            return code.member("urlpatterns").contents()
        if code.is_call and code.name in _PATTERNS:
            self._pattern(code, prefix)
        elif code.is_call and code.name in (*_WRAPPERS, "i18n_patterns"):
            return code.arguments[: None if code.name == "i18n_patterns" else 1]
        elif code.type == "tuple" and code.child(1).is_string:
            return [code.child(0)]  # with the application's name
        elif code.is_list or code.type == "binary_operator":
            return [code.child("body")] if code.child("body") else code.children
        elif code.type == "list_splat":
            return code.children
        elif code.name in ("urls", "get_urls") and code.receiver.resolve().is_call:
            self._router(code, prefix)
        elif (found := self._behind(code)) is not None:
            return found
        elif code.is_string or code.origin:
            if code.name not in _ADDS_NOTHING:
                self._from_package(code, prefix)
        else:
            self.findings.append(gap(Kind.ENDPOINT, "These URL patterns are computed.", code))
        return []

    @staticmethod
    def _behind(code: Code) -> list[Code] | None:
        found = imported(code) if code.string() else code.definition()
        if found.is_function:
            # A function that is given patterns is taken to add to them.
            given = [each for each in code.arguments if each.items or each.name == "urlpatterns"]
            return [*given, *found.returns]
        if found.is_parameter and found.passed():
            return []
        if found.target:
            return found.contents(before=code)
        return [found] if found and found == found.file.root else None

    def _from_package(self, at: Code, prefix: str) -> None:
        route = Route(at=at, path=prefix + "{path}", context=Context.IMPLICIT)
        self.findings.append(replace(route, guards=self._middleware))

    def _pattern(self, call: Code, prefix: str) -> None:
        path = prefix + self._text(call.argument(0, "route", "regex"), is_regex=call.name != "path")
        view = call.argument(1, "view")
        if view.name in ("include", "urls") or view.resolve().is_list:
            self._follow(view, path)
            return
        self._name(call.keyword("name").string(), path)
        self._add(call, path, views.answers(view))

    def _text(self, code: Code, *, is_regex: bool) -> str:
        pieces = [
            inner
            for piece in code.pieces()
            for inner in ([piece] if isinstance(piece, str) else configured(piece).pieces())
        ]
        if not all(isinstance(piece, str) for piece in pieces):
            reason = f"The path `{code.text[:80]}` is computed when the program runs."
            self.findings.append(gap(Kind.ENDPOINT, reason, code))
        text = "".join(piece if isinstance(piece, str) else piece.label for piece in pieces)
        return from_regex(text) if is_regex else text

    def _add(self, at: Code, path: str, answers: Iterator[views.Answer]) -> None:
        for method, handler, guards in answers:
            guards = [*self._middleware, *guards]
            self.findings.append(
                Route(at=at, path=path, methods=[method], handler=handler, guards=guards)
            )

    def _name(self, name: str | None, path: str) -> None:
        if name:
            self.paths.setdefault(name, path)
            self.paths.setdefault(f"{self._namespace}:{name}", path)

    def _router(self, urls: Code, prefix: str) -> None:
        router = urls.receiver.resolve()
        if "Ninja" in router.name:
            self.findings.append(Mount(at=urls, parent=None, child=router, prefix=prefix))
            return
        if "Router" not in router.name:
            self._from_package(urls, prefix)
            return
        calls = _registered(router)
        if not calls and router.name != "DefaultRouter":
            self.findings.append(gap(Kind.ENDPOINT, "This router's views were not found.", urls))
        slash = "" if router.keyword("trailing_slash").text in ("False", '""', "''") else "/"
        for call in calls:
            own = self._text(call.argument(0, "prefix"), is_regex=True)
            self._view_set(call, prefix, _nested_in(router) + own, slash)

    def _view_set(self, call: Code, prefix: str, own: str, slash: str) -> None:
        view = call.argument(1, "viewset").resolve()
        base = call.argument(2, "basename", "base_name").string() or _model_name(view)

        def add(name: str, parts: list[str], actions: dict[str, str]) -> None:
            tail = "/".join(filter(None, parts))
            path = prefix + tail + (slash if tail else "")
            self._name(f"{base}-{name}", path)
            self._add(call, path, views.action_answers(view, actions))

        detail = [own, f"{{{_lookup(view)}}}"]
        add("list", [own], views.LIST_ACTIONS)
        add("detail", detail, views.DETAIL_ACTIONS)
        methods = {m.name: m for owner in reversed(view.lineage()) for m in owner.methods}
        for name, method in methods.items():
            if action := method.decorator("action", "detail_route", "list_route"):
                is_detail = action.argument(1, "detail").is_true or action.name == "detail_route"
                actions = dict.fromkeys(action.argument(0, "methods").strings() or ["get"], name)
                actions |= {d.name: d.decorated.name for d in _mapped(method)}
                tail = from_regex(action.keyword("url_path").string() or name)
                url_name = action.keyword("url_name").string() or name.replace("_", "-")
                lowered = {verb.lower(): handler for verb, handler in actions.items()}
                add(url_name, [*(detail if is_detail else [own]), tail], lowered)


def _outermost(files: list[File]) -> list[File]:
    """The files with URL patterns that none of the others includes."""
    inner = {path for file in files for path in UrlPatterns.included_by(file)}
    own = (file for file in files if file.path not in inner and file.root.member("urlpatterns"))
    return sorted(own, key=lambda file: (-file.text.count("include("), file.path.count("/")))


def _mapped(action: Code) -> Iterator[Code]:
    """The decorators such as `@password.mapping.delete`."""
    decorators = (each for method in action.enclosing_class.methods for each in method.decorators)
    return (each for each in decorators if each.receiver.text == f"{action.name}.mapping")


def _registered(router: Code) -> list[Code]:
    calls: list[Code] = router.file.project.remembered(_registrations, router.file.project, [])
    return [call for call in calls if call.receiver.resolve() == router]


def _registrations(project: Project) -> list[Code]:
    files = (f for f in project.files("python", "outer.register(", "Router(") if not f.is_test)
    return [
        call for file in files for call in file.calls("register") if call.argument(1, "viewset")
    ]


def _lookup(view: Code) -> str:
    return view.member("lookup_url_kwarg").string() or view.member("lookup_field").string() or "pk"


def _model_name(view: Code) -> str:
    return view.member("queryset").value.text.partition(".objects")[0].rpartition(".")[2].lower()


def _nested_in(router: Code) -> str:
    """The start of a path of drf-nested-routers."""
    parent = router.argument(0, "parent_router").resolve()
    if not router.name.startswith("Nested") or parent == router:
        return ""
    own, lookup = (
        router.argument(1, "parent_prefix").template(),
        router.keyword("lookup").template(),
    )
    return f"{_nested_in(parent)}{own}/{{{lookup or 'nested'}_pk}}/"


def _ninja(project: Project) -> Iterator[Finding]:
    if not project.importing("ninja"):
        return
    for call in route_decorators(project):
        router = call.receiver.resolve()
        if call.name in VERBS and router.origin.startswith("ninja"):
            yield Route(
                at=call,
                router=router,
                methods=[call.name],
                path=call.argument(0, "path"),
                handler=call.decorated,
                guards=guards_below(call),
            )
    for call in calls_in(project, "add_router"):
        child = call.argument(1, "router")
        child = (imported(child) if child.is_string else child).resolve()
        yield Mount(at=call, parent=call.receiver.resolve(), child=child, prefix=call.argument(0))


FRAMEWORK = Framework("Django", [Kind.ENDPOINT], read)
