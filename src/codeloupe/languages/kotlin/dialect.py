"""What the syntax of Kotlin means to the call graph."""

from codeloupe.languages.dialect import Dialect, Form, Shape, Visibility, forms, is_main_method
from codeloupe.languages.handlers import extends, import_names

DIALECT = Dialect(
    family="jvm",
    queries=("kotlin/calls.scm",),
    forms={
        **forms(Shape.NAME, "identifier this_expression super_expression"),
        "navigation_expression": Form(Shape.MEMBER, 0, -1),
        "call_expression": Form(Shape.CALL, 0, -1),
        "constructor_invocation": Form(Shape.NEW, 0, -1),
        "value_argument": Form(Shape.INNER, -1),
        "callable_reference": Form(Shape.INNER, -1),
        "as_expression": Form(Shape.CAST, -1),
        "index_expression": Form(Shape.INDEX, 0),
        **forms(Form(Shape.INNER, 0), "parenthesized_expression unary_expression"),
        **forms(Shape.FUNCTION, "lambda_literal annotated_lambda"),
        "string_literal": Form(Shape.STRING),
        "number_literal": Form(Shape.LITERAL),
    },
    handlers={"import": import_names, "extends": extends},
    visibility=Visibility.PACKAGE,
    constructors=frozenset({"constructor"}),
    call_method="invoke",
    is_main=is_main_method,
    implicit_self=True,
    open_scope=True,
)
