"""What the syntax of Swift means to the call graph."""

from tree_sitter import Node

from codeloupe.languages.builders import Builder
from codeloupe.languages.dialect import (
    Dialect,
    Form,
    Shape,
    Visibility,
    child,
    forms,
    is_main_method,
)
from codeloupe.languages.facts import Op


def _subscript(builder: Builder, node: Node) -> int | None:
    """The grammar takes `a[b]` for a call."""
    suffix = child(node, -1)
    if suffix and builder.between(suffix.start_byte, suffix.start_byte + 1) == "[":
        return builder.apply(Op.INDEX, builder.value(child(node, 0)))
    return None


DIALECT = Dialect(
    family="swift",
    queries=("swift/calls.scm",),
    forms={
        **forms(Shape.NAME, "simple_identifier self_expression super_expression"),
        "navigation_expression": Form(Shape.MEMBER, "target", "suffix"),
        "navigation_suffix": Form(Shape.INNER, "suffix"),
        "call_expression": Form(Shape.CALL, 0, -1, special=_subscript),
        "constructor_expression": Form(Shape.NEW, 0),
        "call_suffix": Form(Shape.INNER, 0),
        "value_argument": Form(Shape.INNER, "value"),
        "as_expression": Form(Shape.CAST, -1),
        **forms(Form(Shape.INNER, "expr"), "try_expression await_expression"),
        "postfix_expression": Form(Shape.INNER, "target"),
        "pattern": Form(Shape.INNER, -1),
        "array_literal": Form(Shape.LIST),
        "tuple_expression": Form(Shape.TUPLE),
        "lambda_literal": Form(Shape.FUNCTION),
        "line_string_literal": Form(Shape.STRING),
        "integer_literal": Form(Shape.LITERAL),
    },
    visibility=Visibility.PACKAGE,
    self_names=frozenset({"self"}),
    own_type_names=frozenset({"Self"}),
    constructors=frozenset({"init"}),
    is_main=is_main_method,
    implicit_self=True,
)
