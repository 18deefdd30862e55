"""Infers calls that the call graph could not resolve, from the lines around them.

Without them a workflow would end at each callback or delegate.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from codeloupe.codemap.analysis.code_index import (
    CodeIndex,
    EdgeKind,
    folder_of,
    is_async,
    is_public,
    owner_id,
    span,
)
from codeloupe.codemap.analysis.conventions import name_words
from codeloupe.evidence import Symbol
from codeloupe.graph.model import Call, How
from codeloupe.tools.symbols import FUNCTION_KINDS

_ASSIGNMENT = re.compile(r"\s*(?:(?:const|let|var) )?([\w.]+) :?= (.+)")
_OWN_FIELD = re.compile(r"(?:self|this)\.\w+")
_NAME = re.compile(r"\w+")
_MOST_CHOICES = 4


def inferred_calls(index: CodeIndex) -> list[Call]:
    """Each of them is marked as possible."""
    return [*_stored_callbacks(index), *_open_calls(index)]


def _stored_callbacks(index: CodeIndex) -> Iterator[Call]:
    """One method keeps another in a field, perhaps wrapped in middleware, and a third calls it."""
    for kept in index.links.calls:
        if kept.how is not How.REFERENCE or (owner := owner_id(kept.callee)) not in index.symbols:
            continue
        if owner != owner_id(kept.caller) or not {kept.caller, kept.callee} <= index.symbols.keys():
            continue
        callback = index.symbols[kept.callee]
        for field in _fields_holding(index, index.symbols[kept.caller], callback.name):
            for method in index.members[owner]:
                is_alike = is_async(method) == is_async(callback) and method != callback
                if is_alike and (line := _line_with(index, method, rf"\b{re.escape(field)}\(")):
                    yield Call(method.id, callback.id, field, line, How.REFERENCE)


def _fields_holding(index: CodeIndex, function: Symbol, name: str) -> list[str]:
    holders = [name]
    for _, text in index.code_of(function):
        if (found := _ASSIGNMENT.match(text)) and any(
            re.search(rf"\b{re.escape(holder)}\b(?!\()", found[2]) for holder in holders
        ):
            holders.append(found[1])
    return [holder for holder in holders if _OWN_FIELD.fullmatch(holder)]


def _open_calls(index: CodeIndex) -> Iterator[Call]:
    methods: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in index.symbols.values():
        if symbol.kind in FUNCTION_KINDS and owner_id(symbol.id) in index.symbols:
            methods[symbol.name].append(symbol)
    for caller, name, _ in index.links.unresolved:
        if function := index.symbols.get(caller):
            yield from _delegated(index, function, name, methods[name])
            yield from _looked_up(index, function, name)


def _delegated(
    index: CodeIndex, function: Symbol, name: str, namesakes: list[Symbol]
) -> Iterator[Call]:
    """`spawn` calls `.spawn()` on something, and names a type that has such a method."""
    if not set(name_words(name)) <= set(name_words(function.name)):
        return
    if not (line := _line_with(index, function, rf"\.{re.escape(name)}\(")):
        return
    written = set(chain.from_iterable(_NAME.findall(text) for _, text in index.code_of(function)))
    named = [
        method
        for method in namesakes
        if index.symbols[owner_id(method.id)].name in written
        and owner_id(method.id) != owner_id(function.id)
    ]
    inner = [method for method in named if not is_public(method)] or named
    if len(inner) <= _MOST_CHOICES:
        yield from (Call(function.id, method.id, name, line, How.NAME) for method in inner)


def _looked_up(index: CodeIndex, function: Symbol, name: str) -> Iterator[Call]:
    """For `driver = find_driver()` and then `driver()`: the drivers that the finder imports."""
    found = _line_with(index, function, rf"(?<![\w.]){re.escape(name)} :?= ")
    line = found and _line_with(index, function, rf"(?<![\w.]){re.escape(name)}\(")
    finders = (edge.used_path for edge in index.uses[function.path] if edge.line == found)
    if line and (finder := next(finders, None)):
        for edge in index.uses[finder]:
            is_beside = edge.kind is EdgeKind.IMPORTS and folder_of(edge.used_path) == folder_of(
                finder
            )
            if is_beside and name in name_words(index.lines(finder)[edge.line - 1]):
                choices = (
                    s for s in index.members.get(edge.used_path, ()) if s.kind in FUNCTION_KINDS
                )
                if main := max(choices, key=span, default=None):
                    yield Call(function.id, main.id, name, line, How.NAME)


def _line_with(index: CodeIndex, function: Symbol, pattern: str) -> int | None:
    return next((n for n, text in index.code_of(function) if re.search(pattern, text)), None)
