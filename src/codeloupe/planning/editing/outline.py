"""What a text defines and whether it parses. It runs in a worker, since a parser can crash."""

import ast
import json
import tomllib
import warnings
from collections.abc import Callable
from dataclasses import dataclass

from codeloupe.languages import LANGUAGES, grammar_for
from codeloupe.reading.filetypes import file_type
from codeloupe.reading.model import Definition, Passage
from codeloupe.reading.textfiles import read_text

_STRICT: dict[str, Callable[[str], object]] = {
    "python": lambda text: compile(text, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True),
    "json": json.loads,
    "toml": tomllib.loads,
}


@dataclass(frozen=True)
class Outline:
    definitions: tuple[Definition, ...] = ()
    passages: tuple[Passage, ...] = ()
    complaint: str = ""
    """What the language's own parser says, where we have it."""
    broken_lines: tuple[int, ...] = ()
    """Where the grammar fails. It also judges syntax too new or too old for the parser above."""


Outliner = Callable[[str, str], Outline]


def outline(path: str, text: str) -> Outline:
    kind = file_type(path)
    part = read_text(text, kind)
    broken = _broken_lines(kind.name, text) if kind.name in LANGUAGES else ()
    return Outline(part.definitions, part.passages, _complaint(kind.name, text), broken)


def _complaint(language: str, text: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            if language in _STRICT and text.strip():
                _STRICT[language](text)
    except SyntaxError as error:
        return f"{error.msg} (line {error.lineno})"
    except (ValueError, RecursionError, MemoryError) as error:
        return str(error) or "it is nested too deeply"
    return ""


def _broken_lines(language: str, text: str) -> tuple[int, ...]:
    grammar = grammar_for(language, text)
    waiting, lines = [grammar.parse(grammar.simplify(text.encode())).root_node], []
    while waiting:
        node = waiting.pop()
        inner = [child for child in node.children if child.has_error]
        if node.is_error or (node.has_error and not inner):
            lines.append(node.start_point.row + 1)
        waiting += inner
    return tuple(sorted(lines))
