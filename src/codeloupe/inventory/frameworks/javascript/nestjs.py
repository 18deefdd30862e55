"""NestJS: controllers, with the application's prefix, versions, guards and module middleware."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import VERBS, Finding, Framework, Route, gap, guard
from codeloupe.inventory.frameworks.javascript.functions import chain, declared, middleware
from codeloupe.inventory.frameworks.javascript.readings import first_reading, template
from codeloupe.inventory.model import ANY_METHOD, Gap, Guard, Kind
from codeloupe.inventory.paths import joined, normalised
from codeloupe.languages.modules import closest

_METHODS = {**{verb.title(): verb.upper() for verb in VERBS}, "All": ANY_METHOD, "Sse": "GET"}
# In the order in which they run: the decorator, the application's method, and the provider.
_STAGES = (
    ("UseGuards", "useGlobalGuards", "APP_GUARD"),
    ("UseInterceptors", "useGlobalInterceptors", "APP_INTERCEPTOR"),
    ("UsePipes", "useGlobalPipes", "APP_PIPE"),
)
_WILDCARD = re.compile(r"\(\.\*\)|\{?/?\*\w*\}?")


@dataclass
class _Application:
    prefix: str = ""
    unprefixed: list[Code] = field(default_factory=list)
    version_prefix: str | None = None
    """None if versions are not part of the path."""
    default_version: Code | None = None
    middleware: list[Guard] = field(default_factory=list)
    consumers: list[Code] = field(default_factory=list)
    """Each `consumer.apply(...)` of a module."""
    stages: dict[str, list[Guard]] = field(default_factory=lambda: defaultdict(list))
    module_paths: dict[Code, str] = field(default_factory=dict)
    """By controller, the path that `RouterModule` gives its module."""


def read(project: Project) -> Iterator[Finding]:
    files = project.importing("@nestjs")
    starts = [f.path for f in files if "NestFactory.create" in f.text and not f.is_test] or [""]
    applications = {path: _Application() for path in starts}
    for file in project.files("javascript", "setGlobalPrefix") + files if files else ():
        for path in () if file.is_test else closest(starts, file.path):
            if file.path not in starts or file.path == path:
                yield from _configure(
                    applications[path], file.root if _sets_up(file.text) else None
                )
    for file in files:
        for controller in file.decorators("Controller"):
            near = [applications[path] for path in closest(starts, file.path)]
            yield from _routes(max(near, key=lambda each: len(each.prefix)), controller)


def _sets_up(text: str) -> bool:
    words = ("NestFactory", "Global", "enableVersioning", "APP_", "forRoutes", "RouterModule")
    return any(word in text for word in words)


def _text(code: Code) -> str:
    return template(first_reading().pieces(code))


def _texts(code: Code) -> list[str]:
    return [_text(each) for each in first_reading().flattened([code])]


def _unknown(code: Code) -> Iterator[Gap]:
    for each in first_reading().flattened([code]):
        if each and first_reading().string(each) is None:
            reason = f"The path `{each.text[:80]}` is computed when the program runs."
            yield gap(Kind.ENDPOINT, reason, each)


def _configure(application: _Application, root: Code | None) -> Iterator[Gap]:
    if root is None:
        return
    for call in root.calls("setGlobalPrefix"):
        application.prefix = _text(call.argument(0))
        application.unprefixed = first_reading().entry(call.argument(1), "exclude").items
        yield from _unknown(call.argument(0))
    for call in root.calls("enableVersioning"):
        options = call.argument(0).resolve()
        if options.keyword("type").name in ("URI", ""):
            prefix = options.keyword("prefix")
            application.version_prefix = (prefix.string() or "") if prefix else "v"
            application.default_version = options.keyword("defaultVersion")
    if "NestFactory" in root.file.text:
        uses = (call for call in root.calls("use") if len(call.arguments) == 1)
        application.middleware += [middleware(call.argument(0)) for call in uses]
    for decorator, method, token in _STAGES:
        providers = (mention.parent.parent for mention in root.mentions(token))
        given = [p.keyword("useClass", "useExisting", "useValue") for p in providers if p.is_record]
        given += [each for call in root.calls(method) for each in call.arguments]
        application.stages[decorator] += [guard(each) for each in given if each]
    application.consumers += [call for call in root.calls("apply") if chain(call)]
    for call in root.calls("register", "forRoutes"):
        if call.receiver.name == "RouterModule":
            _place_modules(application, call.argument(0), "")


def _place_modules(application: _Application, routes: Code, above: str) -> None:
    for route in (each.resolve() for each in routes.items):
        path = joined(above, _text(route.keyword("path"))) if route.is_record else above
        module = (route.keyword("module") if route.is_record else route).class_of()
        for controller in module.decorator("Module").argument(0).keyword("controllers").items:
            application.module_paths[controller.class_of()] = path
        if route.is_record and path.count("/") < 20:
            _place_modules(application, route.keyword("children"), path)


def _routes(application: _Application, controller: Code) -> Iterator[Finding]:
    owner, options = controller.decorated, controller.argument(0).resolve()
    base = options.keyword("path") if options.is_record else controller.argument(0)
    version = options.keyword("version") if options.is_record else None
    yield from _unknown(base)
    handlers = {m.name: m for each in reversed(owner.lineage()) for m in each.methods}
    for handler in handlers.values():
        for verb in (each for each in handler.decorators if each.name in _METHODS):
            yield from _unknown(verb.argument(0))
            own = handler.decorator("Version").argument(0)
            versions = _versions(application, own or version or application.default_version)
            method = _METHODS[verb.name]
            for path in (joined(a, b) for a in _texts(base) for b in _texts(verb.argument(0))):
                inner = joined(application.module_paths.get(owner, ""), path)
                is_bare = any(_covers(e, method, inner, owner) for e in application.unprefixed)
                for folder in versions:
                    full = joined("" if is_bare else application.prefix, joined(folder, inner))
                    yield Route(
                        at=verb,
                        methods=[method],
                        path=full.rstrip("/"),
                        handler=handler,
                        guards=_guards(application, owner, handler, method, inner),
                    )


def _versions(application: _Application, written: Code | None) -> list[str]:
    if application.version_prefix is None or not written:
        return [""]
    return [
        "" if each.name == "VERSION_NEUTRAL" else application.version_prefix + _text(each)
        for each in written.items or [written]
    ]


def _covers(pattern: Code, method: str, path: str, controller: Code, below: bool = False) -> bool:
    """Whether an entry of `forRoutes` or `exclude` means a route, or with `below` one above it."""
    value = pattern.resolve()
    if value.is_class:
        return value == controller
    wanted = value.keyword("method").name if value.is_record else ""
    if wanted not in ("", "ALL", method):
        return False
    text = first_reading().string(value.keyword("path") if value.is_record else pattern)
    if text is None:
        return False
    parts = _WILDCARD.split(text)
    literals = [re.split(r"\{\w+\}", normalised(part).strip("/")) for part in parts]
    expression = ".*".join("[^/]+".join(map(re.escape, each)) for each in literals)
    rest = ("(/.*)?" if expression else ".*") if below and not wanted else ""
    return re.fullmatch(expression + rest, normalised(path).strip("/")) is not None


def _guards(
    application: _Application, owner: Code, handler: Code, method: str, path: str
) -> list[Guard]:
    found = list(application.middleware)
    for consumer in application.consumers:
        covered = {
            call.name
            for call in chain(consumer)
            for pattern in first_reading().flattened(call.arguments)
            if _covers(pattern, method, path, owner, below=call.name == "forRoutes")
        }
        if covered == {"forRoutes"}:
            found += [guard(each) for each in consumer.arguments]
    decorators = [*owner.decorators[::-1], *handler.decorators[::-1]]
    for name, _, _ in _STAGES:
        found += application.stages[name]
        for decorator in decorators:
            for use in _uses(decorator, name):
                found += [guard(each, at=decorator) for each in first_reading().flattened(use)]
    return found


def _uses(decorator: Code, name: str) -> list[list[Code]]:
    """The arguments of a decorator of some name, or of those in one that the source composes."""
    if decorator.name == name:
        return [decorator.arguments]
    composed = declared(decorator.callee)
    return [call.arguments for call in composed.calls(name)] if composed.is_function else []


FRAMEWORK = Framework("NestJS", [Kind.ENDPOINT], read)
