"""Type inference: the abstract values of each expression, evaluated on demand and cached."""

from collections import defaultdict
from collections.abc import Callable

from codeloupe.graph.resolution import standard_library
from codeloupe.graph.resolution.arguments import Arguments
from codeloupe.graph.resolution.members import Members
from codeloupe.graph.resolution.modules import Modules
from codeloupe.graph.resolution.names import Names, is_namespace
from codeloupe.graph.resolution.program import FILE, Program
from codeloupe.graph.resolution.signatures import Passed, Signatures, is_signature
from codeloupe.graph.resolution.values import (
    OPAQUE,
    CompilationUnit,
    Entity,
    ExpressionRef,
    Origin,
    Value,
    ValueKind,
    Values,
    bounded,
    container,
    has_type_parameter,
    shallow,
    substituted,
    union,
)
from codeloupe.languages.facts import (
    ALIAS_PARAMETER,
    ANONYMOUS,
    BASE,
    EXTENSION,
    FUNCTIONS,
    TYPE_ARGUMENT,
    VARIABLES,
    WILDCARD,
    Expression,
    Op,
)

MAX_DEPTH = 48
"""Evaluation recurses, and what lies deeper is unknown."""

_BOUND_NESTING = 3
_ITERATION = ("__iter__", "__aiter__", "iterator", "GetEnumerator", "getIterator")
_SUBSCRIPT = ("__getitem__", "operator[]", "offsetGet")


