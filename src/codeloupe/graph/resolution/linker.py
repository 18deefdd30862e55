"""Turn each file's calls, references and imports into edges of the call graph."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial

from codeloupe.graph.model import POSSIBLE, Call, How, Import, Unresolved, path_of
from codeloupe.graph.resolution.evaluator import ExpressionEvaluator
from codeloupe.graph.resolution.hierarchy import Hierarchy
from codeloupe.graph.resolution.members import is_function_literal
from codeloupe.graph.resolution.program import caller_id, is_component
from codeloupe.graph.resolution.signatures import is_signature
from codeloupe.graph.resolution.standard_library import WRAPPER
from codeloupe.graph.resolution.values import (
    CompilationUnit,
    Entity,
    Origin,
    Value,
    ValueKind,
    Values,
    bounded,
)
from codeloupe.languages.dialect import Visibility
from codeloupe.languages.facts import ALIAS, PACKAGE, PROPERTY, VARIABLES, Op, Site

MAX_GUESSES = 5
"""A name that more functions bear than this says too little to guess from."""

_Target = tuple[Entity, How]


class Linker:
    def __init__(self, evaluator: ExpressionEvaluator, hierarchy: Hierarchy) -> None:
        self.calls: list[Call] = []
        self.instantiations: list[Call] = []
        self.uses: list[Call] = []
        self.imports: list[Import] = []
        self.unresolved: list[Unresolved] = []
        self._evaluator = evaluator
        self._hierarchy = hierarchy
        self._functions = evaluator.program.functions

    def link(self, unit: CompilationUnit) -> None:
        edges: dict[tuple[int, str, str, str], How] = {}
        unresolved: Counter[tuple[str, str]] = Counter()

        def add(site: Site, targets: list[_Target]) -> None:
            for entity, how in targets:
                key = (site.line, caller_id(unit, site.caller), site.name, entity.id)
                if entity.id and (
                    key not in edges or (edges[key] in POSSIBLE and how not in POSSIBLE)
                ):
                    edges[key] = how

        # Many sites call the same expression.
        called = cache(partial(self._called, unit))
        for site in unit.facts.calls:
            written = unit.facts.expressions[site.expression].operands[0]
            targets, is_resolved = called(written, site.name)
            add(site, targets)
            if not is_resolved:
                unresolved[caller_id(unit, site.caller), site.name] += 1
        for site in unit.facts.references:
            # An import may give a function another name.
            is_named = (unit.dialect.family, site.name) in self._functions
            if is_named or (unit.dialect.open_objects and site.name in unit.module.members):
                add(site, list(self._read(unit, site)))
        kept = {How.INSTANCE: self.instantiations, How.ALIAS: self.uses}
        for (line, caller, name, callee), how in sorted(edges.items()):
            kept.get(how, self.calls).append(Call(caller, callee, name, line, how))
        self.unresolved += (Unresolved(*key, count) for key, count in sorted(unresolved.items()))
        used = {path_of(callee) for (*_, callee), how in edges.items() if how not in POSSIBLE}
        self._link_imports(unit, used)

    def _called(self, unit: CompilationUnit, written: int, name: str) -> tuple[list[_Target], bool]:
        """The targets of a call, and whether it is known where the call goes."""
        callees = self._evaluator.callees(unit, written)
        targets = [target for callee in callees for target in self._run_by(callee, unit, written)]
        targets += self._overrides(unit, written, callees)
        is_function_type = not targets and self._is_function_type(unit, written, callees)
        if is_function_type:
            targets += self._assigned(unit, written)
        if targets:
            return [each for target in targets for each in self._with_aliases(target, name)], True
        op = unit.facts.expressions[written].op
        namesakes = self._functions.get((unit.dialect.family, name), [])
        is_derived = op == Op.MEMBER and any(v.origin is Origin.DERIVED for v in callees)
        if callees and not (is_derived or is_function_type):
            is_unbound = op == Op.NAME and callees[0].origin is Origin.UNBOUND
            if not (is_unbound and unit.dialect.open_scope):
                return [], True
            if not unit.dialect.implicit_self:
                namesakes = [entity for entity in namesakes if _is_global(entity)]
        elif op not in (Op.NAME, Op.MEMBER):
            return [], op == Op.TYPE_PARAMETER or not name.replace("$", "_").isidentifier()
        guesses = self._guesses(namesakes) if op == Op.MEMBER else namesakes
        guesses = guesses if len(guesses) <= MAX_GUESSES else []
        return [(entity, How.NAME) for entity in guesses], not namesakes

    def _is_function_type(self, unit: CompilationUnit, written: int, callees: Values) -> bool:
        """Such a member's type does not say which function it holds."""
        return unit.facts.expressions[written].op == Op.MEMBER and any(
            is_signature(function) and not is_function_literal(callee)
            for callee in callees
            for function in self._evaluator.signatures.of(callee)
        )

    def _assigned(self, unit: CompilationUnit, written: int) -> list[_Target]:
        """The functions that are put into a field of a function type."""
        _, name, operands = unit.facts.expressions[written]
        members = self._evaluator.members
        functions = dict.fromkeys(
            value.entity
            for receiver in bounded(self._evaluator.evaluate(unit, operands[0]))
            for owner in members.lineage(receiver.entity)
            for entry in owner.entity.members.get(name, ())
            for value in members.of_entries([entry])
            if value.form is ValueKind.FUNCTION
        )
        return [(each, How.TYPE if len(functions) == 1 else How.REFERENCE) for each in functions]

    def _with_aliases(self, target: _Target, name: str) -> list[_Target]:
        """A function of several names is called by one of them, and used by the others."""
        entity, how = target
        if ALIAS not in entity.members:
            return [target]
        others = self._evaluator.members.of_entries(entity.members[ALIAS])
        names = [entity, *(other.entity for other in others)]
        called = next((each for each in names if each.name == name), entity)
        return [(each, how if each is called or how in POSSIBLE else How.ALIAS) for each in names]

    @staticmethod
    def _guesses(namesakes: list[Entity]) -> list[Entity]:
        """A call on an unknown receiver is a method's if there is one, and never a closure's."""
        if len(namesakes) > 4 * MAX_GUESSES:
            return []
        methods = [entity for entity in namesakes if entity.owner]
        return methods or [e for e in namesakes if e.unit and e.name in e.unit.module.members]

    def _run_by(self, callee: Value, unit: CompilationUnit, written: int) -> Iterator[_Target]:
        if callee.form is ValueKind.CLASS and callee.origin is not Origin.WIDER:
            yield callee.entity, How.INSTANCE
        if callee.name == WRAPPER and callee.arguments:
            yield from ((function.entity, How.REFERENCE) for function in callee.arguments[0])
        for function in self._evaluator.run_by(callee, unit):
            is_made = callee.form is ValueKind.CLASS and callee.origin is not Origin.WIDER
            yield function.entity, How.CONSTRUCTOR if is_made else _how(function, unit, written)

    def _overrides(self, unit: CompilationUnit, written: int, found: Values) -> Iterator[_Target]:
        op, name, operands = unit.facts.expressions[written]
        if op not in (Op.NAME, Op.MEMBER):
            return
        receivers = tuple(filter(None, (v.receiver for v in found if v.entity.name == name)))
        if op == Op.MEMBER and not receivers:
            # Only subtypes may have the method, as when a mixin calls it.
            receivers = bounded(self._evaluator.evaluate(unit, operands[0]))
        for receiver in receivers:
            if (
                receiver.form in (ValueKind.INSTANCE, ValueKind.CLASS)
                and receiver.origin is not Origin.EXACT
            ):
                for entity in self._hierarchy.landings(receiver.entity, name):
                    yield entity, How.OVERRIDE

    def _read(self, unit: CompilationUnit, site: Site) -> Iterator[_Target]:
        found = self._evaluator.unread(unit, site.expression)
        if unit.dialect.fields_apart and any(
            value.form is not ValueKind.FUNCTION for value in found
        ):
            return
        functions = tuple(
            v for v in found if v.form is ValueKind.FUNCTION and v.entity.kind != "macro"
        )
        for function in functions:
            is_property = function.entity.kind == PROPERTY
            yield function.entity, How.PROPERTY if is_property else How.REFERENCE
        if functions:
            yield from self._overrides(unit, site.expression, functions)

    def _link_imports(self, unit: CompilationUnit, used: set[str]) -> None:
        lines: dict[str, int] = {}
        for site in sorted(unit.facts.imports, key=lambda site: site.line):
            for target in self._imported(unit, site.expression, used):
                lines.setdefault(target, site.line)
        lines.pop(unit.path, None)
        self.imports += (Import(unit.path, target, line) for target, line in lines.items())

    def _imported(self, unit: CompilationUnit, number: int, used: set[str]) -> list[str]:
        """The file that an import names. Of a package's files, those that are used count."""
        while True:
            values = self._evaluator.evaluate(unit, number)
            modules = [value.entity for value in values if value.form is ValueKind.MODULE]
            if packages := [module for module in modules if module.kind == PACKAGE]:
                return sorted(used & self._evaluator.modules.files_of(packages[0]))
            if modules or unit.dialect.visibility is Visibility.PACKAGE:
                named = modules or [value.entity for value in values]
                return [entity.unit.path for entity in named if entity.unit]
            op, _, operands = unit.facts.expressions[number]
            if op != Op.MEMBER:
                return []
            number = operands[0]


