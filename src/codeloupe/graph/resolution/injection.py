"""Dependency injection: what a framework hands to a function or a class."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from codeloupe.graph.model import Call, How
from codeloupe.graph.resolution.evaluator import ExpressionEvaluator
from codeloupe.graph.resolution.program import caller_id
from codeloupe.graph.resolution.values import CompilationUnit, Entity, Value, ValueKind, Values
from codeloupe.languages.facts import DEPENDENCY, FUNCTIONS, Site


class Injector:
    def __init__(self, evaluator: ExpressionEvaluator) -> None:
        self._evaluator = evaluator
        self._members = evaluator.members
        self._managed: set[Entity] = set()
        self._providers: dict[Entity, dict[Entity, None]] = defaultdict(dict)
        """The classes that a container may give when it is asked for a type."""
        self._sole: dict[str, dict[Entity, None]] = defaultdict(dict)
        """By the id of a class: what it is given where the container has no choice."""
        for unit in evaluator.program.units.values():
            for site in unit.facts.providers:
                for provider in self._types(unit, site):
                    self._managed.add(provider)
                    for above in self._members.lineage(provider):
                        if not above.is_foreign:
                            self._providers[above.entity][provider] = None

    def uses(self, calls: Sequence[Call]) -> list[Call]:
        """What is injected, and the calls on an interface that the injection settles."""
        found = [
            Call(caller_id(unit, site.caller), given.id, site.name, site.line, how)
            for unit in self._evaluator.program.units.values()
            for site in unit.facts.injections
            for given, how in self._given(unit, site)
            if given.id
        ]
        settled = (call._replace(how=How.INJECTED) for call in calls if self._is_settled(call))
        return list(dict.fromkeys((*found, *settled)))

    def _types(self, unit: CompilationUnit, site: Site) -> list[Entity]:
        values = self._evaluator.evaluate(unit, site.expression)
        return [value.entity for value in _with_elements(values) if value.entity.id]

    def _given(self, unit: CompilationUnit, site: Site) -> Iterator[tuple[Entity, How]]:
        if not unit.dialect.injects_by_type:
            yield from ((entity, How.INJECTED) for entity in self._dependencies(unit, site))
            return
        holder = unit.entities[site.caller] if site.caller >= 0 else None
        consumer = holder.owner if holder and holder.kind in FUNCTIONS else holder
        is_managed = consumer in self._managed
        if consumer is None or (unit.dialect.components and not is_managed):
            return
        for wanted in self._types(unit, site):
            providers = [p for p in self._providers.get(wanted, ()) if p is not consumer]
            if len(providers) == 1:
                self._sole[consumer.id][providers[0]] = None
            # With no provider in the source, a framework makes one, as for a repository.
            for given in providers or [wanted] * is_managed:
                yield given, How.INJECTED if len(providers) <= 1 else How.CANDIDATE

    def _dependencies(self, unit: CompilationUnit, site: Site) -> Iterator[Entity]:
        for value in self._evaluator.evaluate(unit, site.expression):
            if value.name == DEPENDENCY and value.arguments:
                for given in value.arguments[0]:
                    if given.form is ValueKind.CLASS:
                        yield given.entity
                    yield from (run.entity for run in self._evaluator.run_by(given, unit))

    def _is_settled(self, call: Call) -> bool:
        if call.how is not How.OVERRIDE:
            return False
        return any(
            method.entity.id == call.callee
            for provider in self._sole.get(call.caller.rpartition(".")[0], ())
            for method in self._members.find(Value(ValueKind.INSTANCE, provider), call.name)
        )


def _with_elements(values: Values) -> Iterator[Value]:
    """A list of a type is given all that provide it."""
    for value in values:
        is_list = value.name.lower().endswith(("list", "set", "collection", "enumerable"))
        yield from value.arguments[0] if is_list and value.arguments else (value,)
