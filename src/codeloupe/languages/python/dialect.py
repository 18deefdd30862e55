"""What the syntax of Python means to the call graph."""

from functools import partial

from tree_sitter import Node

from codeloupe.languages.builders import Binder, Builder
from codeloupe.languages.dialect import Dialect, Form, Shape, child, forms, parts
from codeloupe.languages.facts import DEPENDENCY, EXPORTS, UNKNOWN, WILDCARD, BindingKind, Op
from codeloupe.languages.handlers import decorator
from codeloupe.languages.python.modules import PythonFinder
from codeloupe.languages.scopes import Local

_LEAVING = frozenset(
    {"return_statement", "raise_statement", "continue_statement", "break_statement"}
)


def _call(builder: Builder, node: Node) -> int | None:
    """The built-in functions whose result depends on how their arguments are written."""
    if dependency := _dependency(builder, node):
        return dependency
    function = child(node, "function")
    end = function.end_byte if function else 0
    name = builder.between(max(node.start_byte, end - len(".TypeVar")), end).rpartition(".")[2]
    if name == "super":
        if start := next(iter(builder.arguments(node)), None):
            return builder.apply(Op.SUPER, builder.value(start))
        return builder.own(Op.SUPER, builder.scopes.around(node))
    if name not in ("cast", "getattr", "TypeVar"):
        return None
    arguments = builder.arguments(node)
    if name == "TypeVar" and arguments:
        bounds = (a for a in arguments[1:] if builder.text(child(a, "name")) in ("", "bound"))
        types = tuple(builder.type(builder.unwrapped(bound)) for bound in bounds)
        return builder.add(Op.TYPE_PARAMETER, builder.string(arguments[0]) or "", types)
    is_typing = builder.text(builder.receiver(node)) in ("", "t", "typing")
    if name == "cast" and len(arguments) == 2 and is_typing:
        declared = builder.instance(builder.type(arguments[0]))
        return builder.either((declared, builder.value(arguments[1])), Op.FIRST)
    if name == "getattr" and len(arguments) > 1 and (member := builder.string(arguments[1])):
        return builder.apply(Op.MEMBER, builder.value(arguments[0]), member)
    return None


def _dependency(builder: Builder, call: Node, of_type: int = UNKNOWN) -> int:
    """FastAPI's `Depends(provider)`. With no argument, the declared type is the provider."""
    if builder.text(builder.name_node(child(call, "function"))) not in ("Depends", "Security"):
        return UNKNOWN
    first = next(iter(builder.arguments(call)), None)
    if first is None and call.parent and call.parent.type == "typed_default_parameter":
        of_type = builder.type(child(call.parent, "type"))
    provider = builder.value(builder.unwrapped(first)) if first else of_type
    return provider and builder.apply(Op.LIST, provider, DEPENDENCY)


def _annotated(builder: Builder, node: Node) -> int:
    """`Annotated[Type, Depends(provider)]` is that type, and also asks for the provider."""
    if builder.text(builder.name_node(child(node, 0))) != "Annotated":
        return UNKNOWN
    written = parts(child(node, 1)) if node.type == "generic_type" else parts(node)[1:]
    items = [child(item, 0) or item if item.type == "type" else item for item in written]
    declared = builder.type(items[0]) if items else UNKNOWN
    asked = (_dependency(builder, item, declared) for item in items[1:] if item.type == "call")
    return builder.either((declared, *asked))


def _type(builder: Builder, node: Node) -> int:
    inner = child(node, 0) if node.type == "type" else node
    is_generic = inner is not None and inner.type in ("generic_type", "subscript")
    annotated = _annotated(builder, inner) if inner and is_generic else UNKNOWN
    return annotated or builder.type_from(builder.text(node), node.start_byte)


def _subscript(builder: Builder, node: Node) -> int | None:
    if annotated := _annotated(builder, node):
        return annotated
    index = child(node, "subscript")
    value = child(node, "value")
    if index and index.type == "slice":
        return builder.value(value)
    if index and index.type == "integer":
        return builder.apply(Op.PART, builder.value(value), builder.text(index))
    is_type = builder.text(builder.name_node(value))[:1].isupper()
    return builder.type(node) if is_type and builder.text(index)[:1].isupper() else None


def _dictionary(builder: Builder, node: Node) -> int:
    values = (builder.value(child(pair, "value")) for pair in parts(node)[:8])
    return builder.add(Op.LIST, "dict", (builder.literal, builder.either(values)))


