"""What the syntax of Ruby means to the call graph."""

from functools import partial

from tree_sitter import Node

from codeloupe.languages.builders import Binder, Builder
from codeloupe.languages.dialect import Dialect, Form, Shape, Visibility, child, forms
from codeloupe.languages.facts import Op
from codeloupe.languages.handlers import include


def _call(builder: Builder, node: Node) -> int | None:
    name, receiver = builder.text(child(node, "method")), child(node, "receiver")
    if name == "new":
        scope = builder.scopes.around(node)
        made = builder.value(receiver) if receiver else builder.own(Op.SELF, scope, "type")
        return builder.call(made, builder.arguments(node), Op.NEW)
    if name == "super":
        return builder.call(_overridden(builder, node), builder.arguments(node))
    return None


def _overridden(builder: Builder, node: Node) -> int:
    scope = builder.scopes.around(node)
    method = (
        builder.declarations[scope.caller].name if scope.frame.is_code and scope.caller >= 0 else ""
    )
    return builder.apply(Op.MEMBER, builder.own(Op.SUPER, scope), method)


def _bare_name(builder: Builder, node: Node) -> int:
    """A name that is no local variable is a call."""
    if node.type == "super":
        return builder.call(_overridden(builder, node), [])
    if builder.text(node) == "new":
        return builder.call(builder.own(Op.SELF, builder.scopes.around(node), "type"), [], Op.NEW)
    value = builder.name(builder.text(node), node.start_byte)
    return builder.call(value, []) if _is_outer(builder, node, value) else value


def _is_outer(builder: Builder, node: Node, value: int) -> bool:
    return builder.expressions[value][:2] == (Op.NAME, builder.text(node))


def _bare_call(binder: Binder, node: Node) -> None:
    builder = binder.builder

    def step() -> None:
        value = builder.name(builder.text(node), node.start_byte)
        if node.type == "super" or _is_outer(builder, node, value):
            binder.called(node, builder.text(node), builder.value(node))

    binder.later(step)


def _field(builder: Builder, node: Node) -> int:
    return builder.apply(
        Op.MEMBER, builder.own(Op.SELF, builder.scopes.around(node)), builder.text(node)
    )


def _reader(binder: Binder, symbol: Node) -> None:
    """`attr_reader :name` is a method that gives `@name`."""
    builder, scope = binder.builder, binder.scopes.around(symbol)
    name = builder.text(symbol).lstrip(":")

    def value() -> int:
        field = builder.apply(Op.MEMBER, builder.own(Op.SELF, scope), f"@{name}")
        return builder.add(Op.LIST, "Callable", (field,))

    binder.member(scope.frame.declaration, name, value)


DIALECT = Dialect(
    family="ruby",
    queries=("ruby/calls.scm",),
    forms={
        **forms(Form(Shape.NAME, special=_bare_name), "identifier super"),
        **forms(Shape.NAME, "constant self"),
        "instance_variable": Form(Shape.NAME, special=_field),
        "scope_resolution": Form(Shape.TYPE),
        "call": Form(Shape.METHOD_CALL, "receiver", "arguments", "method", special=_call),
        "pair": Form(Shape.KEYWORD, "key", "value"),
        "element_reference": Form(Shape.INDEX, "object"),
        "conditional": Form(Shape.EITHER, "consequence", "alternative"),
        **forms(Form(Shape.INNER, "right"), "assignment operator_assignment"),
        "parenthesized_statements": Form(Shape.INNER, -1),
        "array": Form(Shape.LIST),
        **forms(Shape.FUNCTION, "block do_block lambda"),
        "string": Form(Shape.STRING),
        **forms(Shape.LITERAL, "integer hash simple_symbol"),
    },
    handlers={"include": partial(include, ending=".rb"), "bare": _bare_call, "reader": _reader},
    visibility=Visibility.PACKAGE,
    self_names=frozenset({"self"}),
    super_names=frozenset(),
    constructors=frozenset({"initialize"}),
    implicit_self=True,
    assignment_declares=True,
    open_types=True,
    open_scope=True,
)
