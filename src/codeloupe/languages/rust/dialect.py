"""What the syntax of Rust means to the call graph."""

from functools import partial

from tree_sitter import Node

from codeloupe.languages.builders import Binder, Builder
from codeloupe.languages.dialect import Dialect, Form, Shape, child, forms, parts
from codeloupe.languages.facts import EXPORTS, MODULE, UNKNOWN, WILDCARD, BindingKind, Op
from codeloupe.languages.grammar import split_name
from codeloupe.languages.rust.modules import RustFinder
from codeloupe.languages.scopes import Scope, ScopeKind

_KEYWORDS = ("crate", "self", "super")


def _inline_modules(scope: Scope) -> list[int]:
    """The `mod name { }` blocks around a scope, the innermost first."""
    frames = (frame for frame in scope.frames() if frame.kind is ScopeKind.NAMESPACE)
    return [frame.declaration for frame in frames if frame.declaration != MODULE]


def _path(builder: Builder, names: list[str], position: int) -> int:
    """A path, which may begin with `crate`, `self` or any number of `super`."""
    if not names:
        return UNKNOWN
    if names[0] not in _KEYWORDS:
        return builder.path(builder.name(names[0], position), names[1:])
    rest = [name for name in names if name not in _KEYWORDS]
    modules, ups = _inline_modules(builder.scopes.at(position)), names.count("super")
    if names[0] == "crate":
        start = builder.add(Op.IMPORT, "crate")
    elif ups < len(modules):
        start = builder.declared(modules[ups])
    else:
        start = builder.add(Op.IMPORT, "self" + "::super" * (ups - len(modules)))
    return builder.path(start, rest)


def _root(word: str, builder: Builder, position: int) -> int:
    return _path(builder, [word], position)


def _scoped(builder: Builder, node: Node) -> int | None:
    text = builder.text(node)
    return _path(builder, split_name(text), node.start_byte) if _is_rooted(text) else None


def _is_rooted(path: str) -> bool:
    return path.partition("::")[0] in _KEYWORDS


def _use(binder: Binder, node: Node) -> None:
    builder = binder.builder
    pending: list[tuple[Node | None, list[str]]] = [(child(node, "argument"), [])]
    while pending:
        item, prefix = pending.pop()
        if item is None:
            continue
        if item.type == "use_list":
            pending += ((part, prefix) for part in reversed(parts(item)))
            continue
        is_plain = item.type not in ("scoped_use_list", "use_as_clause", "use_wildcard")
        written = item if is_plain else child(item, 0 if item.type == "use_wildcard" else "path")
        names = prefix + split_name(builder.text(written))
        if len(names) > 1 and names[-1] == "self":
            names.pop()
        if item.type == "scoped_use_list":
            pending.append((child(item, "list"), names))
        elif names:
            name = WILDCARD if item.type == "use_wildcard" else builder.text(child(item, "alias"))
            value = partial(_path, builder, names, node.start_byte)
            binder.imported(node, name or names[-1], value)
            if _is_exported(builder, node):
                binder.member(EXPORTS, name or names[-1], value)


def _is_exported(builder: Builder, item: Node) -> bool:
    is_top = item.parent is not None and item.parent.type == "source_file"
    return is_top and builder.text(child(item, 0)) == "pub"


def _public(binder: Binder, item: Node) -> None:
    builder = binder.builder
    name = builder.text(child(item, "name"))
    if _is_exported(builder, item):
        binder.member(EXPORTS, name, partial(builder.apply, Op.NAME, MODULE, name))


def _module(binder: Binder, node: Node) -> None:
    builder = binder.builder
    around = [builder.declarations[at].name for at in _inline_modules(binder.scopes.around(node))]
    name = builder.text(child(node, "name"))
    specifier = "mod " + "/".join([*reversed(around), name])
    binder.imported(node, name, partial(builder.add, Op.IMPORT, specifier))


