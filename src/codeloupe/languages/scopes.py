"""The nested scopes of a file, and which assignments reach a use of a local name."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum, auto
from operator import attrgetter

from tree_sitter import Node

from codeloupe.languages.facts import MODULE

Lazy = Callable[[], int]
"""Builds an expression. It is not called until every local name is known."""

_MAX_ASSIGNMENTS = 48
_START = attrgetter("start")


class ScopeKind(IntEnum):
    NAMESPACE = auto()
    TYPE = auto()
    FUNCTION = auto()
    LAMBDA = auto()
    VARIABLE = auto()
    BLOCK = auto()


@dataclass(slots=True, eq=False)
class Local:
    """A value that a name takes from `start` on, for certain until `end`."""

    start: int
    end: int
    value: Lazy
    block_start: int = 0
    outlives_block: bool = False
    is_hoisted: bool = False
    is_typed: bool = False
    is_type: bool = False
    """It is a type parameter."""
    source: range = range(0)
    """Where the value is written, which is no place to see it from."""
    expression: int | None = None


@dataclass(slots=True, eq=False)
class Scope:
    """A range of bytes that holds names or code: a namespace, type, function or block."""

    kind: ScopeKind
    start: int
    end: int
    body_start: int = 0
    declaration: int = MODULE
    is_named: bool = False
    """It is a definition, so it can be a caller."""
    node: Node | None = None
    receiver: Lazy | None = None
    """The type of `this` in here."""
    extension: int | None = None
    """For a function that is called as a method: the declaration that adds it to the type."""
    parent: "Scope | None" = None
    frame: "Scope" = field(init=False)
    """The nearest scope that holds names."""
    block: "Scope" = field(init=False)
    caller: int = MODULE
    innermost: int = MODULE
    """The nearest definition, even if it is a variable."""
    locals: dict[str, list[Local]] = field(default_factory=dict)
    parameters: int = 0

    @property
    def is_code(self) -> bool:
        return self.kind is ScopeKind.FUNCTION or self.kind is ScopeKind.LAMBDA

    @property
    def outer(self) -> "Scope | None":
        return self.parent.frame if self.parent else None

    def frames(self) -> Iterator["Scope"]:
        frame: Scope | None = self.frame
        while frame:
            yield frame
            frame = frame.outer

    def nest_in(self, parent: "Scope") -> None:
        self.parent = parent
        holds_names = self.kind not in (ScopeKind.BLOCK, ScopeKind.VARIABLE)
        self.frame = self if holds_names else parent.frame
        self.block = parent.block if self.kind is ScopeKind.VARIABLE else self
        self.innermost = self.declaration if self.is_named else parent.innermost
        # A variable is the caller only of what an anonymous function in its value calls.
        is_own = self.is_code or (self.is_named and self.kind is not ScopeKind.VARIABLE)
        self.caller = self.innermost if is_own else parent.caller


class Scopes:
    def __init__(self, size: int, scopes: list[Scope]) -> None:
        """Of scopes with the same extent, the earlier is the outer."""
        self.module = Scope(ScopeKind.NAMESPACE, -1, size + 1)
        self.module.frame = self.module.block = self.module
        self.all = [self.module, *sorted(scopes, key=lambda scope: (scope.start, -scope.end))]
        self._starts = [scope.start for scope in self.all]
        around = self.module
        for scope in self.all[1:]:
            while around.parent and (around.end < scope.end or around.end <= scope.start):
                around = around.parent
            scope.nest_in(around)
            around = scope

    def at(self, position: int) -> Scope:
        scope = self.all[bisect_right(self._starts, position) - 1]
        while scope.end <= position and scope.parent:
            scope = scope.parent
        return scope

    def around(self, node: Node) -> Scope:
        """The innermost scope that holds more than this node."""
        start, end = node.start_byte, node.end_byte
        scope = self.at(start)
        while scope.parent and (scope.end < end or (scope.end == end and scope.start == start)):
            scope = scope.parent
        return scope

    def seal(self) -> None:
        for scope in self.all:
            for values in scope.locals.values():
                values.sort(key=_START)


def reaching(values: list[Local], position: int, is_closure: bool) -> list[Local]:
    """The values that a name may have at a position, the latest first."""
    count = bisect_right(values, position, key=_START)
    found = []
    for local in reversed(values[max(0, count - _MAX_ASSIGNMENTS) : count]):
        is_certain = position < local.end
        if (is_certain or local.outlives_block) and position not in local.source:
            found.append(local)
            if is_certain:
                break
    if found and not is_closure:
        return found
    # A closure may run after later assignments, and a loop comes round to them.
    return found + [
        local
        for local in values[count : count + _MAX_ASSIGNMENTS]
        if local.outlives_block
        or (not found and (is_closure or local.is_hoisted) and local.block_start <= position)
    ]
