"""Calls that the graph leaves open, but that the lines around them make likely.

Without them a workflow would end at the very place where a system hands work on.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from codeloupe.codemap.survey import Survey, Use, folder_of, is_async, is_public, owner_id, span
from codeloupe.codemap.vocabulary import name_words
from codeloupe.evidence import Symbol
from codeloupe.graph.model import Call, How
from codeloupe.tools.symbols import FUNCTION_KINDS

_ASSIGNMENT = re.compile(r"\s*(?:(?:const|let|var) )?([\w.]+) :?= (.+)")
_OWN_FIELD = re.compile(r"(?:self|this)\.\w+")
_NAME = re.compile(r"\w+")
_MOST_CHOICES = 4


def handovers(survey: Survey) -> list[Call]:
    """All of them are merely possible."""
    return [*_stored_callbacks(survey), *_open_calls(survey)]


def _stored_callbacks(survey: Survey) -> Iterator[Call]:
    """One method keeps another in a field, perhaps wrapped in middleware, and a third calls it."""
    for kept in survey.links.calls:
        if kept.how is not How.REFERENCE or (owner := owner_id(kept.callee)) not in survey.symbols:
            continue
        if (
            owner != owner_id(kept.caller)
            or not {kept.caller, kept.callee} <= survey.symbols.keys()
        ):
            continue
        callback = survey.symbols[kept.callee]
        for field in _fields_holding(survey, survey.symbols[kept.caller], callback.name):
            for method in survey.members[owner]:
                is_alike = is_async(method) == is_async(callback) and method != callback
                if is_alike and (line := _line_with(survey, method, rf"\b{re.escape(field)}\(")):
                    yield Call(method.id, callback.id, field, line, How.REFERENCE)


def _fields_holding(survey: Survey, function: Symbol, name: str) -> list[str]:
    holders = [name]
    for _, text in survey.code_of(function):
        if (found := _ASSIGNMENT.match(text)) and any(
            re.search(rf"\b{re.escape(holder)}\b(?!\()", found[2]) for holder in holders
        ):
            holders.append(found[1])
    return [holder for holder in holders if _OWN_FIELD.fullmatch(holder)]


def _open_calls(survey: Survey) -> Iterator[Call]:
    methods: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in survey.symbols.values():
        if symbol.kind in FUNCTION_KINDS and owner_id(symbol.id) in survey.symbols:
            methods[symbol.name].append(symbol)
    for caller, name, _ in survey.links.unresolved:
        if function := survey.symbols.get(caller):
            yield from _delegated(survey, function, name, methods[name])
            yield from _looked_up(survey, function, name)


def _delegated(
    survey: Survey, function: Symbol, name: str, namesakes: list[Symbol]
) -> Iterator[Call]:
    """`spawn` calls `.spawn()` on something, and names a type that has such a method."""
    if not set(name_words(name)) <= set(name_words(function.name)):
        return
    if not (line := _line_with(survey, function, rf"\.{re.escape(name)}\(")):
        return
    written = set(chain.from_iterable(_NAME.findall(text) for _, text in survey.code_of(function)))
    named = [
        method
        for method in namesakes
        if survey.symbols[owner_id(method.id)].name in written
        and owner_id(method.id) != owner_id(function.id)
    ]
    inner = [method for method in named if not is_public(method)] or named
    if len(inner) <= _MOST_CHOICES:
        yield from (Call(function.id, method.id, name, line, How.NAME) for method in inner)


def _looked_up(survey: Survey, function: Symbol, name: str) -> Iterator[Call]:
    """`driver = find_driver()` and then `driver()`: any that the finder's file imports as one."""
    found = _line_with(survey, function, rf"(?<![\w.]){re.escape(name)} :?= ")
    line = found and _line_with(survey, function, rf"(?<![\w.]){re.escape(name)}\(")
    finders = (tie.used_path for tie in survey.uses[function.path] if tie.line == found)
    if line and (finder := next(finders, None)):
        for tie in survey.uses[finder]:
            is_beside = tie.use is Use.IMPORTS and folder_of(tie.used_path) == folder_of(finder)
            if is_beside and name in name_words(survey.lines(finder)[tie.line - 1]):
                choices = (
                    s for s in survey.members.get(tie.used_path, ()) if s.kind in FUNCTION_KINDS
                )
                if main := max(choices, key=span, default=None):
                    yield Call(function.id, main.id, name, line, How.NAME)


def _line_with(survey: Survey, function: Symbol, pattern: str) -> int | None:
    return next((n for n, text in survey.code_of(function) if re.search(pattern, text)), None)
