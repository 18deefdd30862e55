"""Who reads a constant or a variable. Reading one is no call, so its name is looked for."""

import re
from collections.abc import Iterator

from codeloupe.evidence import Symbol
from codeloupe.graph.extract import has_facts
from codeloupe.graph.model import Call, How, Links, symbol_id
from codeloupe.storage.content import Field
from codeloupe.storage.generation import Generation
from codeloupe.storage.terms import terms

VALUE_KINDS = ("constant", "variable")

_NOT_A_USE = re.compile(r"\s*(?:#|//|/?\*|(?:from|import|use|using)\b|[\w$]+,?\s*$)")


def uses_in(text: str, name: str) -> Iterator[tuple[int, str]]:
    """Yield the lines that spell a name, numbered from 0, leaving out imports and comments."""
    spelled = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
    for number, line in enumerate(text.split("\n")):
        if spelled.search(line) and not _NOT_A_USE.match(line):
            yield number, line


def mentions(generation: Generation, links: Links, value: Symbol) -> Iterator[Call]:
    """A mention in the value's own file, or in one that imports it, is possible; others guess."""
    near = {value.path, *(link.path for link in links.imports if link.target == value.path)}
    for term in terms(value.name)[-1:]:
        for number in generation.keywords[Field.FILE].rows_with(term).tolist():
            file = generation.files[number]
            if not has_facts(file.path):
                continue
            symbols = generation.symbols(file)
            if file.path != value.path and any(s.qualified == value.qualified for s in symbols):
                continue  # it has its own
            for line, _ in uses_in(generation.text(file), value.name):
                user = innermost(symbols, file.path, line + 1)
                if user != value.id:
                    how = How.MENTION if file.path in near else How.NAME
                    yield Call(user, value.id, value.name, line + 1, how)


def innermost(symbols: list[Symbol], path: str, line: int) -> str:
    around = [symbol.id for symbol in symbols if symbol.start_line <= line <= symbol.end_line]
    return around[-1] if around else symbol_id(path)
