"""Read a TypeScript type from its tree, since it may hold members, signatures and values."""

from collections.abc import Callable, Iterator
from functools import partial

from tree_sitter import Node

from codeloupe.languages.builders import Builder
from codeloupe.languages.dialect import child, parts, words
from codeloupe.languages.facts import CALLED, SIGNATURE, STRUCTURE, UNKNOWN, Op
from codeloupe.languages.scopes import Lazy

_MAX_DEPTH = 12
_MAX_OPTIONS = 24
_MAX_NODES = 400
# Types that have the members of their first argument, or some of them.
_UTILITIES = words("Awaited NoInfer NonNullable Omit Partial Pick Readonly Required Exclude")
_WRAPPERS = words(
    "type_annotation opting_type_annotation omitting_type_annotation adding_type_annotation "
    "parenthesized_type readonly_type optional_type constraint default_type"
)
_PRIMITIVES = words("string number boolean symbol bigint")
_PARAMETERS = words("required_parameter optional_parameter")

_Read = Callable[[Node | None], int]


def read_type(builder: Builder, node: Node | None, depth: int = 0) -> int:
    while node and node.type in _WRAPPERS:
        node = child(node, 0)
    if node is None or depth > _MAX_DEPTH:
        return UNKNOWN
    read = partial(read_type, builder, depth=depth + 1)
    if node.parent and node.parent.type == "extends_clause":
        is_name = node.type == "identifier"
        base = _name(builder, node, read) if is_name else builder.value(node)
        return with_type_arguments(builder, base, node.parent)
    reader = _READERS.get(node.type)
    return reader(builder, node, read) if reader else UNKNOWN


def with_type_arguments(builder: Builder, generic: int, holder: Node) -> int:
    arguments = tuple(map(builder.type, parts(child(holder, "type_arguments"))))
    return builder.add(Op.INDEX, "", (generic, *arguments)) if generic and arguments else generic


def _signature(builder: Builder, node: Node, read: _Read) -> int:
    """The type of a function: those of its parameters, and then that of its result."""
    taken = (
        read(child(parameter, "type"))
        for parameter in parts(child(node, "parameters"))
        if parameter.type in _PARAMETERS and builder.text(child(parameter, "pattern")) != "this"
    )
    result = read(child(node, "return_type") or child(node, "type"))
    return _built_in(builder, SIGNATURE, *taken, result)


def _built_in(builder: Builder, name: str, *arguments: int) -> int:
    return builder.add(Op.INDEX, "", (builder.add(Op.FOREIGN, name), *arguments))


def _name(builder: Builder, node: Node, read: _Read) -> int:
    first, *rest = (name.strip() for name in builder.text(node).split("."))
    return builder.path(builder.type_name(first, node.start_byte), rest)


def _primitive(builder: Builder, node: Node, read: _Read) -> int:
    name = builder.text(node)
    return builder.add(Op.FOREIGN, name) if name in _PRIMITIVES else UNKNOWN


def _generic(builder: Builder, node: Node, read: _Read) -> int:
    name = builder.text(child(node, "name"))
    arguments = [read(argument) for argument in parts(child(node, "type_arguments"))]
    if not arguments:
        return UNKNOWN
    if name in _UTILITIES:
        return arguments[0]
    if name == "Extract":
        return builder.either(reversed(arguments), Op.FIRST)
    if op := {"ReturnType": Op.CALL, "InstanceType": Op.NEW}.get(name):
        return builder.apply(Op.TYPE_OF, builder.apply(op, builder.instance(arguments[0])))
    return builder.add(Op.INDEX, "", (read(child(node, "name")), *arguments))


def _options(builder: Builder, node: Node, read: _Read) -> int:
    """A long union nests to the left, and is read as one list."""
    options: list[Node] = []
    pending = [node]
    while pending and len(options) < _MAX_OPTIONS:
        if (option := pending.pop()).type == node.type:
            pending += reversed(parts(option))
        else:
            options.append(option)
    return builder.either(map(read, options))


def _conditional(builder: Builder, node: Node, read: _Read) -> int:
    return builder.either(read(child(node, side)) for side in ("consequence", "alternative"))


def _array(builder: Builder, node: Node, read: _Read) -> int:
    return _built_in(builder, "list", read(child(node, 0)))


def _tuple(builder: Builder, node: Node, read: _Read) -> int:
    items = (read(child(item, "type") or item) for item in parts(node))
    return _built_in(builder, "tuple", *items)


def _lookup(builder: Builder, node: Node, read: _Read) -> int:
    owner, key = builder.instance(read(child(node, 0))), child(node, 1)
    name = builder.string(child(key, 0)) if key and key.type == "literal_type" else None
    found = builder.apply(Op.MEMBER, owner, name) if name else builder.apply(Op.INDEX, owner)
    return builder.apply(Op.TYPE_OF, found)


def _of_value(builder: Builder, node: Node, read: _Read) -> int:
    return builder.apply(Op.TYPE_OF, builder.value(child(node, 0)))


def _object(builder: Builder, node: Node, read: _Read) -> int:
    """It becomes a type of its own, which takes the type parameters that it mentions."""
    members = parts(node)
    if len(members) == 1 and members[0].type == "index_signature":
        return _built_in(builder, "dict", UNKNOWN, read(child(members[0], "type")))
    if not members:
        return UNKNOWN
    mentioned = {
        builder.expressions[named][1]: named
        for name in _type_names(builder, node)
        if builder.op(named := builder.type_name(name, node.start_byte)) == Op.TYPE_PARAMETER
    }
    structure = builder.unnamed(node, STRUCTURE, members_of(builder, members), tuple(mentioned))
    return builder.add(Op.INDEX, "", (structure, *mentioned.values())) if mentioned else structure


def _type_names(builder: Builder, node: Node) -> Iterator[str]:
    pending = [node]
    for _ in range(_MAX_NODES):
        if not pending:
            return
        if (inner := pending.pop()).type == "type_identifier":
            yield builder.text(inner)
        pending += inner.named_children


def members_of(builder: Builder, members: list[Node]) -> Iterator[tuple[str, Lazy]]:
    for member in members:
        if member.type != "index_signature" and not member.is_extra:
            name = builder.text(child(member, "name")).strip("'\"") or CALLED
            yield name, partial(_member_value, builder, member)


def _member_value(builder: Builder, member: Node) -> int:
    """The value of a property, method or call signature of an object type."""
    if member.type == "property_signature":
        return builder.instance(builder.type(child(member, "type")))
    if any(token.type == "get" for token in member.children):
        return builder.instance(builder.type(child(member, "return_type")))
    return builder.instance(_signature(builder, member, builder.type))


_READERS: dict[str, Callable[[Builder, Node, _Read], int]] = {
    **dict.fromkeys(words("type_identifier nested_type_identifier this_type this"), _name),
    **dict.fromkeys(words("identifier member_expression"), _name),
    **dict.fromkeys(words("union_type intersection_type"), _options),
    **dict.fromkeys(words("function_type constructor_type"), _signature),
    "predefined_type": _primitive,
    "generic_type": _generic,
    "conditional_type": _conditional,
    "array_type": _array,
    "tuple_type": _tuple,
    "lookup_type": _lookup,
    "type_query": _of_value,
    "object_type": _object,
}
