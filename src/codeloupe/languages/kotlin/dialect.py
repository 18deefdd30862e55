"""What the syntax of Kotlin means to the call graph."""

from functools import partial

from tree_sitter import Node

from codeloupe.languages.builders import Binder, Builder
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
from codeloupe.languages.facts import EXTENSION, UNKNOWN, Declaration, Op
from codeloupe.languages.handlers import extends, import_names
from codeloupe.languages.java.dialect import COMPONENTS
from codeloupe.languages.scopes import Local

_GIVES_RECEIVER = words("let also takeIf takeUnless use")
_GIVES_ELEMENT = words(
    "forEach onEach map mapNotNull flatMap filter filterNot find first firstOrNull last any all "
    "none count sumOf sortedBy groupBy associateBy maxByOrNull minByOrNull partition"
)
_BECOMES_THIS = words("apply run")


def _implicit_names(binder: Binder, node: Node) -> None:
    """A lambda's only parameter is `it`, and a scope function may give it another `this`."""
    builder, scope = binder.builder, binder.scopes.at(node.start_byte)
    name, subject = _scope_function(builder, node)
    first = child(node, 0)
    stated = child(first, 0) if first and first.type == "lambda_parameters" else None

    def value() -> int:
        if name in _GIVES_ELEMENT:
            return builder.apply(Op.ELEMENT, builder.value(subject))
        return builder.value(subject) if name in _GIVES_RECEIVER else UNKNOWN

    if subject and (name in _BECOMES_THIS or name == "with"):
        holder = len(builder.declarations)
        around = builder.context(scope, node.start_byte)
        builder.declarations.append(Declaration("", "", EXTENSION, 0, around))
        binder.extend(holder, partial(builder.value, subject))
        scope.receiver, scope.extension = partial(builder.declared, holder), holder
    elif stated is None:
        # A lambda that takes nothing sees the `it` of the one around it.
        if name in _GIVES_ELEMENT | _GIVES_RECEIVER or not any(
            "it" in f.locals for f in scope.frames()
        ):
            scope.locals["it"] = [Local(node.start_byte, node.end_byte, value)]
    elif name in _GIVES_RECEIVER and child(stated, 1) is None:
        scope.locals[builder.text(stated)] = [Local(node.start_byte, node.end_byte, value)]


def _scope_function(builder: Builder, function: Node) -> tuple[str, Node | None]:
    """The name of the function that a trailing lambda is given to, and what it works on."""
    call = function.parent.parent if function.parent else None
    callee = child(call, 0) if call and call.type == "call_expression" else None
    if call is None or callee is None:
        return "", None
    if callee.type == "call_expression" and builder.text(child(callee, 0)) == "with":
        return "with", next(iter(builder.arguments(callee)), None)
    return builder.text(builder.name_node(callee)), builder.receiver(call)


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
    handlers={"import": import_names, "extends": extends, "implicit": _implicit_names},
    visibility=Visibility.PACKAGE,
    constructors=frozenset({"constructor"}),
    call_method="invoke",
    is_main=is_main_method,
    implicit_self=True,
    open_scope=True,
    injects_by_type=True,
    components=COMPONENTS,
)
