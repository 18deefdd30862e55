"""What the syntax of Go means to the call graph."""

import re
from functools import partial

from tree_sitter import Node

from codeloupe.languages.builders import Binder, Builder
from codeloupe.languages.dialect import Dialect, Form, Shape, Visibility, child, forms, parts
from codeloupe.languages.facts import WILDCARD, Op
from codeloupe.languages.go.modules import GoFinder
from codeloupe.languages.handlers import variadic

_PACKAGE_NAME = re.compile(r"(?:go-)?([^/]+?)(?:[./]v\d+|[.-]go)?$")
# These may give a second value, which says whether there was a first.
_WITH_OK = frozenset({"index_expression", "type_assertion_expression", "unary_expression"})


def _call(builder: Builder, node: Node) -> int | None:
    if builder.text(child(node, "function")) not in ("new", "make"):
        return None
    return builder.instance(builder.type(next(iter(builder.arguments(node)), None)))


def _values(builder: Builder, node: Node) -> int | None:
    items = parts(node)
    if len(items) == 1 and items[0].type in _WITH_OK and node.parent:
        targets = child(node.parent, "left")
        if targets and targets != node and targets.named_child_count == 2:
            return builder.add(Op.TUPLE, "", (builder.value(items[0]), builder.literal))
    return None


def _unary(builder: Builder, node: Node) -> int | None:
    if builder.text(child(node, "operator")) == "<-":
        return builder.apply(Op.ELEMENT, builder.value(child(node, "operand")))
    return None


def _import(binder: Binder, node: Node) -> None:
    builder = binder.builder
    path = builder.string(child(node, "path")) or ""
    implied = _PACKAGE_NAME.search(path)
    name = builder.text(child(node, "name")) or (implied[1] if implied else "")
    binder.imported(node, WILDCARD if name == "." else name, partial(builder.add, Op.IMPORT, path))


def _embedded(binder: Binder, node: Node) -> None:
    """An embedded type is a field by the name of the type."""
    builder, holder = binder.builder, binder.scopes.around(node).frame.declaration
    binder.member(holder, builder.last_name(node), lambda: builder.instance(builder.type(node)))


def _type_case(binder: Binder, case: Node) -> None:
    """In a case with one type, the variable of a type switch has that type."""
    builder, types = binder.builder, case.children_by_field_name("type")
    alias = child(case.parent, "alias") if case.parent else None
    if alias and len(types) == 1:
        binder.bind_target(
            alias, "narrow", lambda: builder.instance(builder.type(types[0])), within=case
        )


DIALECT = Dialect(
    family="go",
    queries=("go/calls.scm",),
    forms={
        **forms(Shape.NAME, "identifier field_identifier"),
        "selector_expression": Form(Shape.MEMBER, "operand", "field"),
        "call_expression": Form(Shape.CALL, "function", "arguments", special=_call),
        "type_conversion_expression": Form(Shape.CALL, "type"),
        "composite_literal": Form(Shape.NEW, "type"),
        **forms(Shape.TYPE, "generic_type type_identifier qualified_type slice_type"),
        "type_assertion_expression": Form(Shape.CAST, "type"),
        "index_expression": Form(Shape.INDEX, "operand"),
        "slice_expression": Form(Shape.INNER, "operand"),
        "unary_expression": Form(Shape.INNER, "operand", special=_unary),
        **forms(Form(Shape.INNER, 0), "parenthesized_expression literal_element"),
        "expression_list": Form(Shape.TUPLE, special=_values),
        "func_literal": Form(Shape.FUNCTION),
        **forms(Shape.STRING, "interpreted_string_literal raw_string_literal"),
        **forms(Shape.LITERAL, "int_literal true false"),
    },
    handlers={
        "import": _import,
        "embedded": _embedded,
        "type_case": _type_case,
        "variadic": variadic,
    },
    visibility=Visibility.FOLDER,
    self_names=frozenset(),
    super_names=frozenset(),
    is_public=lambda name, header: name[0].isupper(),
    structural=True,
    module_finder=GoFinder,
    test_endings=("_test.go",),
)
