"""Spring's `${NAME:default}`, and the `${NAME:-default}` of shells and compose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SPRING = re.compile(r"(?<!\\)\$\{\??(?P<name>[\w.\[\]-]+)(?P<default>:)?")
_SHELL = re.compile(r"\$\$|\$\{(?P<name>[A-Za-z_]\w*)(?P<default>:?[-=])?|\$(?P<bare>[A-Za-z_]\w*)")
_LONGEST_DEFAULT = 2000


class Placeholder(NamedTuple):
    name: str
    default: str | None


def spring_placeholders(text: str) -> Iterator[Placeholder]:
    for found in _SPRING.finditer(text):
        yield Placeholder(found["name"], _default(text, found))


def shell_placeholders(text: str) -> Iterator[Placeholder]:
    for found in _SHELL.finditer(text):
        if name := found["name"] or found["bare"]:
            yield Placeholder(name, _default(text, found))


def _default(text: str, found: re.Match[str]) -> str | None:
    """Up to the closing brace, since a default may hold placeholders of its own."""
    if not found["default"]:
        return None
    rest, depth = text[found.end() : found.end() + _LONGEST_DEFAULT], 1
    for at, character in enumerate(rest):
        depth += (character == "{") - (character == "}")
        if not depth:
            return rest[:at]
    return None
