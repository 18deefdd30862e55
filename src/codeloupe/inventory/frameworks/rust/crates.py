"""Which crates a Rust file uses, and what its attributes say."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.model import Context

_WRAPPERS = ("Ok", "Some", "clone", "unwrap", "expect")


def uses_crate(project: Project, *crates: str) -> bool:
    return bool(project.files("rust", *(f"{crate}::" for crate in crates)))


def value_of(code: Code) -> Code:
    """What it comes to, without `Ok(..)`, `.clone()` and the like."""
    value = code.resolve()
    seen = set()
    while value.is_call and value.name in _WRAPPERS and value not in seen:
        seen.add(value)
        value = (value.receiver or value.argument(0)).resolve()
    return value


def attributes(file: File, *names: str) -> Iterator[Code]:
    return (call for call in file.calls(*names) if call.type == "attribute")


def options(attribute: Code) -> list[tuple[str, Code]]:
    """The `name = value` and the bare names in an attribute's brackets."""
    found = []
    for token in attribute.arguments:
        if token.node and token.is_name and (after := token.node.next_sibling):
            value = after.next_sibling if after.type == "=" else None
            found.append((token.text, token.file.code(value)))
    return found


def context_in_file(code: Code) -> Context | None:
    """Rust keeps unit tests in the file that they test."""
    holders = (o for o in code.ancestors() if o.type in ("mod_item", "function_item"))
    marks = (each for holder in holders for each in holder.decorators)
    is_test = any(each.name == "test" or each.text == "cfg(test)" for each in marks)
    return Context.TEST if is_test else None
