"""What the syntax of C means to the call graph."""

from codeloupe.languages.dialect import Dialect, Form, Shape, Visibility, forms
from codeloupe.languages.handlers import include

DIALECT = Dialect(
    family="c",
    queries=("c/calls.scm",),
    forms={
        **forms(Shape.NAME, "identifier field_identifier"),
        "field_expression": Form(Shape.MEMBER, "argument", "field"),
        "call_expression": Form(Shape.CALL, "function", "arguments"),
        "cast_expression": Form(Shape.CAST, "type", "value"),
        "subscript_expression": Form(Shape.INNER, "argument"),
        "conditional_expression": Form(Shape.EITHER, "consequence", "alternative"),
        "pointer_expression": Form(Shape.INNER, "argument"),
        **forms(Form(Shape.INNER, "declarator"), "pointer_declarator array_declarator"),
        "parenthesized_expression": Form(Shape.INNER, 0),
        "string_literal": Form(Shape.STRING),
        "number_literal": Form(Shape.LITERAL),
    },
    handlers={"include": include},
    visibility=Visibility.PACKAGE,
    self_names=frozenset(),
    super_names=frozenset(),
    is_public=lambda name, header: "static" not in header.split(),
    file_private=True,
    header_endings=(".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp"),
    smart_pointers=True,
)
