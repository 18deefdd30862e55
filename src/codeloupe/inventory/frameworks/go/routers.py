"""Go's routers: net/http, Gin, Echo, chi, gorilla/mux, Fiber and others with verb methods."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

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
    gap,
)
from codeloupe.inventory.frameworks.common import unread
from codeloupe.inventory.frameworks.go.configuration import configured
from codeloupe.inventory.frameworks.go.handlers import Handler, guard, is_handler, unwrapped
from codeloupe.inventory.frameworks.go.repeated import Instance, instances
from codeloupe.inventory.frameworks.go.values import elements, given_to, http_method, made_by
from codeloupe.inventory.model import ANY_METHOD, Guard, Kind
from codeloupe.languages.dialect import words


class _Library(NamedTuple):
    name: str
    module: str
    handler_first: bool = False
    """A route's middleware is listed after its handler."""
    in_order: bool = True
    """Middleware runs only for the routes that are added after it."""
    bare_prefix: bool = False


_STANDARD = _Library("net/http", "net/http.")
_MUX = _Library("gorilla/mux", "github.com/gorilla/mux", in_order=False)
_OTHER = _Library("Go", "")
_LIBRARIES = (
    _Library("Gin", "github.com/gin-gonic/gin"),
    _Library("Echo", "github.com/labstack/echo", handler_first=True),
    _Library("chi", "github.com/go-chi/chi", bare_prefix=True),
    _Library("Fiber", "github.com/gofiber/fiber", bare_prefix=True),
    _Library("httprouter", "github.com/julienschmidt/httprouter"),
    _Library("Iris", "github.com/kataras/iris", bare_prefix=True),
    _Library("ozzo-routing", "github.com/go-ozzo/ozzo-routing"),
    _Library("Hertz", "github.com/cloudwego/hertz"),
    _MUX,
    _STANDARD,
)
_UNREAD = (
    *("github.com/beego/beego", "github.com/astaxie/beego", "github.com/emicklei/go-restful"),
    *("github.com/danielgtaylor/huma", "github.com/zeromicro/go-zero/rest", "github.com/gogf/gf"),
    *("github.com/grpc-ecosystem/grpc-gateway", "github.com/99designs/gqlgen"),
    *("github.com/revel/revel", "github.com/gobuffalo/buffalo", "goa.design/goa"),
)
_VERBS = {spell(verb): verb for verb in VERBS for spell in (str.upper, str.title)}
_VERBS |= {"Any": ANY_METHOD, "All": ANY_METHOD}
_GENERAL = ("Handle", "HandleFunc", "Handler", "HandlerFunc", "Method", "MethodFunc")
_GENERAL_WITH_METHOD = ("Add", "Match", "To")
_GROUPS = ("Group", "Route", "Party", "PartyFunc", "With", "PathPrefix", "Path", "NewGroup")
_SAME_ROUTER = ("Use", "Subrouter", "StrictSlash", "SkipClean", "UseEncodedPath", "NewRoute")
_MATCHERS = ("Methods", "Name", "Host", "Schemes", "Headers", "Queries", "MatcherFunc")
_ROUTERS = words(
    "New Default NewRouter NewMux NewServeMux Engine Echo Mux ServeMux App Application Party "
    "Router IRouter IRoutes Group RouterGroup RouteGroup"
)
"""The functions that make one, and its types."""
_DEFAULT_MUX = "net/http.DefaultServeMux"


def _library(router: Code) -> _Library:
    origin = made_by(router)
    origin = "net/http." if origin == "net/http" else origin
    return next((each for each in _LIBRARIES if origin.startswith(each.module)), _OTHER)


def _is_router(code: Code) -> bool:
    names = made_by(code).rpartition("/")[2].split(".")
    return _library(code) is not _OTHER and not _ROUTERS.isdisjoint(names)


def _spread(arguments: list[Code]) -> list[Code]:
    return [each for argument in arguments for each in elements(argument) or [argument]]


def _guards(arguments: list[Code]) -> list[Guard]:
    return [guard(each) for each in _spread(arguments)]


def _is_callback(code: Code) -> bool:
    """A function that is given a router, to add routes to it."""
    function = code.definition()
    types = [each.declared_type.name for each in function.parameters]
    return function.is_function and types in (["Router"], ["Party"], ["Mux"], ["Group"])


