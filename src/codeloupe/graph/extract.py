"""The facts of one file. They depend only on its type and its text, so they can be cached."""

from functools import partial

from codeloupe.graph.extraction.file_facts import read_facts
from codeloupe.graph.gc_pause import collector_paused
from codeloupe.graph.model import pack, unpack
from codeloupe.languages import dialect_for, grammar_for, language_of
from codeloupe.languages.facts import (
    Binding,
    Declaration,
    Expression,
    FileFacts,
    Registration,
    Site,
)
from codeloupe.reading.filetypes import FileType, type_of_content

FACTS_VERSION = 6
"""Raise it whenever the same text gives other facts."""

_TABLES: dict[str, type] = {
    "expressions": Expression,
    "declarations": Declaration,
    "bindings": Binding,
    "calls": Site,
    "references": Site,
    "imports": Site,
    "fields": Site,
    "injections": Site,
    "providers": Site,
    "registrations": Registration,
}


def has_facts(path: str, text: str = "") -> bool:
    """Without its text, a script with no extension is not recognised."""
    return _type(path, text).is_parsed


def _type(path: str, text: str) -> FileType:
    return type_of_content(path, text.partition("\n")[0].encode())


@collector_paused()
def extract_facts(path: str, text: str) -> FileFacts:
    """`has_facts(path, text)` must hold. Lines in `text` end in a line feed only."""
    language = language_of(_type(path, text).name, text)
    return read_facts(text, language, grammar_for(language, text), dialect_for(language))


def encode_facts(facts: FileFacts) -> bytes:
    """Tables are stored by column, which is shorter and quicker to read."""
    columns = {name: list(zip(*getattr(facts, name), strict=True)) for name in _TABLES}
    return pack(vars(facts) | columns)


@collector_paused()
def decode_facts(data: bytes) -> FileFacts:
    fields = unpack(data)
    for name, row in _TABLES.items():
        columns = (
            map(tuple, cells) if isinstance(cells[0], list) else cells for cells in fields[name]
        )
        fields[name] = tuple(map(partial(tuple.__new__, row), zip(*columns, strict=True)))
    return FileFacts(**fields | {"words": tuple(fields["words"])})
