"""What the syntax of C# means to the call graph."""

from functools import partial

from tree_sitter import Node

from codeloupe.languages.builders import Binder, Builder
from codeloupe.languages.dialect import Dialect, Form, Shape, Visibility, child, forms
from codeloupe.languages.facts import CONSTRUCTOR, MODULE, UNKNOWN, WILDCARD, BindingKind, Op
from codeloupe.languages.handlers import coalescing, extends

_MAX_CHAIN = 32


def _using(binder: Binder, node: Node) -> None:
    builder = binder.builder
    target = builder.text(child(node, -1)).removeprefix("global::")
    value = partial(builder.type_from, f"::{target}", node.start_byte)
    name = builder.text(child(node, "name")) or WILDCARD
    binder.imported(node, name, value)
    if node.children[0].type == "global":
        binder.member(MODULE, name, value, BindingKind.DEFINED)


def _binding(builder: Builder, node: Node) -> int:
    """The `.b` in `a?.b`, whose receiver stands further out."""
    outer = node
    for _ in range(_MAX_CHAIN):
        if outer.parent is None:
            break
        inner, outer = outer, outer.parent
        if outer.type == "conditional_access_expression" and inner != child(outer, "condition"):
            receiver = builder.value(child(outer, "condition"))
            return builder.apply(Op.MEMBER, receiver, builder.text(builder.name_node(node)))
    return UNKNOWN


def _initializer(builder: Builder, node: Node) -> int:
    """`: base(..)` and `: this(..)`."""
    op = Op.SUPER if any(token.type == "base" for token in node.children) else Op.SELF
    owner = builder.own(op, builder.scopes.around(node))
    return builder.call(builder.apply(Op.MEMBER, owner, CONSTRUCTOR), builder.arguments(node))


def _target_typed(builder: Builder, node: Node) -> int:
    """`Type name = new()`."""
    holder = node.parent
    if holder and holder.type == "variable_declarator":
        holder = holder.parent
    made = builder.type(child(holder, "type")) if holder else UNKNOWN
    return made and builder.call(made, builder.arguments(node), Op.NEW)


DIALECT = Dialect(
    family="csharp",
    queries=("csharp/calls.scm",),
    forms={
        **forms(Shape.NAME, "identifier this base implicit_parameter"),
        "member_access_expression": Form(Shape.MEMBER, "expression", "name"),
        "member_binding_expression": Form(Shape.MEMBER, None, "name", special=_binding),
        "invocation_expression": Form(Shape.CALL, "function", "arguments"),
        "constructor_initializer": Form(Shape.CALL, None, 0, special=_initializer),
        "object_creation_expression": Form(Shape.NEW, "type", "arguments"),
        "implicit_object_creation_expression": Form(Shape.NEW, None, 0, special=_target_typed),
        "argument": Form(Shape.KEYWORD, "name", -1),
        "generic_name": Form(Shape.INNER, 0, special=lambda builder, node: builder.type(node)),
        "cast_expression": Form(Shape.CAST, "type", "value"),
        "as_expression": Form(Shape.CAST, "right"),
        "element_access_expression": Form(Shape.INDEX, "expression"),
        "conditional_expression": Form(Shape.EITHER, "consequence", "alternative"),
        "binary_expression": Form(Shape.EITHER, "left", "right", special=coalescing),
        "conditional_access_expression": Form(Shape.INNER, -1),
        **forms(Form(Shape.INNER, 0), "parenthesized_expression await_expression"),
        "postfix_unary_expression": Form(Shape.INNER, 0),
        "lambda_expression": Form(Shape.FUNCTION),
        "string_literal": Form(Shape.STRING),
        **forms(Shape.LITERAL, "predefined_type typeof_expression interpolated_string_expression"),
    },
    handlers={"using": _using, "extends": extends},
    injects_by_type=True,
    visibility=Visibility.PACKAGE,
    super_names=frozenset({"base"}),
    is_main=lambda name: name.endswith(".Main"),
    implicit_self=True,
    named_constructors=True,
    open_types=True,
    nested_packages=True,
)
