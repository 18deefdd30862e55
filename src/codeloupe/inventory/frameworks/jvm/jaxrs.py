"""JAX-RS, as in Jersey, RESTEasy, Quarkus and Dropwizard."""

import re
from collections.abc import Iterator, Sequence

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.code.types import element_type, method_versions
from codeloupe.inventory.findings import VERBS, Finding, Framework, HttpCall, Route, gap
from codeloupe.inventory.frameworks.jvm.annotations import (
    access_guard,
    annotated_classes,
    annotation,
    class_literal,
    concrete_classes,
    value,
)
from codeloupe.inventory.frameworks.jvm.common import application_files
from codeloupe.inventory.frameworks.jvm.configuration import (
    as_template,
    configuration_of,
    configured_text,
    module_of,
)
from codeloupe.inventory.frameworks.jvm.openapi import generated_operations
from codeloupe.inventory.frameworks.jvm.paths import context_path, unknown_paths
from codeloupe.inventory.frameworks.jvm.web_xml import servlet_mappings
from codeloupe.inventory.model import Gap, Guard, Kind
from codeloupe.inventory.paths import joined

_VERBS = tuple(verb.upper() for verb in VERBS)
_SECURITY = ("RolesAllowed", "DenyAll", "Authenticated", "PermissionsAllowed", "PermitAll")
_ROOT_KEYS = (
    *("quarkus.rest.path", "quarkus.resteasy-reactive.path", "quarkus.resteasy.path"),
    *("spring.jersey.application-path", "cxf.path"),
)
_IMPLEMENTS = re.compile(r"(?:implements|:)\s+[\w.]+(?:Resource|Api)\s")
_MAX_LOCATORS = 6


def read(project: Project) -> Iterator[Finding]:
    files = project.importing("javax.ws.rs", "jakarta.ws.rs")
    rooted = list(annotated_classes(files, "Path", "RegisterRestClient"))
    clients = [owner for owner in rooted if owner.decorator("RegisterRestClient")]
    for owner in dict.fromkeys(clients):
        yield from _requests(owner)
    resources = [c for owner in rooted if owner not in clients for c in concrete_classes(owner)]
    for owner in dict.fromkeys(resources):
        root = value(annotation(owner.lineage(), "Path"))
        yield from unknown_paths([root])
        prefix = joined(_application_path(owner.file), configured_text(root))
        yield from _resource(owner, prefix, ())
    is_spring = project.importing("org.springframework.web")
    for file in project.files("jvm", "Resource ", "Api ") if files and not is_spring else ():
        if not file.is_test and _IMPLEMENTS.search(file.text):
            for owner in file.classes:
                yield from _generated(owner) if not _operations(owner) else ()


def _generated(owner: Code) -> Iterator[Finding]:
    for each in generated_operations(owner):
        if isinstance(each, Gap):
            yield each
        else:
            path = joined(_application_path(owner.file), each.path)
            guards = _guards([each.method, owner])
            yield Route(
                at=each.method, methods=[each.verb], path=path, handler=each.method, guards=guards
            )


def _operations(owner: Code) -> list[tuple[list[Code], Code, Code]]:
    """Each method that has a verb or a path, with the two."""
    found = [
        (versions, annotation(versions, *_VERBS), value(annotation(versions, "Path")))
        for versions in method_versions(owner)
    ]
    return [(versions, verb, path) for versions, verb, path in found if verb or path]


def _resource(owner: Code, prefix: str, outer: Sequence[Code]) -> Iterator[Finding]:
    for versions, verb, written in _operations(owner):
        yield from unknown_paths([written])
        method, path = versions[0], joined(prefix, configured_text(written).strip("/"))
        if verb:
            at = verb if method.contains(verb) else method
            guards = _guards([*versions, *owner.lineage()])
            yield Route(at=at, methods=[verb.name], path=path, handler=method, guards=guards)
            continue
        results = (element_type(method.declared_type), *map(class_literal, method.returns))
        located = next(filter(None, (each.class_of() for each in results)), None)
        if not located or located in outer or len(outer) > _MAX_LOCATORS:
            yield gap(Kind.ENDPOINT, "This sub-resource is chosen when the program runs.", method)
        else:
            for each in concrete_classes(located) or [located]:
                yield from _resource(each, path, (*outer, owner))


def _guards(definitions: list[Code]) -> list[Guard]:
    """The filters that are bound by name, and the nearest rule of access."""
    written = (each for definition in definitions for each in definition.decorators)
    own = (each for each in written if not each.origin.startswith(("java", "jakarta", "io.")))
    found = [each for each in own if each.definition().decorator("NameBinding")]
    if rule := annotation(definitions, *_SECURITY):
        found.append(rule)
    return [access_guard(each) for each in found]


def _application_path(file: File) -> str:
    roots = file.project.shared(_application_paths)
    only = next(iter(roots.values())) if len(roots) == 1 else ""
    root = as_template(configuration_of(file).get(*_ROOT_KEYS))
    return joined(context_path(file), root or roots.get(module_of(file.path), only)).rstrip("/")


def _application_paths(project: Project) -> dict[str, str]:
    files = application_files(project, "@ApplicationPath")
    found = {
        module_of(file.path): value(written).template().rstrip("*")
        for file in files
        for written in file.decorators("ApplicationPath")
    }
    for file in application_files(project, "ServletContainer", "setUrlPattern"):
        for call in file.calls("addServlet", "setUrlPattern"):
            is_jersey = call.name != "addServlet" or "Container" in call.argument(0).resolve().text
            if is_jersey and (pattern := call.argument(-1).string()):
                found[module_of(file.path)] = pattern.rstrip("*")
    for mapping in servlet_mappings(project):
        if any(word in mapping.servlet.lower() for word in ("jersey", "resteasy", "cxf", "ws.rs")):
            found[module_of(mapping.at.path)] = mapping.pattern.rstrip("*")
    return found


def _requests(client: Code) -> Iterator[HttpCall]:
    registered = client.decorator("RegisterRestClient")
    key = registered.keyword("configKey").string() or client.name
    configured = configuration_of(client.file).get(
        f"quarkus.rest-client.{key}.url", f"{key}/mp-rest/url"
    )
    base = as_template(configured) or registered.keyword("baseUri").template() or "{base}"
    prefix = configured_text(value(client.decorator("Path")))
    for versions, verb, path in _operations(client):
        if verb:
            url = joined(prefix, configured_text(path))
            yield HttpCall(at=versions[0], method=verb.name, url=url, base=base)


FRAMEWORK = Framework("JAX-RS", [Kind.ENDPOINT, Kind.REQUEST], read)
