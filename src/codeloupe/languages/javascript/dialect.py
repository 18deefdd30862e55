"""What the syntax of JavaScript means to the call graph."""

import re
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from codeloupe.languages.builders import Binder, Builder
from codeloupe.languages.dialect import Dialect, Form, Shape, child, forms, parts
from codeloupe.languages.facts import EXPORTS, WILDCARD, BindingKind, Op
from codeloupe.languages.handlers import decorator
from codeloupe.languages.javascript.callbacks import callback_parameter, function_literal
from codeloupe.languages.javascript.modules import NodeFinder
from codeloupe.languages.javascript.narrowing import narrow
from codeloupe.languages.scopes import Lazy

_COMMONJS_EXPORT = re.compile(r"module\.exports|(?:module\.)?exports\.([\w$]+)")


def required(builder: Builder, node: Node) -> int | None:
    if builder.text(child(node, "function")) not in ("require", "import"):
        return None
    specifier = builder.string(next(iter(builder.arguments(node)), None))
    return builder.add(Op.IMPORT, specifier) if specifier else builder.literal


def _identifier(builder: Builder, node: Node) -> int | None:
    return builder.add(Op.IMPORT, "") if builder.text(node) == "exports" else None


def _member(builder: Builder, node: Node) -> int | None:
    is_exports = node.end_byte - node.start_byte == len("module.exports")
    return builder.add(Op.IMPORT, "") if is_exports and node.text == b"module.exports" else None


def _binary(builder: Builder, node: Node) -> int | None:
    operator = builder.text(child(node, "operator"))
    if operator == "&&":
        return builder.value(child(node, "right"))
    return None if operator in ("||", "??") else builder.literal


def _spread(builder: Builder, node: Node) -> int | None:
    is_in_array = node.parent is not None and node.parent.type == "array"
    return builder.apply(Op.ELEMENT, builder.value(child(node, 0))) if is_in_array else None


def _require(binder: Binder, node: Node) -> None:
    binder.imported(node, "", partial(binder.builder.value, node))


def _from(builder: Builder, statement: Node, *names: str) -> Lazy:
    module = builder.add(Op.IMPORT, builder.string(child(statement, "source")) or "?")
    return partial(builder.path, module, names)


def _import(binder: Binder, node: Node) -> None:
    builder = binder.builder
    clause = child(node, 0)
    if clause and clause.type == "import_require_clause":
        binder.imported(node, builder.text(child(clause, 0)), _from(builder, clause))
        return
    binder.imported(node, "", _from(builder, node))
    for item in parts(clause) if clause and clause.type == "import_clause" else ():
        if item.type == "identifier":
            binder.imported(node, builder.text(item), _from(builder, node, "default"))
        elif item.type == "namespace_import":
            binder.imported(node, builder.text(child(item, 0)), _from(builder, node))
        else:
            for name, alias in _specifiers(builder, item):
                binder.imported(node, alias, _from(builder, node, name))


def _specifiers(builder: Builder, clause: Node) -> list[tuple[str, str]]:
    names = [(child(item, "name"), child(item, "alias")) for item in parts(clause)]
    return [(builder.text(name), builder.text(alias or name)) for name, alias in names]


def _export(binder: Binder, node: Node) -> None:
    builder, first = binder.builder, child(node, 0)
    if first is None or binder.scopes.at(node.start_byte - 1).frame is not binder.scopes.module:
        return
    here = partial(builder.outer_name, position=node.start_byte - 1)
    has_source = child(node, "source") is not None
    is_default = any(token.type in ("default", "=") for token in node.children)
    if first.type == "export_clause":
        for name, alias in _specifiers(builder, first):
            if has_source:
                binder.imported(node, alias, _from(builder, node, name), EXPORTS)
            else:
                binder.member(EXPORTS, alias, partial(here, name))
    elif has_source:
        name = builder.text(child(first, 0)) if first.type == "namespace_export" else WILDCARD
        binder.imported(node, name, _from(builder, node), EXPORTS)
    elif declaration := child(node, "declaration"):
        for name in map(builder.text, _declared_names(declaration)):
            binder.member(EXPORTS, "default" if is_default else name, partial(here, name))
    elif is_default:
        _export_whole(binder, child(node, "value") or first, is_spread=not child(node, "value"))