class _Reader:
    def __init__(self, project: Project) -> None:
        self.found: list[Finding] = []
        self._project = project
        self._keys: dict[Code, Hashable] = {}
        self._with_routes: set[Hashable] = set()

    def read(self) -> None:
        names = (*_VERBS, *_GENERAL, *_GENERAL_WITH_METHOD, "Mount", "Use", "Pre", *_GROUPS)
        files = [file for file in self._project.files("go") if not file.called.isdisjoint(names)]
        files = [f for f in files if '"/' in f.text or " /" in f.text or _imports_router(f.modules)]
        calls = [call for file in files for call in file.calls(*names) if call.receiver]
        for call in calls:
            if call.name in _GROUPS:
                self._callback(call)
            elif call.name == "Mount":
                self._mount(call, call.argument(0), call.argument(1))
            elif call.name not in ("Use", "Pre"):
                self._registration(call)
        for call in calls:
            if call.name in ("Use", "Pre"):
                self._use(call)
        for file in self._project.files("go", "http.Server", "http.ListenAndServe"):
            for call in file.calls("Server", "ListenAndServe", "ListenAndServeTLS"):
                if call.origin.startswith("net/http."):
                    self._served(call, call.keyword("Handler") or call.argument(-1))

    def _served(self, call: Code, given: Code) -> None:
        """Middleware may be wrapped around the whole router."""
        inner = unwrapped(given, _is_router)
        if inner.guards and _is_router(inner.code):
            child = self.key(inner.code)
            self.found.append(Mount(parent=call, child=child, at=call, guards=inner.guards))

    def key(self, code: Code) -> Hashable:
        """The router that an expression is. Its own place in the tree is reported once."""
        if code.origin in ("net/http", _DEFAULT_MUX):
            return _DEFAULT_MUX
        value = code.resolve()
        if value not in self._keys:
            self._keys[value] = value
            self._keys[value] = self._new_key(value)
        return self._keys[value]

    def _new_key(self, value: Code) -> Hashable:
        if value.is_call and value.name in (*_SAME_ROUTER, *_MATCHERS):
            return self.key(value.receiver)
        if value.is_call and value.name in _GROUPS:
            self._group(value)
        elif value.class_of().child("type").type == "struct_type":
            return value.class_of()
        if value.target:
            given = given_to(value)
            if len(given) == 1 and not value.is_parameter:
                return self.key(given[0])
            self.found += [Mount(parent=self.key(each), child=value, at=each) for each in given]
            is_group = value.declared_type.name in ("RouterGroup", "Group", "RouteGroup")
            self.found.append(Router(key=value, needs_mount=is_group))
        return value

    def _group(self, call: Code) -> None:
        given = call.arguments
        has_prefix = bool(given) and call.name != "With" and not _is_callback(given[0])
        rest = [each for each in given[has_prefix:] if not _is_callback(each)]
        prefix = configured(given[0]) if has_prefix else ""
        parent = self.key(call.receiver)
        self.found.append(
            Mount(parent=parent, child=call, at=call, prefix=prefix, guards=_guards(rest))
        )

    def _callback(self, call: Code) -> None:
        for function in filter(_is_callback, call.arguments):
            child = function.definition().parameters[0]
            self.found.append(Mount(parent=self.key(call), child=child, at=call))

    def _mount(self, call: Code, prefix: Code | str, mounted: Code) -> None:
        handler = unwrapped(mounted, _is_router)
        if handler.is_files or _library(call.receiver) is _OTHER:
            return
        if not _is_router(handler.code):
            reason = f"The routes of `{mounted.text[:60]}` were not found."
            self.found.append(gap(Kind.ENDPOINT, reason, call))
            return
        parent, child = self.key(call.receiver), self.key(handler.code)
        self.found.append(
            Mount(parent=parent, child=child, at=call, prefix=prefix, guards=handler.guards)
        )

    def _use(self, call: Code) -> None:
        given, library = call.arguments, _library(call.receiver)
        prefix = call.argument(0).string() or ""
        key = self.key(call.receiver)
        is_echo_itself = library.name == "Echo" and "Group" not in made_by(call.receiver)
        is_echo_itself &= call.receiver.resolve().name != "Group"
        places = [(key, call.absent)]
        if isinstance(key, Code) and key.is_parameter and key not in self._with_routes:
            # A function that only adds middleware does so to the router that it is given.
            places += [(self.key(each), each) for each in given_to(key)]
        for router, at in places:
            for each in _spread(given[bool(prefix) :]):
                only_later = library.in_order and not is_echo_itself
                self.found.append(
                    Middleware(
                        router=router, guard=guard(each, at), prefix=prefix, only_later=only_later
                    )
                )

    def _registration(self, call: Code) -> None:
        given = call.arguments
        if len(given) == 1 and call.name in ("Handler", "HandlerFunc"):
            self._built_route(call)
        if len(given) < 2 or given[-1].is_string:
            return
        library = _library(call.receiver)
        if call.name in _VERBS:
            method, path, rest = call.absent, given[0], given[1:]
        elif len(given) > 2:
            method, path, rest = given[0], given[1], given[2:]
        else:
            method, path, rest = call.absent, given[0], given[1:]
        if library is _STANDARD and call.name not in ("Handle", "HandleFunc"):
            return
        if call.name in _GENERAL_WITH_METHOD and not method:
            return
        if library is _OTHER:
            if not (path.template().split(" ")[-1].startswith("/") and is_handler(rest[-1])):
                return
            if call.definition().is_function and _forwards(call.definition()):
                return
        rest = _spread(rest)
        handler = rest.pop(0 if library.handler_first else -1)
        self._routes(
            call, library, [method] if method else _chained_methods(call), path, handler, rest
        )

    def _built_route(self, call: Code) -> None:
        """`Methods("GET").Path("/a").HandlerFunc(h)`."""
        steps = _steps(call)
        if steps.keys() & {"Path", "PathPrefix"} and _library(call.receiver) is _MUX:
            path = (steps.get("Path") or steps["PathPrefix"]).argument(0)
            self._routes(call, _MUX, _chained_methods(call), path, call.argument(0), [])

    def _routes(
        self,
        call: Code,
        library: _Library,
        methods: list[Code],
        path: Code,
        handler: Code,
        middleware: list[Code],
    ) -> None:
        router = call.receiver
        while (
            library is _MUX and router.name in ("Path", "PathPrefix", *_MATCHERS) and router.is_call
        ):
            router = router.receiver
        for instance in instances(call, path):
            inner = unwrapped(instance.value(handler), _is_router)
            key = self.key(instance.value(router))
            if _is_router(inner.code):
                child, prefix = self.key(inner.code), inner.stripped
                self.found.append(
                    Mount(parent=key, child=child, at=call, prefix=prefix, guards=inner.guards)
                )
            elif not inner.is_files:
                self._with_routes.add(key)
                guards = [*_guards([instance.value(each) for each in middleware]), *inner.guards]
                named = _methods(call, [instance.value(each) for each in methods])
                self._route(instance, library, key, named, path, inner._replace(guards=guards))

    def _route(
        self,
        instance: Instance,
        library: _Library,
        key: Hashable,
        methods: list[str],
        path: Code,
        handler: Handler,
    ) -> None:
        text = instance.text(path)
        if text is not None:
            # A pattern of net/http is `[METHOD ][host]/path`.
            method, _, text = text.strip().rpartition(" ")
            methods = [method.strip()] if method else methods
            text = text[max(text.find("/"), 0) :] if library is _STANDARD else text
            text = text.replace("{$}", "")
        self.found.append(
            Route(
                at=instance.at,
                path=path if text is None else text,
                methods=methods,
                router=key,
                handler=handler.code,
                guards=handler.guards,
                bare_prefix=library.bare_prefix,
                framework=library.name,
            )
        )


