"""What the syntax of PHP means to the call graph."""

import re
from functools import partial

from tree_sitter import Node

from codeloupe.languages.builders import Binder, Builder
from codeloupe.languages.dialect import Dialect, Form, Shape, Visibility, child, forms
from codeloupe.languages.facts import UNKNOWN, BindingKind, Op
from codeloupe.languages.handlers import coalescing, import_names, include

_VARIABLE_TYPE = re.compile(r"@var\s+([^\s$*]+)")


def _class_constant(builder: Builder, node: Node) -> int:
    is_class = builder.text(child(node, -1)) == "class"
    return builder.value(child(node, 0)) if is_class else builder.literal


def _array(builder: Builder, node: Node) -> int | None:
    """`[Type::class, 'method']` and `[$this, 'method']` name a method."""
    owner, name = child(node, 0), builder.string(child(node, 1))
    is_owner = builder.text(owner) == "$this" or builder.text(owner).endswith("::class")
    return builder.apply(Op.MEMBER, builder.value(owner), name) if name and is_owner else None


def _variable(builder: Builder, node: Node) -> int | None:
    """A variable that nothing in sight assigns is not the name of something foreign."""
    value = builder.name(builder.text(node), node.start_byte)
    is_in_code = builder.scopes.around(node).frame.is_code
    return UNKNOWN if is_in_code and builder.op(value) == Op.NAME else value


def _documented_field(binder: Binder, node: Node) -> None:
    builder = binder.builder
    declaration = node.parent
    comment = declaration.prev_named_sibling if declaration else None
    if comment and comment.is_extra and (stated := _VARIABLE_TYPE.search(builder.text(comment))):
        of_type = partial(builder.type_from, stated[1], node.start_byte)
        holder = binder.scopes.around(node).frame.declaration
        name = builder.text(child(node, "name")).lstrip("$")
        binder.member(holder, name, lambda: builder.instance(of_type()), BindingKind.TYPED)


DIALECT = Dialect(
    family="php",
    queries=("php/calls.scm",),
    forms={
        **forms(Shape.NAME, "name relative_scope"),
        "variable_name": Form(Shape.NAME, special=_variable),
        "qualified_name": Form(Shape.TYPE),
        **forms(
            Form(Shape.MEMBER, "object", "name"),
            "member_access_expression nullsafe_member_access_expression",
        ),
        "scoped_property_access_expression": Form(Shape.MEMBER, "scope", "name"),
        "function_call_expression": Form(Shape.CALL, "function", "arguments"),
        **forms(
            Form(Shape.METHOD_CALL, "object", "arguments", "name"),
            "member_call_expression nullsafe_member_call_expression",
        ),
        "scoped_call_expression": Form(Shape.METHOD_CALL, "scope", "arguments", "name"),
        "object_creation_expression": Form(Shape.NEW, 0, 1),
        "argument": Form(Shape.KEYWORD, "name", -1),
        "subscript_expression": Form(Shape.INDEX, 0),
        "conditional_expression": Form(Shape.EITHER, -2, -1),
        "binary_expression": Form(Shape.EITHER, "left", "right", special=coalescing),
        **forms(Form(Shape.INNER, 0), "parenthesized_expression clone_expression"),
        "array_element_initializer": Form(Shape.INNER, -1),
        "class_constant_access_expression": Form(Shape.INNER, 0, special=_class_constant),
        "array_creation_expression": Form(Shape.LIST, special=_array),
        **forms(Shape.FUNCTION, "anonymous_function arrow_function"),
        **forms(Shape.STRING, "string encapsed_string"),
    },
    handlers={"import": import_names, "include": include, "documented": _documented_field},
    visibility=Visibility.PACKAGE,
    self_names=frozenset({"$this"}),
    own_type_names=frozenset({"self", "static"}),
    super_names=frozenset({"parent"}),
    constructors=frozenset({"__construct"}),
    sigil="$",
    call_method="__invoke",
    assignment_declares=True,
    fields_apart=True,
)
