"""Spring's request mappings, which both controllers and declared clients carry."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.types import method_versions
from codeloupe.inventory.frameworks.jvm.annotations import annotation, constants, values
from codeloupe.inventory.frameworks.jvm.configuration import configured_text
from codeloupe.inventory.paths import joined

_VERBS = {
    f"{verb}{kind}": verb.upper()
    for verb in ("Get", "Post", "Put", "Patch", "Delete")
    for kind in ("Mapping", "Exchange")
}
_GENERAL = ("RequestMapping", "HttpExchange")
MAPPINGS = (*_GENERAL, *_VERBS)


class Mapping(NamedTuple):
    at: Code
    versions: Sequence[Code]
    """The method, and those that it overrides."""
    methods: Sequence[str]
    """Empty if it takes every method."""
    path: str
    written: Sequence[Code]
    """The expressions that the path is made of."""


def mappings(owner: Code) -> Iterator[Mapping]:
    outer = annotation(owner.lineage(), *_GENERAL)
    for versions in method_versions(owner):
        if inner := annotation(versions, *MAPPINGS):
            verb = _VERBS.get(inner.name)
            methods = [verb] if verb else [*_methods(inner), *_methods(outer)]
            for prefix in _paths(outer):
                for path in _paths(inner):
                    full = joined(configured_text(prefix), configured_text(path))
                    yield Mapping(inner, versions, methods, full, (prefix, path))


def _methods(written: Code) -> list[str]:
    given = written.keyword("method")
    return given.strings() or constants(given)


def _paths(written: Code) -> list[Code]:
    return values(written, "path", "url") or [written.absent]