def _imports_router(modules: frozenset[str]) -> bool:
    return any(f"{m}.".startswith(each.module) for m in modules for each in _LIBRARIES)


def _forwards(function: Code) -> bool:
    """It hands its path to a library's router, where its calls are then listed."""
    return any(
        _library(call.receiver) is not _OTHER and instances(call, each)[0].at != call
        for call in function.calls(*_VERBS, *_GENERAL, *_GENERAL_WITH_METHOD)
        for each in call.arguments[:2]
    )


def _steps(call: Code) -> dict[str, Code]:
    first = call
    while first.receiver.is_call and first.receiver.name != "Subrouter":
        first = first.receiver
    return {step.name: step for step in chain(first)}


def _chained_methods(call: Code) -> list[Code]:
    if own := _steps(call).get("Methods"):
        return own.arguments
    router = call.receiver.resolve()
    inherited = _steps(router).get("Methods") if router.name == "Subrouter" else None
    return inherited.arguments if inherited else []


def _methods(call: Code, written: list[Code]) -> list[str]:
    if call.name in _VERBS:
        return [_VERBS[call.name]]
    named = [(each.string() or http_method(each)).split(",") for each in _spread(written)]
    return [method for methods in named for method in methods] or [ANY_METHOD]


def _is_known(mount: Mount) -> bool:
    return isinstance(mount.prefix, str) or mount.prefix.string() is not None


def read(project: Project) -> Iterator[Finding]:
    reader = _Reader(project)
    reader.read()
    known = {each.child for each in reader.found if isinstance(each, Mount) and _is_known(each)}
    for each in reader.found:
        # Such as a base path that is empty unless it is configured.
        if isinstance(each, Mount) and each.child in known and not _is_known(each):
            yield gap(Kind.ENDPOINT, "These routes may also be under a computed path.", each.at)
        else:
            yield each
    yield from unread(project.files("go"), {Kind.ENDPOINT: _UNREAD})


FRAMEWORK = Framework("Go", [Kind.ENDPOINT], read)
