"""Servlets, mapped by `@WebServlet` or in `web.xml`."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import method_versions
from codeloupe.inventory.findings import VERBS, Finding, Framework, Route
from codeloupe.inventory.frameworks.jvm.annotations import annotated_classes, values
from codeloupe.inventory.frameworks.jvm.paths import context_path, unknown_paths
from codeloupe.inventory.frameworks.jvm.web_xml import servlet_mappings
from codeloupe.inventory.model import ANY_METHOD, Kind
from codeloupe.inventory.paths import joined

_METHODS = {f"do{verb.title()}": verb for verb in VERBS} | {"service": ANY_METHOD}


def read(project: Project) -> Iterator[Finding]:
    for owner in annotated_classes(project.files("jvm", "@WebServlet"), "WebServlet"):
        patterns = values(owner.decorator("WebServlet"), "urlPatterns")
        yield from unknown_paths(patterns)
        for pattern in patterns:
            yield from _routes(owner, pattern.template())
    for mapping in servlet_mappings(project):
        package, _, name = mapping.servlet.rpartition(".")
        for file in project.files("jvm", f"class {name}"):
            for owner in file.classes if f"package {package}" in file.text else ():
                if owner.name == name:
                    yield from _routes(owner, mapping.pattern)


def _routes(owner: Code, pattern: str) -> Iterator[Route]:
    path = joined(context_path(owner.file), pattern)
    for method, *_ in method_versions(owner):
        if method.name in _METHODS:
            yield Route(at=method, methods=[_METHODS[method.name]], path=path, handler=method)


FRAMEWORK = Framework("Servlets", [Kind.ENDPOINT], read)
