"""Chooses the column that a new one should be like, and lists the files that it passes through."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from codeloupe.evidence import Symbol
from codeloupe.inventory.model import Column, Table
from codeloupe.planning.layers.mentions import Handler, definitions_at, handlers_of, is_type
from codeloupe.planning.locating.codebase import Codebase
from codeloupe.planning.locating.model import Location
from codeloupe.planning.locating.new_column import noun_of, phrase, table_to_extend
from codeloupe.planning.locating.request import title_of, without_opener
from codeloupe.planning.model import Layer, Plan, Sibling, Target
from codeloupe.planning.targets import build_target
from codeloupe.text.masking.names import kind_of
from codeloupe.text.synonyms import synonyms
from codeloupe.text.tokens import content_terms, pieces
from codeloupe.text.wording import some_of
from codeloupe.tools.graphs import SourceGraph

_TEXT_TYPES = ("str", "char", "text")
_SPECIAL_TYPES = ("time", "bool")
_ADDS_COLUMN = re.compile(r"add[ _]?(?:column|field)", re.IGNORECASE)
_BY_HAND = (Layer.SCHEMA, Layer.CODE, Layer.FORM, Layer.VIEW)
_SPECIAL = 3
_MOST_IN_A_LAYER = 5
_MOST_SYMBOLS = 6
_LINES_NAMED = 4


def with_layers(graph: SourceGraph, plan: Plan) -> Plan:
    """If the plan is for a new column, the sibling's files go ahead of the located ones."""
    code, title = Codebase(graph), title_of(plan.request)
    if (table := table_to_extend(title, code.tables)) is None:
        return plan
    keys = {relation.column for relation in table.relations}
    columns = [c for c in table.columns if not c.is_primary and c.name not in keys]
    handlers = handlers_of(table, columns, code)
    named = [column for column in columns if any(column in h.lines for h in handlers if h.layer)]
    if not named:
        return plan
    column = max(named, key=lambda c: _reach(c, handlers) + _likeness(c, table, title))
    having = [handler for handler in handlers if column in handler.lines]
    having.sort(key=lambda handler: (-len(handler.lines), len(code.files[handler.file].path)))
    found = [*_locations(code, table, column, having), *_migration(code, handlers)]
    targets: list[Target] = []
    for layer in Layer:
        for rank, location in enumerate(location for own, location in found if own is layer):
            target = build_target(graph, location, [])
            targets.append(replace(target, layer=layer, likely=rank < _MOST_IN_A_LAYER))
    followed = {target.path for target in targets}
    targets += [replace(t, likely=False) for t in plan.targets if t.path not in followed]
    tests = tuple(code.files[handler.file].path for handler in having if handler.layer is None)
    name = column.field or column.name
    sibling = Sibling(table=table.name, model=table.model, column=name, tests=tests)
    return replace(plan, sibling=sibling, targets=tuple(targets))


def _reach(column: Column, handlers: Sequence[Handler]) -> float:
    """The best reaches many layers in few lines. One with more has uses of its own, as a login."""
    having = [h for h in handlers if column in h.lines and h.layer in _BY_HAND]
    lines = sum(len(handler.lines[column]) for handler in having)
    # Schemas and code are two ways to pass a value on, so having both is no better.
    layers = {Layer.CODE if h.layer is Layer.SCHEMA else h.layer for h in having}
    # One that people enter counts more. One that only the model has is the system's own.
    return len(layers) + (Layer.FORM in layers) + 2 * bool(layers) - math.log1p(lines)


def _likeness(column: Column, table: Table, title: str) -> int:
    """A new column is most often plain text, and seldom a secret, a timestamp or a switch."""
    asked = set(content_terms(without_opener(title))) - set(noun_of(table))
    own, kind = phrase(f"{column.name} {column.type}"), column.type.lower()
    likeness = int(column.path == table.path)  # an inherited one belongs to other tables too
    likeness += any(text in kind for text in _TEXT_TYPES)
    if not (asked | synonyms(asked)).isdisjoint(own):
        return likeness + 1
    is_secret = any(map(kind_of, pieces(column.name)))
    is_special = is_secret or any(special in kind for special in _SPECIAL_TYPES)
    return likeness - _SPECIAL * is_special


def _locations(
    code: Codebase, table: Table, column: Column, having: Sequence[Handler]
) -> Iterator[tuple[Layer, Location]]:
    name = column.field or column.name
    if table.model and all(handler.layer is not Layer.MODEL for handler in having):
        symbols = definitions_at(code, code.numbers[table.path], [table.start_line])
        yield Layer.MODEL, _location(code, table.path, symbols, f"It defines {table.name}.")
    for handler in having:
        path, by_layer = code.files[handler.file].path, dict[Layer, list[int]]()
        for line in handler.lines[column]:
            layer = handler.layer
            if layer is Layer.MODEL and _is_in_a_schema(code, table, column, line):
                layer = Layer.SCHEMA
            if layer and layer is not Layer.MIGRATION:
                by_layer.setdefault(layer, []).append(line)
        for layer, lines in by_layer.items():
            where = some_of(list(map(str, lines)), _LINES_NAMED)
            reason = f"It has {name} at {'lines' if lines[1:] else 'line'} {where}."
            yield layer, _location(code, path, definitions_at(code, handler.file, lines), reason)


def _is_in_a_schema(code: Codebase, table: Table, column: Column, line: int) -> bool:
    """The model's file may hold the types of requests and responses too."""
    file = code.numbers[table.path]
    declared = [column.line] if column.path == table.path else []
    own = definitions_at(code, file, [table.start_line, *declared])
    is_own = any(symbol.start_line <= line <= symbol.end_line for symbol in own)
    return not is_own and any(map(is_type, definitions_at(code, file, [line])))


def _migration(code: Codebase, handlers: Sequence[Handler]) -> Iterator[tuple[Layer, Location]]:
    """One of the table's old migrations as an example: at best, a short one that adds a column."""
    files = [code.files[handler.file] for handler in handlers if handler.layer is Layer.MIGRATION]
    if texts := {file.path: code.generation.text(file) for file in files}:
        path = min(texts, key=lambda path: (not _ADDS_COLUMN.search(texts[path]), len(texts[path])))
        reason = "An earlier migration of the table. Write a new one like it."
        yield Layer.MIGRATION, _location(code, path, [], reason)


def _location(code: Codebase, path: str, symbols: Sequence[Symbol], reason: str) -> Location:
    source, shown = code.generation.source, tuple(symbols[:_MOST_SYMBOLS])
    return Location(source=source, path=path, symbols=shown, reason=reason, score=0)
