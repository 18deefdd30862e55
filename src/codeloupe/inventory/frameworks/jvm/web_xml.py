"""The servlets that `web.xml` maps."""

from collections.abc import Iterator
from typing import NamedTuple

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.frameworks.jvm.configuration import files_of
from codeloupe.inventory.model import Use


class ServletMapping(NamedTuple):
    at: Use
    servlet: str
    """Its class, with the package."""
    pattern: str


def servlet_mappings(project: Project) -> Iterator[ServletMapping]:
    files = files_of(project)
    for path in files.named(r"web\.xml"):
        root = files.tree(path)
        classes = {s["servlet-name"].text: s["servlet-class"].text for s in root.all("servlet")}
        for mapping in root.all("servlet-mapping"):
            name = mapping["servlet-name"].text
            for pattern in mapping.all("url-pattern"):
                at = Use(path=path, line=pattern.line)
                yield ServletMapping(at, classes.get(name) or name, pattern.text)
