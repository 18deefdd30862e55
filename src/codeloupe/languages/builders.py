"""What a dialect's handlers may call while the facts of a file are built.

An expression is an `int`: its position in the file's table of expressions, where 0 is unknown.
A declaration is a position in the table of declarations. A `position` is a byte offset.
`graph/extraction/` implements both protocols.
"""

from collections.abc import Callable, Iterable
from typing import Protocol

from tree_sitter import Node

from codeloupe.languages.facts import BindingKind, Declaration, Op
from codeloupe.languages.scopes import Lazy, Scope, Scopes


class Builder(Protocol):
    """Reads the nodes of one file, and makes expressions of them."""

    scopes: Scopes
    declarations: list[Declaration]
    expressions: list[tuple[int, str, tuple[int, ...]]]
    literal: int
    """The expression for a value that cannot lead to the source's code, such as a number."""

    def text(self, node: Node | None) -> str:
        """The source text of a node; empty for None."""

    def between(self, start: int, end: int) -> str:
        """The source text between two positions."""

    def string(self, node: Node | None) -> str | None:
        """The content of a string literal; None for any other node."""

    def unwrapped(self, node: Node | None) -> Node | None:
        """The node inside any parentheses, keyword arguments and other wrappers."""

    def name_node(self, node: Node | None) -> Node | None:
        """The last name in an expression: `c` in `a.b.c`."""

    def last_name(self, node: Node | None) -> str:
        """The last name in a node's text, without type arguments."""

    def arguments(self, call: Node) -> list[Node]:
        """The arguments of a call."""

    def receiver(self, call: Node) -> Node | None:
        """`a` in the call `a.b()`."""

    def value(self, node: Node | None) -> int:
        """The expression for a node, by the dialect's form for it."""

    def type(self, node: Node | None) -> int:
        """The expression for the type that a node spells."""

    def type_from(self, text: str, position: int) -> int:
        """The expression for a type that is written as text, as in a comment."""

    def name(self, text: str, position: int) -> int:
        """What a name means at a position: a local variable's values, or else a look-up."""

    def type_name(self, text: str, position: int) -> int:
        """What a name means where a type is expected."""

    def is_definition(self, function: Node) -> bool:
        """Whether a function literal has a name, and so is a symbol."""

    def unnamed(
        self,
        node: Node,
        kind: str,
        members: Iterable[tuple[str, Lazy]],
        type_parameters: tuple[str, ...] = (),
    ) -> int:
        """An object or a type with no name. Its members are built last, so they may mention it."""

    def context(self, scope: Scope, position: int) -> int:
        """The declaration in which the search for a name begins."""

    def outer_name(self, text: str, position: int) -> int:
        """A look-up of a name that passes over local variables."""

    def add(self, op: Op, text: str = "", operands: tuple[int, ...] = ()) -> int:
        """Any expression."""

    def apply(self, op: Op, operand: int, text: str = "") -> int:
        """An expression with one operand."""

    def op(self, expression: int) -> int:
        """The `Op` of an expression."""

    def declared(self, declaration: int) -> int:
        """The expression that stands for a declaration."""

    def path(self, start: int, names: Iterable[str]) -> int:
        """A chain of members: `start.a.b`."""

    def either(self, options: Iterable[int], op: Op = Op.EITHER) -> int:
        """Any of the known options; with `Op.FIRST`, the first that turns out to be known."""

    def instance(self, of_type: int) -> int:
        """A value of a declared type."""

    def own(self, op: Op, scope: Scope, text: str = "") -> int:
        """`Op.SELF` or `Op.SUPER` within a scope. With any `text`, the class itself."""

    def call(self, callee: int, arguments: Iterable[Node], op: Op = Op.CALL) -> int:
        """The result of a call, or with `Op.NEW` a new instance."""


class Binder(Protocol):
    """Records the names, imports and calls of one file."""

    scopes: Scopes

    @property
    def builder(self) -> Builder: ...

    def later(self, step: Callable[[], None]) -> None:
        """Run a step once every local name is bound, which building an expression needs."""

    def define(
        self, scope: Scope, name: str, value: Lazy, position: int, kind: BindingKind
    ) -> None:
        """Bind a name that its whole block sees."""

    def member(
        self, holder: int, name: str, value: Lazy, kind: BindingKind = BindingKind.ASSIGNED
    ) -> None:
        """Bind a name in a declaration, or in `MODULE` or `EXPORTS`."""

    def bind_target(
        self, node: Node, role: str, value: Lazy, *, within: Node | None = None
    ) -> None:
        """Bind a name or a pattern as the capture called `role` would."""

    def extend(self, extension: int, owner: Lazy) -> None:
        """Say which type a declaration of the kind `EXTENSION` adds members to."""

    def imported(self, node: Node, name: str, value: Lazy, holder: int | None = None) -> None:
        """Record an import, and bind it to `name` if there is one."""

    def called(self, node: Node, name: str, call: int) -> None:
        """Record a call of `name`, which is written at `node`."""
