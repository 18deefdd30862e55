"""Controllers whose interface a build generates from an OpenAPI description.

The generators name each method after its operation's id.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import has_modifier
from codeloupe.inventory.findings import VERBS, gap
from codeloupe.inventory.frameworks.jvm.configuration import files_of, module_of
from codeloupe.inventory.model import Gap, Kind
from codeloupe.languages.modules import closest


class Operation(NamedTuple):
    method: Code
    verb: str
    path: str


def generated_operations(owner: Code) -> Iterator[Operation | Gap]:
    """Those that a class implements for an interface that is not in the source."""
    unknown = [b for b in owner.bases if not b.class_of() and b.name != "ErrorController"]
    overriding = [
        m for m in owner.methods if m.decorator("Override") or has_modifier(m, "override")
    ]
    if not (unknown and overriding):
        return
    project = owner.file.project
    known = project.shared(_operations)
    found = [
        (method, known[_key(method.name)]) for method in overriding if _key(method.name) in known
    ]
    for method, by_file in found:
        own = [path for path in by_file if module_of(path) == module_of(owner.path)]
        yield Operation(method, *by_file[closest(own or list(by_file), owner.path)[0]])
    if not found and unknown[0].name.endswith(("Api", "Resource", "Controller", "Service")):
        reason = (
            f"`{owner.name}` may get routes from `{unknown[0].name}`, which is not in the source."
        )
        yield gap(Kind.ENDPOINT, reason, owner)


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _operations(project: Project) -> dict[str, dict[str, tuple[str, str]]]:
    """By id and then by file, each operation's verb and path."""
    files = files_of(project)
    found: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
    for path in files.named(r".*\.(?:ya?ml|json)"):
        for route in files.tree(path)["paths"] if "operationId" in files.text(path) else ():
            for operation in route.all(*VERBS):
                found[_key(operation["operationId"].text)][path] = (
                    operation.key.upper(),
                    route.key,
                )
    return found
