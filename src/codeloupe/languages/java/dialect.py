"""What the syntax of Java means to the call graph."""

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
    words,
)
from codeloupe.languages.facts import CONSTRUCTOR, Op
from codeloupe.languages.handlers import import_names, variadic


def _constructor_reference(builder: Builder, node: Node) -> int | None:
    if node.children[-1].type != "new":
        return None
    return builder.apply(Op.MEMBER, builder.value(child(node, 0)), CONSTRUCTOR)


def _outer_instance(builder: Builder, node: Node) -> int | None:
    """`Outer.this`."""
    if builder.text(child(node, "field")) != "this":
        return None
    return builder.apply(Op.SELF, builder.value(child(node, "object")))


COMPONENTS = words(
    "Component Service Repository Controller RestController Configuration ControllerAdvice "
    "RestControllerAdvice Named Singleton ApplicationScoped RequestScoped Stateless"
)

DIALECT = Dialect(
    family="jvm",
    injects_by_type=True,
    components=COMPONENTS,
    queries=("java/calls.scm",),
    forms={
        **forms(Shape.NAME, "identifier this super"),
        "field_access": Form(Shape.MEMBER, "object", "field", special=_outer_instance),
        "method_reference": Form(Shape.MEMBER, 0, -1, special=_constructor_reference),
        "method_invocation": Form(Shape.METHOD_CALL, "object", "arguments", "name"),
        "explicit_constructor_invocation": Form(Shape.CALL, "constructor", "arguments"),
        "object_creation_expression": Form(Shape.NEW, "type", "arguments"),
        "cast_expression": Form(Shape.CAST, "type", "value"),
        "array_access": Form(Shape.INDEX, "array"),
        "ternary_expression": Form(Shape.EITHER, "consequence", "alternative"),
        "parenthesized_expression": Form(Shape.INNER, 0),
        "lambda_expression": Form(Shape.FUNCTION),
        "string_literal": Form(Shape.STRING),
        **forms(Shape.LITERAL, "class_literal binary_expression"),
    },
    handlers={"import": import_names, "variadic": variadic},
    visibility=Visibility.PACKAGE,
    is_main=is_main_method,
    implicit_self=True,
    named_constructors=True,
    fields_apart=True,
)
