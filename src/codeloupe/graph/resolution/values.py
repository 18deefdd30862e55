"""The resolver's types: the entities of a source, and the abstract values of expressions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from codeloupe.languages.dialect import Dialect
from codeloupe.languages.facts import FileFacts

MAX_VALUES = 12
"""An expression that may be more things than this is as good as unknown."""
_MAX_NESTING = 4
_MAX_INNER = 3
"""The most options that a type argument keeps, from the third level down."""


class ExpressionRef(NamedTuple):
    """An expression in its file."""

    unit: "CompilationUnit"
    expression: int
    kind: int = 0


@dataclass(slots=True, eq=False)
class Entity:
    """A module, package, type, function or object. Overloads are one entity."""

    kind: str
    name: str = ""
    id: str = ""
    """Empty if it is no symbol."""
    unit: "CompilationUnit | None" = None
    line: int = 0
    is_public: bool = True
    members: dict[str, list[ExpressionRef]] = field(default_factory=dict)
    packages: dict[str, "Entity"] = field(default_factory=dict)
    owner: "Entity | None" = None
    """The type of a method, or the package around a package."""
    results: list[ExpressionRef] = field(default_factory=list)
    type_parameters: tuple[str, ...] = ()


@dataclass(slots=True, eq=False)
class CompilationUnit:
    """One file, with its facts and the entities that it declares."""

    path: str
    facts: FileFacts
    dialect: Dialect
    module: Entity
    exports: Entity
    package: Entity | None = None
    """Where its top-level names are shared, if it declares no package."""
    entities: list[Entity] = field(default_factory=list)
    """By the number of their declaration."""
    values: "dict[int, Values]" = field(default_factory=dict)
    """By the number of their expression, as far as they have been evaluated."""


class ValueKind(IntEnum):
    """What sort of thing a value is."""

    MODULE = 0
    CLASS = 1
    INSTANCE = 2
    SUPER = 3
    FUNCTION = 4
    """A method has its receiver as its only argument."""
    FOREIGN = 5
    """A module, type or function from outside the source."""
    FOREIGN_INSTANCE = 6
    TYPE_PARAMETER = 7
    """Its only argument is its bound."""


class Origin(IntEnum):
    """How a value's type came to be known, which says how sure a call on it is."""

    EXACT = 0
    """It is of this class, and of no subclass."""
    DECLARED = 1
    SELF = 2
    ARGUMENT = 3
    WIDER = 4
    """The declared type of something that is given a value of a known subtype."""
    UNBOUND = 5
    """It is foreign only in that nothing in sight defines its name."""
    DERIVED = 6
    """Foreign code made it from something of the source's, which it may hand back."""


NO_ENTITY = Entity("foreign")


class Value(NamedTuple):
    """One thing that an expression may evaluate to. `arguments` are its type arguments."""

    form: ValueKind
    entity: Entity = NO_ENTITY
    name: str = ""
    arguments: "tuple[Values, ...]" = ()
    origin: Origin = Origin.EXACT

    @property
    def receiver(self) -> "Value | None":
        return self.arguments[0][0] if self.form is ValueKind.FUNCTION and self.arguments else None

    @property
    def is_foreign(self) -> bool:
        return self.form is ValueKind.FOREIGN or self.form is ValueKind.FOREIGN_INSTANCE


Values = tuple[Value, ...]
"""Any one of these. With none, nothing is known."""

OPAQUE: Values = (Value(ValueKind.FOREIGN_INSTANCE),)


def union(groups: Iterable[Values]) -> Values:
    found: Values = ()
    for group in groups:
        found = tuple(dict.fromkeys(found + group)) if found and group else found or group
        if len(found) > MAX_VALUES:
            return ()
    return found


def container(name: str, *arguments: Values) -> Values:
    return (Value(ValueKind.FOREIGN_INSTANCE, NO_ENTITY, name, shallow(arguments)),)


def shallow(arguments: tuple[Values, ...], depth: int = _MAX_NESTING) -> tuple[Values, ...]:
    """Type arguments cut off at a depth, so that no value grows without bound."""
    if not depth:
        return ()
    if depth < _MAX_NESTING - 1:
        arguments = tuple(values if len(values) <= _MAX_INNER else () for values in arguments)
    return tuple(
        tuple(
            value._replace(arguments=shallow(value.arguments, depth - 1))
            if value.arguments
            else value
            for value in values
        )
        for values in arguments
    )


def bounded(values: Values) -> Values:
    """With each type parameter replaced by its bound."""
    for value in values:
        if value.form is ValueKind.TYPE_PARAMETER:
            return union(
                v.arguments[0] if v.form is ValueKind.TYPE_PARAMETER and v.arguments else (v,)
                for v in values
            )
    return values


def has_type_parameter(values: Values) -> bool:
    return any(
        value.form is ValueKind.TYPE_PARAMETER
        or (value.form is not ValueKind.FUNCTION and any(map(has_type_parameter, value.arguments)))
        for value in values
    )


def substituted(values: Values, given: Mapping[str, Values]) -> Values:
    """With the type parameters that are given replaced, at any depth."""
    return shallow((_substituted(values, given),), _MAX_NESTING + 1)[0] if given else values


def _substituted(values: Values, given: Mapping[str, Values]) -> Values:
    def replaced(value: Value) -> Values:
        if value.form is ValueKind.TYPE_PARAMETER:
            return given.get(value.name) or (value,)
        if value.form is ValueKind.FUNCTION or not value.arguments:
            return (value,)
        return (value._replace(arguments=tuple(_substituted(of, given) for of in value.arguments)),)

    return union(map(replaced, values))