def _how(function: Value, unit: CompilationUnit, written: int) -> How:
    receiver = function.receiver
    is_named = (
        receiver
        and receiver.origin is Origin.EXACT
        and (receiver.form is ValueKind.CLASS or receiver.entity.kind in VARIABLES)
    )
    if receiver and not is_named:
        if receiver.origin is Origin.WIDER:
            return How.BASE
        if receiver.form is ValueKind.SUPER:
            return How.SUPER
        if receiver.origin is Origin.SELF:
            return (
                How.OWN_TYPE if function.entity.owner in (None, receiver.entity) else How.INHERITED
            )
        return How.ARGUMENT if receiver.origin is Origin.ARGUMENT else How.TYPE
    if function.entity.unit is unit:
        return How.SCOPE
    op, name, operands = unit.facts.expressions[written]
    if op == Op.MEMBER:
        op, name, _ = unit.facts.expressions[operands[0]]
    is_shared = unit.package is not None and op == Op.NAME and name not in unit.module.members
    return How.PACKAGE if is_shared else How.IMPORT


def _is_global(function: Entity) -> bool:
    """A script that neither imports nor exports shares its top-level names with other scripts."""
    unit = function.unit
    if is_component(function):
        return True
    if unit is None or unit.facts.imports or unit.exports.members:
        return False
    return function.name in unit.module.members
