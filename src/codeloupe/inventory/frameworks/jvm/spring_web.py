"""Spring MVC and WebFlux: annotated controllers and router functions."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import VERBS, Finding, Framework, Route, gap
from codeloupe.inventory.frameworks.jvm.annotations import (
    access_guard,
    annotation,
    is_abstract,
    value,
)
from codeloupe.inventory.frameworks.jvm.configuration import configured_text
from codeloupe.inventory.frameworks.jvm.openapi import generated_operations
from codeloupe.inventory.frameworks.jvm.paths import (
    spring_prefix,
    unknown_paths,
)
from codeloupe.inventory.frameworks.jvm.spring_mappings import MAPPINGS, Mapping, mappings
from codeloupe.inventory.frameworks.jvm.spring_security import request_guards
from codeloupe.inventory.model import ANY_METHOD, Gap, Guard, Kind
from codeloupe.inventory.paths import joined

_CONTROLLERS = ("RestController", "Controller", "RepositoryRestController", "RequestMapping")
_METHOD_SECURITY = (
    *("PreAuthorize", "PostAuthorize", "Secured", "RolesAllowed", "DenyAll"),
    *("RequiresPermissions", "RequiresRoles", "RequiresAuthentication"),  # Shiro
)


def read(project: Project) -> Iterator[Finding]:
    if not project.importing("org.springframework"):
        return
    for file in project.files("jvm", "Controller", "RequestMapping"):
        if not file.is_test or "@RestController" in file.text or "@Controller" in file.text:
            for owner in file.classes:
                if not is_abstract(owner) and annotation(owner.lineage(), *_CONTROLLERS):
                    yield from _controller(owner)
            if file.root.node and file.root.node.has_error:
                lost = (each for each in file.mentions(*MAPPINGS) if not each.enclosing_class)
                if any("import" not in each.parent.type for each in lost):
                    yield gap(Kind.ENDPOINT, "A part of this controller does not parse.", file.root)
    for file in project.importing(
        "org.springframework.web.reactive.function.server",
        "org.springframework.web.servlet.function",
    ):
        yield from _router_functions(file)
    for file in project.files("jvm", "addPathPrefix", "addViewController"):
        for call in file.calls("addPathPrefix"):
            yield gap(Kind.ENDPOINT, "This prefix is not added to the controllers' paths.", call)
        for call in file.calls("addViewController"):
            yield _route(call, file, "GET", configured_text(call.argument(0)), file.absent, [])


def _controller(owner: Code) -> Iterator[Finding]:
    if annotation(owner.lineage(), "FeignClient") and not owner.decorator(*_CONTROLLERS):
        return  # a client's fallback
    found = list(mappings(owner))
    outer = annotation(owner.lineage(), "RequestMapping")
    for each in generated_operations(owner):
        if isinstance(each, Gap):
            yield from [] if found else [each]
        elif not any(each.method in mapping.versions for mapping in found):
            path = joined(configured_text(value(outer, "path")), each.path)
            found.append(Mapping(each.method, [each.method], [each.verb], path, ()))
    for mapping in found:
        yield from unknown_paths(mapping.written)
        rules = (annotation([*mapping.versions, *owner.lineage()], n) for n in _METHOD_SECURITY)
        guards = [access_guard(rule) for rule in rules if rule]
        handler = mapping.versions[0]
        at = mapping.at if handler.contains(mapping.at) else handler
        for method in mapping.methods or [ANY_METHOD]:
            yield _route(at, owner.file, method, mapping.path, handler, guards)


def _route(
    at: Code, file: File, method: str, path: str, handler: Code, guards: list[Guard]
) -> Route:
    return Route(
        at=at,
        methods=[method],
        path=joined(spring_prefix(file), path),
        handler=handler,
        guards=[*request_guards(file, method, path), *guards],
    )


def _router_functions(file: File) -> Iterator[Finding]:
    for call in file.calls(*(verb.upper() for verb in VERBS)):
        given = call.argument(0)
        is_path = given.is_string or given.string() is not None
        written = [*_nested_in(call), given if is_path else file.absent]
        yield from unknown_paths(written)
        path = ""
        for part in written:
            path = joined(path, configured_text(part))
        yield _route(call, file, call.name, path, _handler(call, is_path), [])


def _handler(call: Code, has_path: bool) -> Code:
    if len(call.arguments) > has_path:
        return call.argument(-1)
    # The call is a predicate, as in `route(GET("/a"), handler)`, or a block follows it.
    outer = (each for each in call.ancestors() if each.is_call and each.name != "and")
    return next(outer, call.absent).argument(-1)


def _nested_in(call: Code) -> list[Code]:
    """The prefixes in `path("/a", ...)`, `nest(path("/a"), ...)` and `"/a".nest { ... }`."""
    found = []
    for outer in call.ancestors():
        if outer.name in ("nest", "andNest", "path") and outer.argument(-1).contains(call):
            given = outer.argument(0) if len(outer.arguments) > 1 else outer.receiver
            inner = next(given.calls("path"), call.absent).argument(0)
            found.append(inner if given.is_call else given)
    return found[::-1]


FRAMEWORK = Framework("Spring", [Kind.ENDPOINT], read)
