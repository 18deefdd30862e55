"""The type of an untyped parameter, from the method that is overridden or from the callers."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from codeloupe.graph.resolution.members import Members, is_function_literal
from codeloupe.graph.resolution.program import Program
from codeloupe.graph.resolution.values import (
    CompilationUnit,
    Entity,
    Origin,
    Value,
    ValueKind,
    Values,
    union,
)
from codeloupe.languages.facts import UNKNOWN, Expression, Op, parameter_binding

_MAX_SITES = 30
_MAX_TYPES = 2
"""A parameter that takes more types than this is duck-typed, and none of them is sure."""

Evaluate = Callable[[CompilationUnit, int], Values]


class Arguments:
    def __init__(
        self, program: Program, members: Members, evaluate: Evaluate, targets: Evaluate
    ) -> None:
        self.is_ready = False
        """Calls can be followed only once every type has all its members."""
        self._members = members
        self._evaluate = evaluate
        self._targets = targets
        self._sites: dict[tuple[str, str], list[tuple[CompilationUnit, tuple[int, ...]]]] = (
            defaultdict(list)
        )
        for unit in program.units.values():
            for site in unit.facts.calls:
                operands = unit.facts.expressions[site.expression].operands
                if len(operands) > 1:
                    self._sites[_tree(unit), site.name].append((unit, operands))
        self._open: set[tuple[CompilationUnit, Expression]] = set()

    def passed_to(self, unit: CompilationUnit, parameter: Expression) -> Values:
        if not self.is_ready or (unit, parameter) in self._open:
            return ()
        function, position = unit.entities[parameter.operands[0]], parameter.operands[1]
        overridden = self._overridden(function, unit)
        for method in overridden:
            if declared := self._members.of_entries(
                method.members.get(parameter_binding(position), ())
            ):
                return declared
        self._open.add((unit, parameter))
        passed = union(
            self._evaluate(caller, _argument(caller, arguments, parameter.text, position))
            for caller, arguments in self._calls_of(function, overridden, unit)
        )
        self._open.remove((unit, parameter))
        objects = [
            value
            for value in passed
            if value.form in (ValueKind.INSTANCE, ValueKind.CLASS)
            and not is_function_literal(value)
        ]
        if len({value.entity for value in objects}) > _MAX_TYPES:
            return ()
        return union((value._replace(origin=Origin.ARGUMENT),) for value in objects)

    def _overridden(self, method: Entity, unit: CompilationUnit) -> list[Entity]:
        if method.owner is None or method.name in unit.dialect.constructors:
            return []
        ancestors = self._members.lineage(method.owner)[1:]
        found = (
            self._members.find(Value(ValueKind.INSTANCE, a.entity), method.name) for a in ancestors
        )
        return [value.entity for value in union(found) if value.form is ValueKind.FUNCTION]

    def _calls_of(
        self, function: Entity, overridden: list[Entity], unit: CompilationUnit
    ) -> Iterator[tuple[CompilationUnit, tuple[int, ...]]]:
        name = function.name
        if function.owner and name in unit.dialect.constructors:
            name = function.owner.name
        sites = self._sites.get((_tree(unit), name), [])
        if len(sites) > _MAX_SITES:
            sites = [site for site in sites if site[0] is unit][:_MAX_SITES]
        for caller, operands in sites:
            targets = {target.entity for target in self._targets(caller, operands[0])}
            if not targets.isdisjoint((function, *overridden)):
                yield caller, operands[1:]


def _tree(unit: CompilationUnit) -> str:
    """Only calls from the same top-level folder count, which keeps out the doubles of tests."""
    return unit.path.partition("/")[0] if "/" in unit.path else ""


def _argument(unit: CompilationUnit, arguments: tuple[int, ...], name: str, position: int) -> int:
    for place, number in enumerate(arguments):
        op, keyword, _ = unit.facts.expressions[number]
        if keyword == name if op == Op.KEYWORD else place == position:
            return number
    return UNKNOWN
