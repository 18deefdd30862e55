"""What the web frameworks of the JVM share in reading a path."""

from collections.abc import Iterable, Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File
from codeloupe.inventory.findings import gap
from codeloupe.inventory.frameworks.jvm.configuration import (
    PLACEHOLDER,
    as_template,
    configuration_of,
)
from codeloupe.inventory.model import Gap, Kind
from codeloupe.inventory.paths import joined

_CONTEXT_PATH = (
    "server.servlet.context-path",
    "server.context-path",
    "spring.webflux.base-path",
    "quarkus.http.root-path",
)


def context_path(file: File) -> str:
    return as_template(configuration_of(file).get(*_CONTEXT_PATH)).rstrip("/")


def spring_prefix(file: File) -> str:
    servlet = as_template(configuration_of(file).get("spring.mvc.servlet.path"))
    return joined(context_path(file), servlet).rstrip("/")


def unknown_paths(written: Iterable[Code]) -> Iterator[Gap]:
    for code in filter(None, written):
        text = code.string()
        if text is None or PLACEHOLDER.search(configuration_of(code.file).expand(text)):
            yield gap(Kind.ENDPOINT, f"The value of `{code.text[:80]}` is not in the source.", code)
