"""Chooses the column that a new one should be like, and lists the files that it passes through."""

from collections.abc import Sequence
from dataclasses import replace

from codeloupe.inventory.model import Column, Table
from codeloupe.planning.layers.mentions import Handler, definitions_at, handlers_of
from codeloupe.planning.locating.codebase import Codebase
from codeloupe.planning.locating.model import Location
from codeloupe.planning.locating.new_column import noun_of, phrase, table_to_extend
from codeloupe.planning.locating.request import title_of
from codeloupe.planning.model import Layer, Plan, Sibling, Target
from codeloupe.planning.targets import build_target
from codeloupe.text.synonyms import synonyms
from codeloupe.text.tokens import STOP_WORDS
from codeloupe.text.wording import counted, some_of
from codeloupe.tools.graphs import SourceGraph

_TEXT_TYPES = ("str", "char", "text")
_ONE_IS_ENOUGH = (Layer.MIGRATION,)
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
    columns = [column for column in columns if phrase(column.field or column.name)]
    handlers = handlers_of(table, columns, code) if columns and noun_of(table) else []
    named = [column for column in columns if any(column in h.lines for h in handlers if h.layer)]
    if not named:
        return plan
    column = max(named, key=lambda column: _likeness(column, table, title, handlers))
    having = [handler for handler in handlers if column in handler.lines]
    having.sort(key=lambda handler: (-len(handler.lines), len(code.files[handler.file].path)))
    targets = []
    for layer in Layer:
        most = 1 if layer in _ONE_IS_ENOUGH else _MOST_IN_A_LAYER
        for rank, handler in enumerate(h for h in having if h.layer is layer):
            target = build_target(graph, _location(code, handler, column), [])
            targets.append(replace(target, layer=layer, likely=rank < most))
    if all(target.path != table.path for target in targets):
        targets.insert(0, _definition(graph, code, table))
    tests = tuple(code.files[handler.file].path for handler in having if handler.layer is None)
    name = column.field or column.name
    sibling = Sibling(table=table.name, model=table.model, column=name, tests=tests)
    followed = {target.path for target in targets}
    targets += [replace(t, likely=False) for t in plan.targets if t.path not in followed]
    return replace(plan, sibling=sibling, targets=tuple(targets))


def _likeness(
    column: Column, table: Table, title: str, handlers: Sequence[Handler]
) -> tuple[float, ...]:
    """The best goes through many layers, and has few uses of its own, as a password has."""
    having = [handler for handler in handlers if column in handler.lines and handler.layer]
    asked = set(phrase(title)) - set(noun_of(table)) - STOP_WORDS
    is_alike = not (asked | synonyms(asked)).isdisjoint(phrase(f"{column.name} {column.type}"))
    is_text = any(kind in column.type.lower() for kind in _TEXT_TYPES)
    layers = len({handler.layer for handler in having})
    uses = sum(len(handler.lines[column]) for handler in having)
    return layers + is_alike + is_text + (column.path == table.path), -uses


def _location(code: Codebase, handler: Handler, column: Column) -> Location:
    lines = handler.lines[column]
    where = some_of(list(map(str, lines)), _LINES_NAMED)
    noun = counted(len(lines), "line").partition(" ")[2]
    return Location(
        source=code.generation.source,
        path=code.files[handler.file].path,
        symbols=tuple(definitions_at(code, handler.file, lines)[:_MOST_SYMBOLS]),
        reason=f"It has {column.field or column.name} at {noun} {where}.",
        score=0,
    )


def _definition(graph: SourceGraph, code: Codebase, table: Table) -> Target:
    """The table's own file, where the sibling is inherited from another or is in no model."""
    file = code.numbers[table.path]
    location = Location(
        source=code.generation.source,
        path=table.path,
        symbols=tuple(definitions_at(code, file, [table.start_line])),
        reason=f"It defines the table {table.name}.",
        score=0,
    )
    layer = Layer.MIGRATION if code.is_migration[file] else Layer.MODEL
    return replace(build_target(graph, location, []), layer=layer)
