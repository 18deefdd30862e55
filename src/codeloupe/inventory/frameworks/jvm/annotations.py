"""Annotations, as frameworks look them up: also on other annotations and on what is overridden."""

from collections.abc import Iterable, Iterator, Sequence

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.code.types import has_modifier, is_interface
from codeloupe.inventory.model import Guard


def annotation(definitions: Sequence[Code], *names: str) -> Code:
    """The first of some names on some definitions, or on one of their own annotations."""
    for definition in definitions:
        if found := definition.decorator(*names):
            return found
        for written in definition.decorators:
            if _is_own(written) and (found := written.definition().decorator(*names)):
                return found
    return definitions[0].absent


def _is_own(written: Code) -> bool:
    return written.name in written.file.project.shared(_declared)


def _declared(project: Project) -> set[str]:
    files = project.files("jvm", "@interface ", "annotation class ")
    return {each.name for file in files for each in file.unit.facts.declarations}


def annotated_classes(files: Iterable[File], *names: str) -> Iterator[Code]:
    for file in files:
        yield from (each.decorated for each in file.decorators(*names) if each.decorated.is_class)


def concrete_classes(owner: Code) -> list[Code]:
    """The class itself, or those outside the tests that implement it if it is abstract."""
    if not is_abstract(owner):
        return [owner]
    below = owner.file.project.subclasses(owner)
    return [each for each in below if not is_abstract(each) and not each.file.is_test]


def is_abstract(owner: Code) -> bool:
    return is_interface(owner) or has_modifier(owner, "abstract")


def values(written: Code, *keywords: str) -> list[Code]:
    """The elements of an annotation's value, which may also go by other names."""
    named = written.keyword("value", *keywords)
    given = [named] if named else written.arguments
    return [
        item for each in given for item in (each.items if each.is_list else each.items or [each])
    ]


def value(written: Code, *keywords: str) -> Code:
    return next(iter(values(written, *keywords)), written.absent)


def constants(written: Code) -> list[str]:
    """The names in `RequestMethod.GET` or `{GET, POST}`."""
    return [each.name for each in written.items or [written] if each and not each.is_list]


def class_literal(written: Code) -> Code:
    """`A` in `A.class`, `A::class` and `A::class.java`."""
    while written.name in ("class", "java") and written.receiver:
        written = written.receiver
    return written


def access_guard(written: Code) -> Guard:
    """Named with its rule, as in `PreAuthorize(hasRole('ADMIN'))`."""
    rule = ", ".join(each.string() or each.text for each in values(written))
    name = f"{written.name}({rule})" if rule else written.name
    return Guard(name=name, path=written.path, line=written.line)
