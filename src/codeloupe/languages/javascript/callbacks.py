"""Function literals: what each returns, and the types that its place gives its parameters."""

from collections.abc import Iterator

from tree_sitter import Node

from codeloupe.languages.builders import Builder
from codeloupe.languages.dialect import child, parts, words
from codeloupe.languages.facts import ANONYMOUS, CALLED, SIGNATURE, UNKNOWN, Op

_MAX_DEPTH = 8
_MAX_RETURNS = 6
_FUNCTIONS = words(
    "arrow_function function_expression generator_function method_definition "
    "function_declaration generator_function_declaration"
)
_PASSES_THROUGH = words(
    "parenthesized_expression ternary_expression binary_expression await_expression "
    "non_null_expression"
)
_DECLARES = words("variable_declarator public_field_definition required_parameter")
_HOLDS_STATEMENTS = ("_statement", "_clause", "_block", "switch_body", "_case", "_default")
# The methods of arrays, sets and maps, with the parameters of the callback that get an item.
_GIVES_ITEMS = {
    **dict.fromkeys(words("forEach map flatMap filter some every"), (0,)),
    **dict.fromkeys(words("find findIndex findLast findLastIndex"), (0,)),
    **dict.fromkeys(words("reduce reduceRight"), (1,)),
    **dict.fromkeys(words("sort toSorted"), (0, 1)),
}


def function_literal(builder: Builder, node: Node) -> int | None:
    """One that is no definition is an object that can be called."""
    if builder.is_definition(node):
        return None

    def signature() -> int:
        declared = builder.instance(builder.type(child(node, "return_type")))
        given = builder.either(map(builder.value, _returned(node)))
        return builder.apply(Op.LIST, builder.either((declared, given), Op.FIRST), SIGNATURE)

    return builder.unnamed(node, ANONYMOUS, [(CALLED, signature)])


def _returned(function: Node) -> Iterator[Node | None]:
    body = child(function, "body")
    if body is None or body.type != "statement_block":
        yield body
        return
    pending, found = [body], 0
    while pending and found < _MAX_RETURNS:
        statement = pending.pop()
        if statement.type == "return_statement":
            found += 1
            yield child(statement, 0)
        else:
            pending += (part for part in parts(statement) if part.type.endswith(_HOLDS_STATEMENTS))


def callback_parameter(builder: Builder, parameter: Node, position: int) -> int:
    function = _function_around(parameter)
    if function is None:
        return UNKNOWN
    expected = _expected(builder, function)
    stated = expected and builder.apply(Op.TAKES, expected, str(position))
    return builder.either((stated, _from_receiver(builder, function, position)), Op.FIRST)


def _from_receiver(builder: Builder, function: Node, position: int) -> int:
    """What a built-in method hands to its callback. A promise stands for its own result."""
    arguments = function.parent
    call = arguments.parent if arguments and arguments.type == "arguments" else None
    if call is None or call.type != "call_expression" or builder.arguments(call)[0] != function:
        return UNKNOWN
    receiver = builder.receiver(call)
    name = builder.text(builder.name_node(child(call, "function"))) if receiver else ""
    if name == "then" and position == 0:
        return builder.value(receiver)
    if position in _GIVES_ITEMS.get(name, ()):
        return builder.apply(Op.INDEX, builder.value(receiver))
    return UNKNOWN


def _function_around(node: Node) -> Node | None:
    around = node.parent
    while around and around.type not in _FUNCTIONS:
        around = around.parent
    return around


def _expected(builder: Builder, node: Node, depth: int = 0) -> int:
    """A value of the type that is declared for the place where an expression stands."""
    parent = node.parent
    if parent is None or depth > _MAX_DEPTH:
        return UNKNOWN

    def of(outer: Node | None, op: Op, text: str = "") -> int:
        expected = _expected(builder, outer, depth + 1) if outer else UNKNOWN
        return expected and builder.apply(op, expected, text)

    match parent.type:
        case kind if kind in _PASSES_THROUGH:
            return _expected(builder, parent, depth + 1)
        case kind if kind in _DECLARES:
            return builder.instance(builder.type(child(parent, "type")))
        case "as_expression" | "satisfies_expression":
            stated = builder.instance(builder.type(child(parent, 1)))
            return stated or _expected(builder, parent, depth + 1)
        case "arguments" if parent.parent:
            return _expected_argument(builder, parent.parent, node)
        case "assignment_expression":
            return builder.value(child(parent, "left"))
        case "pair":
            return of(parent.parent, Op.MEMBER, builder.text(child(parent, "key")).strip("'\""))
        case "object":
            return of(parent, Op.MEMBER, builder.text(child(node, "name")))
        case "array":
            return of(parent, Op.INDEX)
        case "return_statement" | "arrow_function" if function := _function_around(node):
            stated = builder.instance(builder.type(child(function, "return_type")))
            return stated or of(function, Op.CALL)
    return UNKNOWN


def _expected_argument(builder: Builder, call: Node, argument: Node) -> int:
    """Only earlier arguments may fix type parameters, so that no callback waits for itself."""
    op, _, operands = builder.expressions[builder.value(call)]
    arguments = builder.arguments(call)
    if op not in (Op.CALL, Op.NEW) or argument not in arguments:
        return UNKNOWN
    position = arguments.index(argument)
    type_arguments = operands[1 + len(arguments) :]
    return builder.add(Op.EXPECTED, str(position), (*operands[: 1 + position], *type_arguments))
