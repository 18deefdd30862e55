"""Entry points: mains, routes and commands, the scripts of manifests, and public exports."""

from collections import deque
from collections.abc import Iterator
from posixpath import dirname

from codeloupe.graph.model import EntryKind, EntryPoint
from codeloupe.graph.resolution.evaluator import ExpressionEvaluator
from codeloupe.graph.resolution.program import caller_id
from codeloupe.graph.resolution.values import (
    CompilationUnit,
    Entity,
    Value,
    ValueKind,
    Values,
    union,
)
from codeloupe.languages.dialect import Visibility
from codeloupe.languages.facts import (
    UNKNOWN,
    VARIABLES,
    WILDCARD,
    Op,
    Registration,
)

_NOT_LIBRARIES = frozenset(
    {"test", "tests", "testdata", "example", "examples", "docs", "internal", "vendor", "benches"}
)
_MAX_WRAPPERS = 8


def find_entry_points(evaluator: ExpressionEvaluator) -> tuple[EntryPoint, ...]:
    found = [
        entry
        for unit in evaluator.program.units.values()
        for registration in unit.facts.registrations
        for entry in _registered(evaluator, unit, registration)
    ]
    found += _scripts(evaluator)
    mains = {dirname(entry.path) for entry in found if entry.kind is EntryKind.MAIN}
    for module, unit in _libraries(evaluator, mains):
        if _NOT_LIBRARIES.isdisjoint(unit.path.split("/")):
            found += _exports(evaluator, module, unit)
    order = list(EntryKind)
    return tuple(sorted(set(found), key=lambda e: (order.index(e.kind), e.path, e.line, e)))


def _registered(
    evaluator: ExpressionEvaluator, unit: CompilationUnit, entry: Registration
) -> Iterator[EntryPoint]:
    if entry.handler == UNKNOWN:
        symbols = [caller_id(unit, entry.caller)]
    else:
        symbols = [handler.entity.id for handler in _handlers(evaluator, unit, entry.handler)]
    return (
        EntryPoint(EntryKind(entry.kind), at, entry.label, unit.path, entry.line) for at in symbols
    )


def _handlers(evaluator: ExpressionEvaluator, unit: CompilationUnit, number: int) -> list[Value]:
    """Looks into calls such as `guarded(handler)` and `View.as_view()`."""
    pending = [number]
    for _ in range(_MAX_WRAPPERS):
        op, _text, operands = unit.facts.expressions[pending[0]] if pending else (0, "", ())
        if op == Op.CALL:
            callee = unit.facts.expressions[operands[0]]
            receiver = callee.operands if callee.op == Op.MEMBER else operands[:1]
            pending = [*pending[1:], *reversed(operands[1:]), *receiver]
        elif pending and (found := _symbols(evaluator.callees(unit, pending.pop(0)))):
            return found
    return []


def _symbols(values: Values) -> list[Value]:
    return [
        value
        for value in values
        if value.entity.id
        and (value.form in (ValueKind.FUNCTION, ValueKind.CLASS) or value.entity.kind in VARIABLES)
    ]


def _scripts(evaluator: ExpressionEvaluator) -> Iterator[EntryPoint]:
    scripts = (one for finder in evaluator.modules.finders.values() for one in finder.scripts())
    for name, manifest, line, module, qualified in scripts:
        if module.is_folder:
            continue
        unit = evaluator.program.units[module.path]
        values: Values = (Value(ValueKind.MODULE, unit.module),)
        for part in filter(None, qualified.split(".")):
            values = union(evaluator.names.member(value, part, unit) for value in values)
        for symbol in [value.entity.id for value in _symbols(values)] or [unit.module.id]:
            yield EntryPoint(EntryKind.SCRIPT, symbol, name, manifest, line)


def _libraries(
    evaluator: ExpressionEvaluator, mains: set[str]
) -> Iterator[tuple[Entity, CompilationUnit]]:
    """The modules that users of the source import, each with one of its files."""
    units = evaluator.program.units
    for finder in evaluator.modules.finders.values():
        yield from ((units[path].module, units[path]) for path in finder.public_files())
    folders: dict[Entity, CompilationUnit] = {}
    for path, unit in units.items():
        if (
            unit.package
            and unit.dialect.visibility is Visibility.FOLDER
            and dirname(path) not in mains
        ):
            folders.setdefault(unit.package, unit)
    yield from folders.items()


def _exports(
    evaluator: ExpressionEvaluator, library: Entity, unit: CompilationUnit
) -> Iterator[EntryPoint]:
    """Each symbol under its shortest name. A module that is exported is looked into."""
    seen, pending = {library}, deque([(library, "")])
    while pending:
        module, prefix = pending.popleft()
        for name in _offered_names(evaluator, module):
            values = evaluator.names.offered(module, name, unit)
            is_listed = module.unit is not None and name in module.unit.exports.members
            for value in values:
                entity = value.entity
                if entity in seen or entity.unit is None or not entity.is_public:
                    continue
                if value.form is ValueKind.MODULE and is_listed:
                    seen.add(entity)
                    pending.append((entity, f"{prefix}{name}."))
                elif _symbols((value,)) and not _is_test(entity.unit):
                    seen.add(entity)
                    label = prefix + (entity.name if name == "default" else name)
                    yield EntryPoint(
                        EntryKind.EXPORT, entity.id, label, entity.unit.path, entity.line
                    )


def _is_test(unit: CompilationUnit) -> bool:
    return unit.path.endswith(unit.dialect.test_endings)


def _offered_names(evaluator: ExpressionEvaluator, start: Entity) -> list[str]:
    """A module that lists its exports offers only those."""
    names: dict[str, None] = {}
    seen, pending = {start}, [start]
    while pending:
        holder = pending.pop()
        if holder.unit and holder is holder.unit.module and holder.unit.exports.members:
            holder = holder.unit.exports
        names |= dict.fromkeys(holder.members)
        for entry in holder.members.get(WILDCARD, ()):
            sources = {v.entity: None for v in evaluator.evaluate(entry.unit, entry.expression)}
            pending += (source for source in sources if source not in seen)
            seen.update(sources)
    return [name for name in names if name != WILDCARD and not name.startswith("_")]
