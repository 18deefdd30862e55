"""The members of types and objects, through inheritance and type arguments."""

from collections.abc import Callable, Sequence

from codeloupe.graph.resolution import standard_library
from codeloupe.graph.resolution.values import (
    Entity,
    ExpressionRef,
    Origin,
    Value,
    ValueKind,
    Values,
    has_type_parameter,
    shallow,
    substituted,
    union,
)
from codeloupe.languages.dialect import Dialect
from codeloupe.languages.facts import (
    ANONYMOUS,
    BASE,
    CALLED,
    CONSTRUCTOR,
    PROPERTY,
    WILDCARD,
    BindingKind,
)

_MAX_ANCESTORS = 64
_FOREIGN_METHOD: Values = (Value(ValueKind.FOREIGN, name=".method"),)


class Members:
    def __init__(self, evaluate: Callable[[ExpressionRef], Values]) -> None:
        self.foreign_types: dict[tuple[str, str], Entity] = {}
        """What the source adds to types from outside it, by family and name."""
        self._evaluate = evaluate
        self._bases: dict[Entity, Values] = {}
        self._awaiting_bases: set[Entity] = set()
        self._lineages: dict[Entity, Values] = {}
        self._found: dict[tuple[Entity, str, bool], tuple[Values, Entity]] = {}
        self._specialised: dict[tuple[Values, Entity, tuple[Values, ...]], Values] = {}

    def forget(self) -> None:
        self._bases.clear()
        self._lineages.clear()
        self._found.clear()

    def of_entries(self, entries: Sequence[ExpressionRef]) -> Values:
        """A declared type outweighs what is assigned."""
        if len(entries) == 1:
            return self._evaluate(entries[0])
        if any(entry.kind == BindingKind.TYPED for entry in entries):
            stated = union(self._evaluate(e) for e in entries if e.kind != BindingKind.ASSIGNED)
            wider = [v._replace(origin=Origin.DECLARED) for v in stated if v.origin is Origin.WIDER]
            if wider and any(entry.kind == BindingKind.ASSIGNED for entry in entries):
                return tuple(wider)
            if stated:
                return stated
        return union(map(self._evaluate, entries))

    def narrowed(self, declared: Values, given: Values) -> Values:
        """If all that is given is of subtypes, those are sure and the declared types possible."""
        bases = {value.entity for value in declared if not value.is_foreign}
        given = tuple(value for value in given if value.origin is not Origin.WIDER)
        if not bases or not given or any(value.is_foreign for value in given):
            return declared
        for value in given:
            if bases.isdisjoint(above.entity for above in self.lineage(value.entity)[1:]):
                return declared
        return union((given, tuple(value._replace(origin=Origin.WIDER) for value in declared)))

    def bases(self, entity: Entity) -> Values:
        if entity not in self._bases:
            self._bases[entity] = ()
            self._awaiting_bases.add(entity)
            written = [v for entry in entity.members.get(BASE, ()) for v in self._evaluate(entry)]
            written = [whole for value in written for whole in self._as_whole(value)]
            self._awaiting_bases.remove(entity)
            entity.type_parameters = entity.type_parameters or _parameters_in(written)
            self._bases[entity] = tuple(
                base
                for base in dict.fromkeys(written)
                if base.entity is not entity
                and base.form not in (ValueKind.MODULE, ValueKind.TYPE_PARAMETER)
                and standard_library.last_name(base) not in standard_library.EMPTY_BASES
            )
        return self._bases[entity]

    def _as_whole(self, value: Value) -> Values:
        """A module that is used as a class stands for the one thing that it exports."""
        unit = value.entity.unit
        if value.name == standard_library.TYPE_OF:
            return standard_library.classes(union(value.arguments))
        return (
            self._own(unit.exports, "default")
            if unit and value.form is ValueKind.MODULE
            else (value,)
        )

    def lineage(self, entity: Entity) -> Values:
        """A type and then its ancestors, each before its own bases, and interfaces last."""
        if entity in self._awaiting_bases:
            return (Value(ValueKind.CLASS, entity),)
        if entity not in self._lineages:
            self._lineages[entity] = itself = (Value(ValueKind.CLASS, entity),)
            ancestors: dict[Entity | str, Value] = {}
            for base in self._bases_first(entity):
                above = () if base.is_foreign else self._lineages.get(base.entity, ())[1:]
                for ancestor in (base, *(_substituted(value, base)[0] for value in above)):
                    key = ancestor.name if ancestor.is_foreign else ancestor.entity
                    ancestors.pop(key, None)
                    ancestors[key] = ancestor
            ancestors.pop(entity, None)
            ordered = sorted(ancestors.values(), key=lambda a: a.entity.kind == "interface")
            self._lineages[entity] = (*itself, *ordered[:_MAX_ANCESTORS])
        return self._lineages[entity]

    def _bases_first(self, entity: Entity) -> Values:
        """Work out the lineages above a type from the top down, so that nothing recurses far."""
        above, pending = {entity: None}, [entity]
        while pending:
            for base in self.bases(pending.pop()):
                if not (base.is_foreign or base.entity in above or base.entity in self._lineages):
                    above[base.entity] = None
                    pending.append(base.entity)
        for ancestor in reversed(above):
            self.lineage(ancestor)
        return self.bases(entity)

    def find(self, receiver: Value, name: str) -> Values:
        """What the source defines under a name. Functions are bound, and properties not read."""
        found, owner = self._lookup(receiver.entity, name, receiver.form is ValueKind.SUPER)
        if not found:
            return ()
        bound = ((receiver,),)
        return self.specialised(
            tuple(
                Value(ValueKind.FUNCTION, value.entity, "", bound)
                if value.form is ValueKind.FUNCTION and not value.arguments
                else value
                for value in found
            ),
            receiver,
            owner,
        )

    def member(self, receiver: Value, name: str, dialect: Dialect) -> Values:
        if receiver.is_foreign:
            added = self.foreign_types.get((dialect.family, standard_library.last_name(receiver)))
            found = self.find(Value(ValueKind.INSTANCE, added), name) if added else ()
            if dialect.open_objects and name in standard_library.PROMISE_METHODS:
                return found or standard_library.promise_method(receiver, name)
            return found or standard_library.foreign_member(receiver, name)
        return self.find(receiver, name) or self._implicit(receiver, name, dialect)

    def read(self, values: Values) -> Values:
        """With each property replaced by what it gives."""
        for value in values:
            if value.entity.kind == PROPERTY:
                return union(self.result(v) if v.entity.kind == PROPERTY else (v,) for v in values)
        return values

    def result(self, function: Value) -> Values:
        results = union(map(self._evaluate, function.entity.results))
        receiver, owner = function.receiver, function.entity.owner
        if receiver is None or owner is None:
            return results
        results = self.specialised(results, receiver, owner)
        return union((_as_receiver(value, receiver, owner),) for value in results)

    def method_result(self, receiver: Value, name: str) -> Values:
        return union(
            self.result(v) for v in self.find(receiver, name) if v.form is ValueKind.FUNCTION
        )

    def constructors(self, of: Value) -> Values:
        return self.find(of, CONSTRUCTOR) or self.find(of, "__new__")

    def foreign_base(self, value: Value) -> Value | None:
        """The nearest ancestor from outside the source, as an instance."""
        for ancestor in self.lineage(value.entity):
            if ancestor.is_foreign:
                name = standard_library.last_name(ancestor)
                return _substituted(ancestor, value)[0]._replace(
                    form=ValueKind.FOREIGN_INSTANCE, name=name
                )
        return None

    def specialised(self, values: Values, receiver: Value, owner: Entity) -> Values:
        """With the type parameters of `owner` replaced by the receiver's type arguments."""
        if not owner.type_parameters:
            return values
        receiver = self.seen_as(receiver, owner) or receiver
        if not (receiver.arguments and has_type_parameter(values)):
            return values
        key = (values, receiver.entity, receiver.arguments)
        if (found := self._specialised.get(key)) is None:
            found = self._specialised[key] = union(_substituted(v, receiver) for v in values)
        return found

    def seen_as(self, value: Value, ancestor: Entity) -> Value | None:
        """The value with the type arguments that it gives to its own type or one above it."""
        if ancestor is value.entity:
            return value
        above = next((a for a in self.lineage(value.entity) if a.entity is ancestor), None)
        return _substituted(above, value)[0] if above else None

    def _lookup(self, entity: Entity, name: str, above: bool) -> tuple[Values, Entity]:
        key = (entity, name, above)
        if (known := self._found.get(key)) is not None:
            return known
        found: Values = ()
        owner = entity
        fields_apart = entity.unit is not None and entity.unit.dialect.fields_apart
        for ancestor in self._searched(entity, above):
            if entries := ancestor.entity.members.get(name):
                owner = owner if found else ancestor.entity
                found = union((found, self.of_entries(entries)))
                if found and (
                    not fields_apart or any(e.kind == BindingKind.DEFINED for e in entries)
                ):
                    break
        if not found and self._is_declared(entity, name, above):
            # The name may be in the middle of its own evaluation, so this is not kept.
            return (), owner
        self._found[key] = (found, owner)
        if not found and self._is_declared(entity, WILDCARD, above):
            entries = [e for a in self.lineage(entity) for e in a.entity.members.get(WILDCARD, ())]
            mixed_in = (value for entry in entries for value in self._evaluate(entry))
            self._found[key] = (union(self._own(value.entity, name) for value in mixed_in), owner)
        return self._found[key]

    def _own(self, entity: Entity, name: str) -> Values:
        return self.of_entries(entity.members.get(name, ()))

    def _is_declared(self, entity: Entity, name: str, above: bool) -> bool:
        return any(name in ancestor.entity.members for ancestor in self._searched(entity, above))

    def _searched(self, entity: Entity, above: bool) -> Values:
        """`super` never means an interface."""
        lineage = self.lineage(entity)
        return tuple(a for a in lineage[1:] if a.entity.kind != "interface") if above else lineage

    def _implicit(self, receiver: Value, name: str, dialect: Dialect) -> Values:
        """The members that a type has without defining them."""
        if name == "prototype":
            return (Value(ValueKind.INSTANCE, receiver.entity),)
        if name in ("__class__", "constructor"):
            return standard_library.classes((receiver,))
        if dialect.open_objects and name in standard_library.PROMISE_METHODS:
            return standard_library.promise_method(receiver, name)
        if receiver.form is ValueKind.FUNCTION or is_function_literal(receiver):
            if name == "bind":
                return standard_library.function_returning((receiver,))
            return (receiver,) if name in ("call", "apply") else ()
        if self._is_declared(receiver.entity, name, receiver.form is ValueKind.SUPER):
            return ()
        if base := self.foreign_base(receiver):
            return self.member(base, name, dialect)
        if receiver.form is ValueKind.SUPER or name == CONSTRUCTOR:
            return _FOREIGN_METHOD
        return standard_library.missing_member(receiver, name) if dialect.smart_pointers else ()


def is_function_literal(value: Value) -> bool:
    return value.entity.kind == ANONYMOUS and CALLED in value.entity.members


def _parameters_in(bases: list[Value]) -> tuple[str, ...]:
    """A class may declare its type parameters by passing them to its bases."""
    ordered = sorted(bases, key=lambda base: standard_library.last_name(base) != "Generic")
    passed = (value for base in ordered for values in base.arguments for value in values)
    return tuple(dict.fromkeys(v.name for v in passed if v.form is ValueKind.TYPE_PARAMETER))


def _substituted(value: Value, generic: Value) -> Values:
    given = dict(zip(generic.entity.type_parameters, generic.arguments, strict=False))
    return substituted((value,), given)


def _as_receiver(result: Value, receiver: Value, owner: Entity) -> Value:
    """A method that returns its own receiver gives the type that it was called on."""
    if result.origin is Origin.SELF and result.entity is owner:
        return receiver._replace(form=result.form)
    if result.form is ValueKind.FOREIGN_INSTANCE and result.arguments:
        inner = (tuple(_as_receiver(v, receiver, owner) for v in of) for of in result.arguments)
        return result._replace(arguments=shallow(tuple(inner)))
    return result
