"""Finds the uses of a constant or variable by its name, since the call graph has only calls."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codeloupe.evidence import Symbol
from codeloupe.graph.model import Call, How, Links, symbol_id
from codeloupe.storage.content import Field
from codeloupe.storage.generation import Generation
from codeloupe.text.tokens import terms

VALUE_KINDS = ("constant", "variable")
FIELD, COLUMN = "field", "column"

_COMMENT_OR_IMPORT = re.compile(
    r"\s*(?:#(?!define\b|if|elif\b)|//|/\*|\*(?![\w(*])|(?:from|import|use|using)\b)"
)
_PLAIN_MACRO = re.compile(r"# ?define \w++(?!\()")
_ALONE = re.compile(r"\s*[\w$]+,?\s*")


class Use(NamedTuple):
    line: int
    text: str
    around: list[Symbol]
    """The definitions that the line is in, the innermost last."""


def is_value(symbol: Symbol) -> bool:
    """C writes its constants as macros with no parameters."""
    is_plain_macro = symbol.kind == "macro" and _PLAIN_MACRO.match(symbol.signature)
    return symbol.kind in (*VALUE_KINDS, FIELD, COLUMN) or bool(is_plain_macro)


def uses_in(text: str, first_line: int, name: str, symbols: Sequence[Symbol]) -> Iterator[Use]:
    """The lines that spell a name, leaving out imports and comments."""
    spelled = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
    for number, line in enumerate(text.split("\n"), first_line):
        if spelled.search(line) and not _COMMENT_OR_IMPORT.match(line):
            around = definitions_around(symbols, number)
            # Outside any definition, a name on a line of its own is in a list of imports.
            if around or not _ALONE.fullmatch(line):
                yield Use(number, line, around)


def mentions(generation: Generation, links: Links, value: Symbol) -> Iterator[Call]:
    """Its uses as calls: possible in its own file and those that import it, guesses elsewhere."""
    near = {value.path, *(link.path for link in links.imports if link.target == value.path)}
    for term in terms(value.name)[-1:]:
        for number in generation.keywords[Field.FILE].rows_with(term).tolist():
            file = generation.files[number]
            if not file.type.is_parsed:
                continue
            symbols = generation.symbols(file)
            if file.path != value.path and any(s.qualified == value.qualified for s in symbols):
                continue  # it has its own
            for use in uses_in(generation.text(file), 1, value.name, symbols):
                is_own = file.path == value.path and use.line == value.start_line
                if (user := innermost(use.around, file.path)) != value.id and not is_own:
                    how = How.MENTION if file.path in near else How.NAME
                    yield Call(user, value.id, value.name, use.line, how)


def definitions_around(symbols: Sequence[Symbol], line: int) -> list[Symbol]:
    """Those of a file's symbols that contain a line, the innermost last."""
    return [symbol for symbol in symbols if symbol.start_line <= line <= symbol.end_line]


def innermost(around: Sequence[Symbol], path: str) -> str:
    return around[-1].id if around else symbol_id(path)