def _tuple_fields(binder: Binder, node: Node) -> None:
    builder, holder = binder.builder, binder.scopes.around(node).frame.declaration
    for position, field in enumerate(node.children_by_field_name("type")):
        value = partial(lambda of: builder.instance(builder.type(of)), field)
        binder.member(holder, str(position), value, BindingKind.TYPED)


def _macro_arguments(binder: Binder, tree: Node) -> None:
    """A macro's arguments are bare tokens, in which `a.b(..)` and `a::b(..)` are still calls."""
    builder = binder.builder

    def step() -> None:
        value, name, mark = UNKNOWN, None, ""
        for token in tree.children:
            if token.type in ("identifier", *_KEYWORDS):
                value, name = _next_link(builder, token, value, mark), token
            elif token.type == "token_tree" and name and builder.text(token).startswith("("):
                value = builder.call(value, [])
                if builder.text(name.prev_sibling) != "fn":
                    binder.called(name, builder.text(name), value)
                name = None
            elif token.type not in (".", "::", "?"):
                value, name = UNKNOWN, None
            mark = token.type

    binder.later(step)


def _next_link(builder: Builder, token: Node, so_far: int, mark: str) -> int:
    text = builder.text(token)
    if mark in (".", "::"):
        return so_far if text == "await" else builder.apply(Op.MEMBER, so_far, text)
    if text in _KEYWORDS and builder.text(token.next_sibling) == "::":
        return _path(builder, [text], token.start_byte)
    return builder.name(text, token.start_byte)


def _macro(builder: Builder, node: Node) -> int:
    name = builder.text(builder.name_node(child(node, "macro")))
    return builder.call(builder.outer_name(f"{name}!", node.start_byte), [])


DIALECT = Dialect(
    family="rust",
    queries=("rust/calls.scm",),
    forms={
        **forms(Shape.NAME, "identifier self field_identifier shorthand_field_identifier"),
        "field_expression": Form(Shape.MEMBER, "value", "field"),
        "scoped_identifier": Form(Shape.MEMBER, "path", "name", special=_scoped),
        "scoped_type_identifier": Form(Shape.MEMBER, "path", "name", special=_scoped),
        "call_expression": Form(Shape.CALL, "function", "arguments"),
        "macro_invocation": Form(Shape.CALL, "macro", special=_macro),
        "struct_expression": Form(Shape.NEW, "name"),
        **forms(Shape.TYPE, "type_identifier generic_type bracketed_type"),
        "generic_function": Form(Shape.INNER, "function"),
        "type_cast_expression": Form(Shape.CAST, "type"),
        "index_expression": Form(Shape.INDEX, 0),
        "try_expression": Form(Shape.UNWRAP, 0),
        "tuple_struct_pattern": Form(Shape.UNWRAP, 1),
        "if_expression": Form(Shape.EITHER, "consequence", "alternative"),
        **forms(Form(Shape.INNER, 0), "parenthesized_expression await_expression match_pattern"),
        **forms(Form(Shape.INNER, -1), "reference_expression unary_expression else_clause"),
        **forms(Form(Shape.INNER, -1), "block unsafe_block field_pattern"),
        **forms(Form(Shape.INNER, -1), "ref_pattern mut_pattern reference_pattern"),
        "array_expression": Form(Shape.LIST),
        **forms(Shape.TUPLE, "tuple_expression tuple_pattern"),
        "struct_pattern": Form(Shape.RECORD),
        "closure_expression": Form(Shape.FUNCTION),
        "string_literal": Form(Shape.STRING),
        **forms(Shape.LITERAL, "integer_literal boolean_literal"),
    },
    handlers={
        "use": _use,
        "mod": _module,
        "public": _public,
        "fields": _tuple_fields,
        "tokens": _macro_arguments,
    },
    path_roots={word: partial(_root, word) for word in _KEYWORDS},
    self_names=frozenset({"self"}),
    own_type_names=frozenset({"Self"}),
    super_names=frozenset(),
    macro_mark="!",
    is_public=lambda name, header: header.startswith("pub "),
    fields_apart=True,
    module_finder=RustFinder,
    smart_pointers=True,
)
