"""The class hierarchy: subtypes, overrides, and the methods that a virtual call may reach."""

from collections import defaultdict
from collections.abc import Iterator

from codeloupe.graph.model import Inheritance
from codeloupe.graph.resolution.members import Members
from codeloupe.graph.resolution.program import Program
from codeloupe.graph.resolution.values import Entity, Value, ValueKind
from codeloupe.languages.facts import BASE, CONSTRUCTOR, FUNCTIONS, PACKAGE, BindingKind, Op

_MAX_MIXED_INTO = 40


class Hierarchy:
    def __init__(self, program: Program, members: Members) -> None:
        self._members = members
        self._types = [e for e in program.entities if e.members and e.kind not in FUNCTIONS]
        self._descendants: dict[Entity, dict[Entity, None]] = defaultdict(dict)
        self._implementers: dict[Entity, list[Entity]] = {}
        self._definers: dict[str, list[Entity]] = defaultdict(list)
        self._landings: dict[tuple[Entity, str], list[Entity]] = {}
        for entity in self._types:
            for name in entity.members:
                self._definers[name].append(entity)
            if BASE in entity.members:
                for ancestor in members.lineage(entity)[1:]:
                    if not ancestor.is_foreign:
                        self._descendants[ancestor.entity][entity] = None
        for entity in self._types:
            if entity.kind == "interface" and _is_structural(entity):
                self._implementers[entity] = self._with_methods_of(entity)

    def landings(self, receiver: Entity, name: str) -> list[Entity]:
        """The methods that a call of `name` reaches when the receiver is of some subtype."""
        key = (receiver, name)
        if key not in self._landings:
            found = (
                method.entity
                for subtype in self._subtypes_with(receiver, name)
                for method in self._members.find(Value(ValueKind.INSTANCE, subtype), name)
                if method.form is ValueKind.FUNCTION
            )
            self._landings[key] = list(dict.fromkeys(found))
        return self._landings[key]

    def inheritance(self) -> tuple[Inheritance, ...]:
        pairs = [
            (child, base.entity) for child in self._types for base in self._members.bases(child)
        ]
        pairs += ((child, base) for base, found in self._implementers.items() for child in found)
        return _edges(pairs)

    def overrides(self) -> tuple[Inheritance, ...]:
        pairs: list[tuple[Entity, Entity]] = []
        for entity in self._types:
            bases = [] if _is_structural(entity) else self._members.bases(entity)
            for name, method in _methods(entity) if bases else ():
                for base in bases:
                    pairs += ((method, above.entity) for above in self._members.find(base, name))
            if entity in self._implementers:
                for name, method in _methods(entity):
                    pairs += ((below, method) for below in self.landings(entity, name))
        return _edges([(a, b) for a, b in pairs if b.kind in FUNCTIONS])

    def _subtypes_with(self, receiver: Entity, name: str) -> list[Entity]:
        if _is_structural(receiver):
            return self._implementers.get(receiver, [])
        below = self._descendants.get(receiver)
        if not below or name == CONSTRUCTOR:
            return []
        if len(below) <= _MAX_MIXED_INTO:
            # A subtype may also get the method from another of its bases.
            return list(below)
        return [definer for definer in self._definers.get(name, ()) if definer in below]

    def _with_methods_of(self, interface: Entity) -> list[Entity]:
        lineage = self._members.lineage(interface)
        names = {name for ancestor in lineage for name, _ in _methods(ancestor.entity)}
        if not names:
            return []
        rarest = min(sorted(names), key=lambda name: len(self._definers[name]))
        candidates = (
            entity
            for definer in self._definers[rarest]
            for entity in (definer, *self._descendants.get(definer, ()))
            if entity.kind != "interface" and _is_structural(entity)
        )
        return [
            entity
            for entity in dict.fromkeys(candidates)
            if names <= {n for a in self._members.lineage(entity) for n, _ in _methods(a.entity)}
        ]


def _is_structural(entity: Entity) -> bool:
    return entity.unit is not None and entity.unit.dialect.structural and entity.kind != PACKAGE


def _methods(entity: Entity) -> Iterator[tuple[str, Entity]]:
    """The methods that a type defines itself, without its constructors."""
    for name, entries in entity.members.items():
        for unit, number, kind in entries:
            op, _, operands = unit.facts.expressions[number]
            is_constructor = name == CONSTRUCTOR or name in unit.dialect.constructors
            if kind == BindingKind.DEFINED and op == Op.DECLARATION and not is_constructor:
                defined = unit.entities[operands[0]]
                if defined.kind in FUNCTIONS:
                    yield name, defined


def _edges(pairs: list[tuple[Entity, Entity]]) -> tuple[Inheritance, ...]:
    edges = (Inheritance(a.id, b.id) for a, b in pairs if a.id and b.id and a.id != b.id)
    return tuple(dict.fromkeys(edges))