class ExpressionEvaluator:
    def __init__(self, program: Program, modules: Modules) -> None:
        self.program = program
        self.modules = modules
        self.members = Members(self._of_entry)
        self.names = Names(self.members, modules)
        self._arguments = Arguments(program, self.members, self.evaluate, self.targets)
        self.signatures = Signatures(self.members)
        self._open: set[ExpressionRef] = set()
        self._depth = 0
        self._cuts = 0
        self._rules: dict[int, Callable[[CompilationUnit, Expression], Values]] = {
            Op.UNKNOWN: lambda unit, _: (),
            Op.NAME: lambda unit, it: self.members.read(self._unread(unit, it)),
            Op.MEMBER: lambda unit, it: self.members.read(self._unread(unit, it)),
            Op.DECLARATION: lambda unit, it: (value_of(unit.entities[it.operands[0]]),),
            Op.CALL: self._call,
            Op.NEW: self._new,
            Op.KEYWORD: self._operand,
            Op.IMPORT: self._import,
            Op.FOREIGN: lambda unit, it: (Value(ValueKind.FOREIGN, name=it.text),),
            Op.SELF: lambda unit, it: self._own(
                unit, it, ValueKind.CLASS if it.text else ValueKind.INSTANCE
            ),
            Op.SUPER: lambda unit, it: self._own(unit, it, ValueKind.SUPER),
            Op.INSTANCE: lambda unit, it: self._instances(unit, it.operands[0]),
            Op.EITHER: lambda unit, it: union(self._each(unit, it.operands)),
            Op.FIRST: self._first,
            Op.HINTED: self._hinted,
            Op.INDEX: self._index,
            Op.ELEMENT: lambda unit, it: union(
                self._element(value, unit) for value in self._operand(unit, it)
            ),
            Op.PART: self._part,
            Op.UNWRAP: lambda unit, it: union(
                map(standard_library.unwrapped, self._operand(unit, it))
            ),
            Op.ENTER: lambda unit, it: union(map(self._entered, self._operand(unit, it))),
            Op.LIST: self._list,
            Op.TUPLE: lambda unit, it: container("tuple", *self._each(unit, it.operands)),
            Op.PARAMETER: self._arguments.passed_to,
            Op.TYPE_PARAMETER: self._type_parameter,
            Op.TYPE_OF: self._type_of,
            Op.EXPECTED: self._expected,
            Op.TAKES: self._takes,
            Op.NARROWED: self._narrowed,
        }

    def evaluate(self, unit: CompilationUnit, number: int) -> Values:
        found = unit.values.get(number)
        if found is None:
            if self._depth > MAX_DEPTH:
                self._cuts += 1
                return ()
            expression, cuts = unit.facts.expressions[number], self._cuts
            self._depth += 1
            found = self._rules[expression.op](unit, expression)
            self._depth -= 1
            # A name that was met while its own value was being worked out may yet gain more.
            if (cuts == self._cuts or expression.op != Op.NAME) and (
                found or not self._is_circular_import(unit, number)
            ):
                unit.values[number] = found
        return found

    def unread(self, unit: CompilationUnit, number: int) -> Values:
        """The values of an expression, in which a property is still a function."""
        expression = unit.facts.expressions[number]
        if expression.op in (Op.NAME, Op.MEMBER):
            return self._unread(unit, expression)
        return self.evaluate(unit, number)

    def callees(self, unit: CompilationUnit, number: int) -> Values:
        """What a call of an expression calls. Functions hide other things of their name."""
        values = bounded(self.evaluate(unit, number))
        if len(values) == 1 and values[0].form is not ValueKind.MODULE:
            return values
        values = union(
            self.names.offered(v.entity, "default", unit) if v.entity.kind == FILE else (v,)
            for v in values
        )
        runnable = tuple(v for v in values if v.form in (ValueKind.FUNCTION, ValueKind.CLASS))
        if unit.dialect.types_apart and any(v.form is ValueKind.FUNCTION for v in runnable):
            return tuple(v for v in runnable if v.entity.kind not in ("type", "interface"))
        return runnable or values

    def targets(self, unit: CompilationUnit, number: int) -> Values:
        """The functions that run when an expression is called."""
        return union(self.run_by(callee, unit) for callee in self.callees(unit, number))

    def run_by(self, callee: Value, unit: CompilationUnit) -> Values:
        if callee.form is ValueKind.CLASS:
            found = self.members.constructors(callee)
        elif callee.form is ValueKind.INSTANCE:
            if callee.entity.kind in VARIABLES:
                return (Value(ValueKind.FUNCTION, callee.entity),)
            found = self.members.find(callee, unit.dialect.call_method)
        else:
            found = (callee,)
        return tuple(value for value in found if value.form is ValueKind.FUNCTION)

    def merge_extensions(self) -> None:
        """Move the members of `impl` blocks, receivers and the like into their types."""
        merged: dict[CompilationUnit, dict[int, Entity]] = defaultdict(dict)
        for unit in self.program.units.values():
            for number, declaration in enumerate(unit.facts.declarations):
                if declaration.kind == EXTENSION:
                    merged[unit][number] = self._extended(unit, number, declaration.value)
        for unit, targets in merged.items():
            for number, target in targets.items():
                _move_members(unit.entities[number], target)
                unit.entities[number] = target
        for entity in self.program.entities:
            if entity.owner and entity.owner.kind == EXTENSION and entity.owner.owner:
                entity.owner = entity.owner.owner
        for unit in self.program.units.values():
            unit.values.clear()
        self.members.forget()
        self._arguments.is_ready = True

    def _extended(self, unit: CompilationUnit, number: int, owner: int) -> Entity:
        values = self.evaluate(unit, owner)
        for bound in (
            b for v in values if v.form is ValueKind.TYPE_PARAMETER for b in bounded((v,))
        ):
            # A trait that is implemented for every type of some bound comes with that bound.
            traits = unit.entities[number].members.pop(BASE, [])
            if traits and not bound.is_foreign:
                bound.entity.members.setdefault(WILDCARD, []).extend(traits)
        if any(value.is_foreign for value in values) and not unit.dialect.open_objects:
            values = standard_library.instances(values, unit.dialect) or values
        # A variable that stands for itself comes before whatever it was given.
        for value in sorted(values, key=lambda v: (v.entity.kind not in VARIABLES, v.is_foreign)):
            if value.is_foreign and value.name and not unit.dialect.open_objects:
                key = (unit.dialect.family, standard_library.last_name(value))
                return self.members.foreign_types.setdefault(key, unit.entities[number])
            if value.entity.unit or value.form is ValueKind.MODULE:
                return value.entity
        return unit.entities[number]

    def _of_entry(self, entry: ExpressionRef) -> Values:
        found = entry.unit.values.get(entry.expression)
        if found is None:
            if entry in self._open:
                self._cuts += 1
                return ()
            self._open.add(entry)
            found = self.evaluate(entry.unit, entry.expression)
            self._open.remove(entry)
            is_final = found or not self._is_circular_import(entry.unit, entry.expression)
            if self._depth <= MAX_DEPTH and is_final:
                entry.unit.values[entry.expression] = found
        return found

    def _is_circular_import(self, unit: CompilationUnit, number: int) -> bool:
        """An import that a search through wildcards meets may lead back into that search."""
        op, _, operands = unit.facts.expressions[number]
        return (
            self.names.is_searching
            and op == Op.MEMBER
            and unit.facts.expressions[operands[0]].op == Op.IMPORT
        )

    def _each(self, unit: CompilationUnit, numbers: tuple[int, ...]) -> list[Values]:
        return [self.evaluate(unit, number) for number in numbers]

    def _operand(self, unit: CompilationUnit, expression: Expression) -> Values:
        return bounded(self.evaluate(unit, expression.operands[0]))

    def _unread(self, unit: CompilationUnit, expression: Expression) -> Values:
        op, name, operands = expression
        if op == Op.NAME:
            return self.names.look_up(unit, operands[0], name)
        return union(self.names.member(v, name, unit) for v in self._operand(unit, expression))

    def _instances(self, unit: CompilationUnit, number: int) -> Values:
        return standard_library.instances(self.evaluate(unit, number), unit.dialect)

    def _passed(self, unit: CompilationUnit, expression: Expression) -> Passed:
        expressions, arguments, types = unit.facts.expressions, [], []
        for number in expression.operands[1:]:
            if expressions[number].text == TYPE_ARGUMENT:
                types.append(self.evaluate(unit, expressions[number].operands[0]))
            else:
                arguments.append(number)

        def argument(position: int) -> Values:
            return self.evaluate(unit, arguments[position]) if position < len(arguments) else ()

        first = expressions[arguments[0]].text if arguments else ""
        return Passed(argument, len(arguments), tuple(types), first[:1].isupper())

    def _call(self, unit: CompilationUnit, expression: Expression) -> Values:
        passed = self._passed(unit, expression)
        callees = self.callees(unit, expression.operands[0])
        found = union(self._result(callee, passed, unit) for callee in callees)
        if not unit.dialect.open_objects or any(v.form is ValueKind.FUNCTION for v in found):
            return found
        wrapped = tuple(v for v in passed.argument(0) if v.form is ValueKind.FUNCTION)
        is_callable = all(v.is_foreign or self.signatures.of(v) for v in found)
        if wrapped and is_callable:
            return (*found, *container(standard_library.WRAPPER, wrapped, ()))
        return found

    def _result(self, callee: Value, passed: Passed, unit: CompilationUnit) -> Values:
        if callee.form is ValueKind.CLASS:
            return (callee._replace(form=ValueKind.INSTANCE),)
        if callee.is_foreign and not is_signature(callee):
            return self._foreign_result(callee, passed, unit)
        functions = (*self.run_by(callee, unit), *filter(is_signature, self.signatures.of(callee)))
        found = union(
            self.signatures.applied(self.signatures.result(function), function, passed)
            for function in functions
        )
        is_generic = any(given.form is ValueKind.TYPE_PARAMETER for given in found)
        return (is_generic and standard_library.requested_instance(passed.argument(0))) or found

    def _foreign_result(self, callee: Value, passed: Passed, unit: CompilationUnit) -> Values:
        if passed.type_arguments and callee.form is ValueKind.FOREIGN:
            callee = standard_library.with_arguments(callee, passed.type_arguments)
        found = standard_library.foreign_result(callee, passed.argument, self.signatures.returned)
        if len(found) != 1 or found[0].name != standard_library.last_name(callee):
            return found
        # Nothing is known of this function, and it may hand back what it was given.
        may_matter = unit.dialect.open_objects or passed.begins_with_capital
        given = (*(passed.argument(0) if may_matter else ()), *union(callee.arguments))
        is_derived = any(
            value.form is ValueKind.CLASS
            or (unit.dialect.open_objects and value.form is ValueKind.INSTANCE and value.entity.id)
            for value in given
        )
        return (found[0]._replace(origin=Origin.DERIVED),) if is_derived else found

    def _new(self, unit: CompilationUnit, expression: Expression) -> Values:
        passed = self._passed(unit, expression)

        def made(value: Value) -> Values:
            if value.is_foreign and not is_signature(value):
                return container(standard_library.last_name(value), *value.arguments)
            is_value = value.form not in (ValueKind.CLASS, ValueKind.FUNCTION)
            if is_value and (given := self.signatures.returned((value,))):
                return given
            names = value.entity.type_parameters
            if names and not value.arguments and unit.dialect.types_apart:
                for constructor in self.signatures.of(value)[:1]:
                    found = self.signatures.inferred(constructor, names, passed)
                    arguments = tuple(found.get(name, ()) for name in names)
                    value = standard_library.with_arguments(value, arguments)
            return (value._replace(form=ValueKind.INSTANCE),)

        return union(map(made, self.callees(unit, expression.operands[0])))

    def _expected(self, unit: CompilationUnit, expression: Expression) -> Values:
        signatures, passed = self.signatures, self._passed(unit, expression)
        return union(
            signatures.applied(
                signatures.parameter(function, int(expression.text)), function, passed
            )
            for callee in self.callees(unit, expression.operands[0])
            for function in signatures.of(callee)
        )

    def _takes(self, unit: CompilationUnit, expression: Expression) -> Values:
        return union(
            self.signatures.parameter(function, int(expression.text))
            for value in self._operand(unit, expression)
            for function in self.signatures.of(value)
        )

    def _narrowed(self, unit: CompilationUnit, expression: Expression) -> Values:
        """Of a union, the members that pass the test remain."""
        before, tested = self._each(unit, expression.operands)
        types = {value.entity for value in bounded(tested) if not value.is_foreign}
        if not types:
            is_class_test = unit.facts.expressions[expression.operands[1]].op == Op.INSTANCE
            return tested if is_class_test and tested else before
        passing = (
            value
            for value in bounded(before)
            if any(above.entity in types for above in self.members.lineage(value.entity))
        )
        return tuple(passing) or tested

    def _import(self, unit: CompilationUnit, expression: Expression) -> Values:
        module = self.modules.find(unit, expression.text)
        return (
            Value(ValueKind.MODULE, module)
            if module
            else Value(ValueKind.FOREIGN, name=expression.text),
        )

    def _own(self, unit: CompilationUnit, expression: Expression, form: ValueKind) -> Values:
        owners = [value for value in self._operand(unit, expression) if not value.is_foreign]
        return tuple(Value(form, owner.entity, origin=Origin.SELF) for owner in owners)

    def _first(self, unit: CompilationUnit, expression: Expression) -> Values:
        return next(filter(None, (self.evaluate(unit, n) for n in expression.operands)), ())

    def _hinted(self, unit: CompilationUnit, expression: Expression) -> Values:
        declared, given = self._each(unit, expression.operands)
        return self.members.narrowed(declared, given) if declared else given

    def _index(self, unit: CompilationUnit, expression: Expression) -> Values:
        def indexed(value: Value) -> Values:
            if value.form is ValueKind.FUNCTION:
                return (value,)
            if value.form in (ValueKind.CLASS, ValueKind.FOREIGN) and len(expression.operands) > 1:
                arguments = tuple(self._instances(unit, n) for n in expression.operands[1:])
                return (standard_library.with_arguments(value, arguments),)
            return self._contents(value, _SUBSCRIPT, standard_library.item)

        generic = self.evaluate(unit, expression.operands[0])
        if len(expression.operands) > 1 and has_type_parameter(generic):
            return self._expanded(unit, generic, expression.operands[1:])
        return union(map(indexed, bounded(generic)))

    def _expanded(self, unit: CompilationUnit, alias: Values, arguments: tuple[int, ...]) -> Values:
        """A generic alias with its arguments in place. Inside a type they stand as instances."""
        numbers = {f"{ALIAS_PARAMETER}{at}": number for at, number in enumerate(arguments)}
        inner = {name: self._instances(unit, number) for name, number in numbers.items()}
        return union(
            self.evaluate(unit, numbers[value.name])
            if value.name in numbers
            else substituted((value,), inner)
            for value in alias
        )

    def _type_of(self, unit: CompilationUnit, expression: Expression) -> Values:
        values = self.evaluate(unit, expression.operands[0])
        return (
            Value(ValueKind.FOREIGN, name=standard_library.TYPE_OF, arguments=shallow((values,))),
        )

    def _contents(
        self, value: Value, methods: tuple[str, ...], of_foreign: Callable[[Value], Values]
    ) -> Values:
        if value.is_foreign:
            return of_foreign(value)
        if found := union(self.members.method_result(value, method) for method in methods):
            return found
        base = self.members.foreign_base(value)
        return of_foreign(base) if base else ()

    def _element(self, value: Value, unit: CompilationUnit) -> Values:
        if unit.dialect.open_objects and value.name in ("Map", "ReadonlyMap"):
            return container("tuple", *value.arguments)
        iterators = self._contents(value, _ITERATION, lambda foreign: (foreign,))
        return union(
            self._contents(it, ("__next__",), standard_library.element) for it in iterators
        )

    def _part(self, unit: CompilationUnit, expression: Expression) -> Values:
        position = int(expression.text[:4]) if expression.text.isdecimal() else 0
        return union(
            self._contents(
                value, _SUBSCRIPT, lambda foreign: standard_library.part(foreign, position)
            )
            for value in self._operand(unit, expression)
        )

    def _entered(self, value: Value) -> Values:
        if value.is_foreign:
            return standard_library.element(value) if value.arguments else (value,)
        methods = ("__enter__", "__aenter__")
        return union(self.members.method_result(value, name) for name in methods) or (value,)

    def _list(self, unit: CompilationUnit, expression: Expression) -> Values:
        if not expression.operands:
            return OPAQUE
        return container(expression.text or "list", *self._each(unit, expression.operands))

    def _type_parameter(self, unit: CompilationUnit, expression: Expression) -> Values:
        bound = union(bounded(self._instances(unit, number)) for number in expression.operands)
        return (
            Value(
                ValueKind.TYPE_PARAMETER,
                name=expression.text,
                arguments=shallow((bound,), _BOUND_NESTING),
            ),
        )


def value_of(entity: Entity) -> Value:
    if entity.kind in FUNCTIONS:
        return Value(ValueKind.FUNCTION, entity)
    if entity.kind in VARIABLES or entity.kind in (ANONYMOUS, "object"):
        return Value(ValueKind.INSTANCE, entity)
    return Value(ValueKind.MODULE if is_namespace(entity) else ValueKind.CLASS, entity)


def _move_members(extension: Entity, target: Entity) -> None:
    if target is extension:
        return
    extension.owner = target
    for name, entries in extension.members.items():
        if name != BASE or not is_namespace(target):
            target.members.setdefault(name, []).extend(entries)
    extension.members = {}
