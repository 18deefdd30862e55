"""What the syntax of C++ means to the call graph."""

from dataclasses import replace
from functools import partial

from tree_sitter import Node

from codeloupe.languages.builders import Binder, Builder
from codeloupe.languages.c.dialect import DIALECT as C_DIALECT
from codeloupe.languages.dialect import Form, Shape, child, forms
from codeloupe.languages.facts import CONSTRUCTOR, WILDCARD, Op


def _using(binder: Binder, node: Node) -> None:
    builder, target = binder.builder, child(node, -1)
    is_namespace = node.type == "using_declaration" and node.children[1].type == "namespace"
    name = builder.text(child(node, "name")) or builder.last_name(target)
    binder.imported(node, WILDCARD if is_namespace else name, partial(builder.type, target))


def _constructed(binder: Binder, declarator: Node) -> None:
    """`Type name(arguments);` runs a constructor."""
    builder = binder.builder
    written = child(declarator.parent, "type") if declarator.parent else None

    def step() -> None:
        if written and (made := builder.type(written)):
            binder.called(written, builder.last_name(written), builder.call(made, [], Op.NEW))

    if binder.scopes.around(declarator).frame.is_code:
        binder.later(step)


def _initializer(builder: Builder, node: Node) -> int:
    """In `: Base(x), field(y)`, only a class has a constructor to find."""
    owner = builder.outer_name(builder.text(builder.name_node(child(node, 0))), node.start_byte)
    return builder.call(builder.apply(Op.MEMBER, owner, CONSTRUCTOR), [])


DIALECT = replace(
    C_DIALECT,
    queries=("cpp/calls.scm", "c/calls.scm"),
    forms={
        **C_DIALECT.forms,
        "this": Form(Shape.NAME),
        "primitive_type": Form(Shape.LITERAL),
        **forms(Shape.TYPE, "qualified_identifier template_function"),
        "template_method": Form(Shape.INNER, "name"),
        **forms(Form(Shape.INNER, 0), "dependent_name reference_declarator"),
        "subscript_expression": Form(Shape.INDEX, "argument"),
        "new_expression": Form(Shape.NEW, "type", "arguments"),
        "compound_literal_expression": Form(Shape.NEW, "type"),
        "field_initializer": Form(Shape.CALL, 0, special=_initializer),
        "lambda_expression": Form(Shape.FUNCTION),
    },
    handlers={**C_DIALECT.handlers, "using": _using, "constructed": _constructed},
    self_names=frozenset({"this"}),
    call_method="operator()",
    implicit_self=True,
    named_constructors=True,
    nested_packages=True,
)
