"""What a callable takes and gives, with its type parameters inferred from the arguments."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from codeloupe.graph.resolution import standard_library
from codeloupe.graph.resolution.members import Members
from codeloupe.graph.resolution.values import (
    Value,
    ValueKind,
    Values,
    bounded,
    has_type_parameter,
    substituted,
    union,
)
from codeloupe.languages.facts import CALLED, SIGNATURE, parameter_binding

_MAX_ARGUMENTS = 8


class Passed(NamedTuple):
    """The arguments of a call. `argument` evaluates the one at a position."""

    argument: Callable[[int], Values]
    size: int
    type_arguments: tuple[Values, ...]
    begins_with_capital: bool
    """The first argument is a name that may be a class's."""


class Signatures:
    def __init__(self, members: Members) -> None:
        self._members = members

    def of(self, callee: Value) -> Values:
        """The functions and function types that a value stands for when it is called."""
        if callee.form is ValueKind.CLASS:
            return self._members.constructors(callee)
        if callee.form is ValueKind.INSTANCE:
            return self._members.find(callee, CALLED)
        return (callee,) if callee.form is ValueKind.FUNCTION or is_signature(callee) else ()

    def parameter(self, function: Value, position: int) -> Values:
        """Values of the type that is declared for a parameter."""
        if is_signature(function):
            return function.arguments[position] if position < len(function.arguments) - 1 else ()
        entries = function.entity.members.get(parameter_binding(position))
        declared = self._members.of_entries(entries) if entries else ()
        receiver, owner = function.receiver, function.entity.owner
        if declared and receiver and owner:
            return self._members.specialised(declared, receiver, owner)
        return declared

    def returned(self, callees: Values) -> Values:
        """What calling them gives, whatever the arguments."""
        return union(map(self._returned, bounded(callees)))

    def _returned(self, callee: Value) -> Values:
        if callee.form is ValueKind.CLASS:
            return standard_library.requested_instance((callee,))
        return union(map(self.result, self.of(callee)))

    def result(self, function: Value) -> Values:
        if is_signature(function):
            return function.arguments[-1] if function.arguments else ()
        return self._members.result(function)

    def applied(self, values: Values, function: Value, passed: Passed) -> Values:
        """Types from a function's signature, as they are in one call of it."""
        if not has_type_parameter(values):
            return values
        names = None if is_signature(function) else function.entity.type_parameters
        return substituted(values, self.inferred(function, names, passed))

    def inferred(
        self, function: Value, names: Sequence[str] | None, passed: Passed
    ) -> dict[str, Values]:
        """A function type does not list its type parameters, so there `names` is None."""
        if names is not None and not names:
            return {}
        found = dict(zip(names or (), passed.type_arguments, strict=False))
        for position in range(min(passed.size, _MAX_ARGUMENTS)):
            declared = self.parameter(function, position)
            if has_type_parameter(declared):
                self._match(declared, passed.argument(position), found)
        return {name: given for name, given in found.items() if names is None or name in names}

    def _match(self, declared: Values, given: Values, found: dict[str, Values]) -> None:
        # In `T | T[]`, the bare parameter takes only what nothing else fits.
        for wanted in sorted(declared, key=lambda value: value.form is ValueKind.TYPE_PARAMETER):
            if not given or not has_type_parameter((wanted,)):
                continue
            if wanted.form is ValueKind.TYPE_PARAMETER:
                found.setdefault(wanted.name, given)
            elif fitting := [a for v in bounded(given) if (a := self._arguments_as(v, wanted))]:
                for inner, actual in zip(wanted.arguments, fitting[0], strict=False):
                    self._match(inner, actual, found)
            elif wanted.form is not ValueKind.FUNCTION:
                for function in filter(is_signature, self.of(wanted)):
                    if has_type_parameter(result := self.result(function)):
                        self._match_result(result, given, found)

    def _match_result(self, result: Values, given: Values, found: dict[str, Values]) -> None:
        # A type that gives itself when it is called would be matched without end.
        plain = tuple(v for v in result if v.form is not ValueKind.INSTANCE or not self.of(v))
        self._match(plain, self.returned(given), found)

    def _arguments_as(self, value: Value, wanted: Value) -> tuple[Values, ...]:
        """The type arguments of a value, seen as one of the wanted type."""
        if wanted.is_foreign:
            return value.arguments if value.is_foreign and not is_signature(wanted) else ()
        if value.form is not wanted.form:
            return ()
        seen = self._members.seen_as(value, wanted.entity)
        return seen.arguments if seen else ()


def is_signature(value: Value) -> bool:
    return value.form is ValueKind.FOREIGN_INSTANCE and value.name == SIGNATURE
