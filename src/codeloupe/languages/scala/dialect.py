"""What the syntax of Scala means to the call graph."""

from codeloupe.languages.dialect import Dialect, Form, Shape, Visibility, forms, is_main_method
from codeloupe.languages.handlers import import_names

DIALECT = Dialect(
    family="jvm",
    queries=("scala/calls.scm",),
    forms={
        "identifier": Form(Shape.NAME),
        "field_expression": Form(Shape.MEMBER, "value", "field"),
        "call_expression": Form(Shape.CALL, "function", "arguments"),
        "instance_expression": Form(Shape.NEW, 0, "arguments"),
        "generic_function": Form(Shape.INNER, "function"),
        "if_expression": Form(Shape.EITHER, "consequence", "alternative"),
        **forms(Form(Shape.INNER, -1), "parenthesized_expression block indented_block"),
        "lambda_expression": Form(Shape.FUNCTION),
        "string": Form(Shape.STRING),
        "integer_literal": Form(Shape.LITERAL),
    },
    handlers={"import": import_names},
    visibility=Visibility.PACKAGE,
    constructors=frozenset({"this"}),
    call_method="apply",
    is_main=is_main_method,
    implicit_self=True,
    open_scope=True,
)
