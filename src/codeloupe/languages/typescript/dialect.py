"""What the syntax of TypeScript means to the call graph."""

from dataclasses import replace
from functools import partial

from tree_sitter import Node

from codeloupe.languages.builders import Binder, Builder
from codeloupe.languages.dialect import Form, Shape, child, parts, words
from codeloupe.languages.facts import GUARDED, TYPE_ARGUMENT, BindingKind, Op
from codeloupe.languages.javascript.dialect import DIALECT as JAVASCRIPT_DIALECT
from codeloupe.languages.javascript.dialect import required
from codeloupe.languages.scopes import ScopeKind
from codeloupe.languages.typescript.types import members_of, read_type, with_type_arguments

_SIGNATURES = words("call_signature construct_signature")
_MAX_OVERLOADS = 4
"""Later ones mostly repeat the first with more parameters."""


def _call(builder: Builder, node: Node) -> int | None:
    written = parts(child(node, "type_arguments"))
    if not written:
        return required(builder, node)
    types = (builder.instance(builder.type(argument)) for argument in written)
    operands = (
        builder.value(child(node, "function")),
        *map(builder.value, builder.arguments(node)),
        *(builder.apply(Op.KEYWORD, of_type, TYPE_ARGUMENT) for of_type in types),
    )
    return builder.add(Op.CALL, "", operands)


def _new(builder: Builder, node: Node) -> int | None:
    made = with_type_arguments(builder, builder.value(child(node, "constructor")), node)
    return builder.call(made, builder.arguments(node), Op.NEW) if made else None


def _assertion(builder: Builder, node: Node) -> int:
    """`<Type>value`."""
    stated = builder.instance(builder.type(next(iter(parts(child(node, 0))), None)))
    return builder.either((stated, builder.value(child(node, 1))), Op.FIRST)


def _call_signatures(binder: Binder, body: Node) -> None:
    """Bind the call signatures of an interface or an object type."""
    frame = binder.scopes.around(body).frame
    if frame.kind is not ScopeKind.TYPE:
        return
    signatures = [member for member in parts(body) if member.type in _SIGNATURES]
    for name, value in members_of(binder.builder, signatures[:_MAX_OVERLOADS]):
        binder.member(frame.declaration, name, value, BindingKind.TYPED)


def _type_guard(binder: Binder, node: Node) -> None:
    builder, scope = binder.builder, binder.scopes.around(node)
    if scope.kind is ScopeKind.FUNCTION:
        guarded = partial(builder.type, child(node, "type"))
        binder.member(scope.declaration, GUARDED, lambda: builder.instance(guarded()))


DIALECT = replace(
    JAVASCRIPT_DIALECT,
    queries=("typescript/calls.scm", "javascript/common_calls.scm"),
    forms={
        **JAVASCRIPT_DIALECT.forms,
        "call_expression": Form(Shape.CALL, "function", "arguments", special=_call),
        "new_expression": Form(Shape.NEW, "constructor", "arguments", special=_new),
        "type_assertion": Form(Shape.CAST, special=_assertion),
        "instantiation_expression": Form(Shape.INNER, 0),
    },
    handlers={
        **JAVASCRIPT_DIALECT.handlers,
        "call_signatures": _call_signatures,
        "type_guard": _type_guard,
    },
    read_type=read_type,
    types_apart=True,
    injects_by_type=True,
    components=words("Injectable injectable Controller Resolver Component Directive Service"),
)
