"""Finds the files that handle a table's columns, and the layer that each belongs to."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from codeloupe.evidence import Symbol
from codeloupe.inventory.model import Column, Table
from codeloupe.planning.locating.codebase import Codebase
from codeloupe.planning.locating.new_column import noun_of, phrase
from codeloupe.planning.model import Layer
from codeloupe.search.corpus import ROLES
from codeloupe.search.roles import Role
from codeloupe.storage.content import Field
from codeloupe.text.comments import strip_comments
from codeloupe.text.tokens import pieces, words
from codeloupe.tools.symbols import FUNCTION_KINDS
from codeloupe.tools.value_readers import VALUE_KINDS, definitions_around

_ACCESSORS = ("get", "set")
_FORM = re.compile(r"<(?:\w+:)?[Ff]orm\b|\bform_(?:with|for)\b")
_MARKUP = re.compile(r"</\w+>")
_DEFINES_TABLE = re.compile(r"\bcreate\s+table\b", re.IGNORECASE)
_READ = (Role.CODE, Role.TEST, Role.COPY, Role.CONFIG, Role.DATA)
_MOST_FILES = 400


@dataclass(frozen=True)
class Handler:
    """A file that handles the table's rows."""

    file: int
    layer: Layer | None
    """None for a test."""
    lines: Mapping[Column, Sequence[int]]
    """Where it names each column."""


def handlers_of(table: Table, columns: Sequence[Column], code: Codebase) -> list[Handler]:
    """A column's name may be a common word, so a file must name the table too, or more columns."""
    by_name = {_key(name): c for c in columns for name in (c.name, c.field) if name}
    index = code.generation.keywords[Field.FILE]
    about = set.intersection(*(set(index.rows_with(term).tolist()) for term in noun_of(table)))
    naming = [set(index.rows_with(phrase(c.field or c.name)[-1]).tolist()) for c in columns]
    counts = {file: sum(file in files for files in naming) for file in set().union(*naming)}
    read = code.has_role(*_READ)
    found = []
    for file in sorted((f for f in counts if read[f]), key=lambda f: (-counts[f], f))[:_MOST_FILES]:
        indexed = code.files[file]
        text = strip_comments(code.generation.text(indexed), indexed.type.name)
        lines = _lines_naming(by_name, text)
        is_about = file in about or set(noun_of(table)) <= set(phrase(indexed.path))
        is_rows = indexed.type.name == "sql" and not _DEFINES_TABLE.search(text)
        if is_rows and not code.is_migration[file]:
            continue
        if len(lines) >= (min(2, len(columns)) if is_about else max(3, len(columns) / 2)):
            found.append(Handler(file, _layer(table, code, file, text, lines), lines))
    return found


def definitions_at(code: Codebase, file: int, lines: Sequence[int]) -> list[Symbol]:
    """The function or type around each line. A field stands for its type."""
    found = []
    for line in lines:
        around = definitions_around(code.symbols(file), line)
        functions = [symbol for symbol in around if symbol.kind in FUNCTION_KINDS]
        types = [symbol for symbol in around if symbol.kind not in VALUE_KINDS]
        found += functions[:1] or types[-1:] or around[:1]
    return list(dict.fromkeys(found))


def is_type(symbol: Symbol) -> bool:
    return symbol.kind not in FUNCTION_KINDS and symbol.kind not in VALUE_KINDS


def _key(name: str) -> str:
    """`full_name`, `fullName` and `getFullName` are one name."""
    first, *rest = pieces(name) or [""]
    return "".join(rest if rest and first in _ACCESSORS else [first, *rest])


def _lines_naming(by_name: Mapping[str, Column], text: str) -> dict[Column, list[int]]:
    lines = defaultdict(list)
    for number, line in enumerate(text.split("\n"), 1):
        for column in dict.fromkeys(by_name.get(_key(word)) for word in words(line)):
            if column:
                lines[column].append(number)
    return dict(lines)


def _layer(
    table: Table, code: Codebase, file: int, text: str, lines: Mapping[Column, Sequence[int]]
) -> Layer | None:
    indexed, role = code.files[file], ROLES[code.roles[file]]
    if code.is_migration[file]:
        return Layer.MIGRATION
    if role is Role.TEST:
        return None
    if indexed.type.name == "sql":
        return Layer.SQL
    if indexed.path == table.path:
        return Layer.MODEL
    if code.is_generated[file] or role is Role.COPY:
        return Layer.GENERATED
    if role is not Role.CODE:
        return Layer.RESOURCE
    around = definitions_at(code, file, [line for some in lines.values() for line in some])
    types = [symbol for symbol in around if is_type(symbol)]
    if _FORM.search(text) or any(phrase(symbol.name)[-1:] == ("form",) for symbol in types):
        return Layer.FORM
    if _MARKUP.search(text):
        return Layer.VIEW
    return Layer.SCHEMA if types else Layer.CODE