def _import(binder: Binder, node: Node) -> None:
    builder = binder.builder
    source = "".join(builder.text(child(node, "module_name")).split())
    module = partial(builder.add, Op.IMPORT)
    if parts(node)[-1].type == "wildcard_import":
        binder.imported(node, WILDCARD, partial(module, source))
    for item in node.children_by_field_name("name"):
        name, alias = builder.text(child(item, "name") or item), builder.text(child(item, "alias"))
        if source:
            binder.imported(item, alias or name, partial(builder.path, module(source), [name]))
        else:
            binder.imported(item, alias, partial(module, name))
            if not alias:
                top, scope = name.partition(".")[0], binder.scopes.around(node)
                binder.define(scope, top, partial(module, top), node.end_byte, BindingKind.IMPORTED)


def _all(binder: Binder, node: Node) -> None:
    builder = binder.builder
    for name in filter(None, map(builder.string, parts(node))):
        binder.member(EXPORTS, name, partial(builder.outer_name, name, node.start_byte))


def _narrow(binder: Binder, test: Node) -> None:
    """Where `isinstance(name, Type)` is known to hold, the name has that type."""
    builder = binder.builder
    arguments = builder.arguments(test)
    if len(arguments) != 2 or arguments[0].type != "identifier":
        return
    frame = binder.scopes.around(test).frame
    types = parts(arguments[1]) if arguments[1].type == "tuple" else arguments[1:]

    def value() -> int:
        return builder.instance(builder.either(map(builder.value, types)))

    for start, end in _where_it_holds(binder, test):
        frame.locals.setdefault(builder.text(arguments[0]), []).append(
            Local(start, end, value, start)
        )


def _where_it_holds(binder: Binder, test: Node) -> list[tuple[int, int]]:
    ranges: list[tuple[int, int]] = []
    holds, node = True, test
    while (parent := node.parent) and len(ranges) < 8:
        if parent.type == "not_operator":
            holds = not holds
        elif parent.type == "boolean_operator":
            if (binder.builder.text(child(parent, "operator")) == "and") != holds:
                return ranges
            ranges.append((node.end_byte, parent.end_byte))
        elif parent.type != "parenthesized_expression":
            return ranges + _guarded(binder, parent, holds)
        node = parent
    return ranges


def _guarded(binder: Binder, statement: Node, holds: bool) -> list[tuple[int, int]]:
    """The code that runs only when the statement's condition is `holds`."""
    rest = [(statement.end_byte, binder.scopes.at(statement.start_byte).block.end)]
    if statement.type == "assert_statement":
        return rest * holds
    if statement.type == "conditional_expression":
        branch = child(statement, 0 if holds else -1)
        return [(branch.start_byte, branch.end_byte)] if branch else []
    body = child(statement, "consequence")
    if body is None:
        return []
    if holds:
        return [(body.start_byte, body.end_byte)]
    last = child(body, -1)
    leaves = last is not None and last.type in _LEAVING and statement.type == "if_statement"
    return [(body.end_byte, rest[0][1] if leaves else statement.end_byte)]


DIALECT = Dialect(
    family="python",
    queries=("python/calls.scm",),
    forms={
        "identifier": Form(Shape.NAME),
        "attribute": Form(Shape.MEMBER, "object", "attribute"),
        "call": Form(Shape.CALL, "function", "arguments", special=_call),
        "keyword_argument": Form(Shape.KEYWORD, "name", "value"),
        "subscript": Form(Shape.INDEX, "value", special=_subscript),
        "boolean_operator": Form(Shape.EITHER, "left", "right"),
        "conditional_expression": Form(Shape.EITHER, 0, -1),
        "assignment": Form(Shape.INNER, "right"),
        "named_expression": Form(Shape.INNER, "value"),
        "dictionary": Form(Shape.LITERAL, special=_dictionary),
        **forms(Form(Shape.INNER, 0), "parenthesized_expression await as_pattern_target"),
        **forms(Shape.LIST, "list set list_pattern"),
        **forms(Form(Shape.LIST, "body"), "list_comprehension set_comprehension"),
        "generator_expression": Form(Shape.LIST, "body"),
        **forms(Shape.TUPLE, "tuple expression_list pattern_list tuple_pattern"),
        "generic_type": Form(Shape.TYPE, special=_annotated),
        "lambda": Form(Shape.FUNCTION),
        "string": Form(Shape.STRING),
        **forms(Shape.LITERAL, "integer float true false concatenated_string"),
        **forms(Shape.LITERAL, "dictionary_comprehension comparison_operator not_operator"),
        **forms(Shape.LITERAL, "list_splat_pattern dictionary_splat_pattern"),
    },
    handlers={"import": _import, "all": _all, "isinstance": _narrow, "decorator": decorator},
    self_names=frozenset(),
    own_type_names=frozenset({"Self"}),
    super_names=frozenset(),
    constructors=frozenset({"__init__"}),
    call_method="__call__",
    is_public=lambda name, header: not name.startswith("_"),
    class_scope=True,
    optional_types=True,
    assignment_declares=True,
    read_type=_type,
    module_finder=PythonFinder,
    union_types=frozenset({"Union", "Optional"}),
    class_types=frozenset({"type", "Type"}),
)