def _declared_names(declaration: Node) -> Iterator[Node]:
    """Also those in `declare const a` and in `const { a, b: [c] } = d`."""
    pending = [declaration]
    while pending:
        node = pending.pop()
        if "identifier" in node.type:
            yield node
        else:
            inner = child(node, "name") or child(node, "value") or child(node, "left")
            pending += [inner] if inner else reversed(parts(node))


def _export_whole(binder: Binder, value: Node | None, is_spread: bool) -> None:
    lazy = partial(binder.builder.value, value)
    binder.member(EXPORTS, "default", lazy, BindingKind.DEFINED)
    if is_spread:
        binder.member(EXPORTS, WILDCARD, lazy)


def _commonjs_export(binder: Binder, node: Node) -> None:
    builder, value = binder.builder, child(node, "right")
    target = _COMMONJS_EXPORT.fullmatch(builder.text(child(node, "left")))
    if target and target[1]:
        binder.member(EXPORTS, target[1], partial(builder.value, value))
    elif target:
        # In `var app = module.exports = {}`, the members come later, by way of the variable.
        outer = node.parent
        while outer and outer.type == "assignment_expression":
            outer = outer.parent
        is_named = outer is not None and outer.type == "variable_declarator"
        _export_whole(binder, child(outer, "name") if outer and is_named else value, True)


_LITERALS = "arrow_function function_expression"

DIALECT = Dialect(
    family="javascript",
    queries=("javascript/common_calls.scm", "javascript/calls.scm", "javascript/jsx_calls.scm"),
    forms={
        "identifier": Form(Shape.NAME, special=_identifier),
        **forms(Shape.NAME, "this super property_identifier private_property_identifier"),
        **forms(Shape.NAME, "shorthand_property_identifier shorthand_property_identifier_pattern"),
        "member_expression": Form(Shape.MEMBER, "object", "property", special=_member),
        "call_expression": Form(Shape.CALL, "function", "arguments", special=required),
        "new_expression": Form(Shape.NEW, "constructor", "arguments"),
        **forms(Form(Shape.CALL, "name"), "jsx_opening_element jsx_self_closing_element"),
        **forms(Form(Shape.KEYWORD, "key", "value"), "pair pair_pattern"),
        "subscript_expression": Form(Shape.INDEX, "object"),
        "binary_expression": Form(Shape.EITHER, "left", "right", special=_binary),
        "ternary_expression": Form(Shape.EITHER, "consequence", "alternative"),
        "assignment_expression": Form(Shape.INNER, "right"),
        **forms(Form(Shape.INNER, "left"), "assignment_pattern object_assignment_pattern"),
        **forms(Form(Shape.INNER, 0), "parenthesized_expression await_expression"),
        **forms(Form(Shape.INNER, 0), "non_null_expression satisfies_expression"),
        "sequence_expression": Form(Shape.INNER, -1),
        "as_expression": Form(Shape.CAST, 1, 0),
        "spread_element": Form(Shape.UNWRAP, 0, special=_spread),
        "rest_pattern": Form(Shape.INNER, 0),
        **forms(Shape.LIST, "array array_pattern"),
        **forms(Shape.RECORD, "object object_pattern"),
        **forms(Form(Shape.FUNCTION, special=function_literal), _LITERALS),
        **forms(Shape.FUNCTION, "generator_function method_definition class"),
        **forms(Shape.STRING, "string template_string"),
        **forms(Shape.LITERAL, "number true false regex"),
    },
    handlers={
        "import": _import,
        "require": _require,
        "export": _export,
        "commonjs": _commonjs_export,
        "decorator": decorator,
        "condition": narrow,
    },
    callback_parameter=callback_parameter,
    explicit_exports=True,
    constructors=frozenset({"constructor"}),
    open_objects=True,
    open_scope=True,
    module_finder=NodeFinder,
)
