"""Run a dialect's query over a file and assemble its facts."""

import re
from collections import defaultdict
from functools import cache, partial
from importlib.resources import files

from tree_sitter import Node, Query, QueryCursor

from codeloupe.graph.dialect import Dialect
from codeloupe.graph.extraction.bindings import ROLES, Binder
from codeloupe.graph.extraction.definitions import bind_definitions
from codeloupe.graph.extraction.expressions import Builder
from codeloupe.graph.extraction.outline import Captures, Skeleton
from codeloupe.graph.extraction.registrations import find_registrations
from codeloupe.graph.extraction.scopes import Kind, Local
from codeloupe.graph.facts import BASE, PROPERTY, Expression, FileFacts, Op, Site, Tie
from codeloupe.reading.syntax.definitions import find_outline
from codeloupe.reading.syntax.grammar import Grammar
from codeloupe.reading.syntax.lines import Lines

_WORD = re.compile(r"[^\W\d][\w$]*")
_GROUPED = (*ROLES, "type_parameter", "alias")
_READS = (Op.NAME, Op.MEMBER, Op.DECLARATION)
_MAX_RESULTS = 12


def read_facts(text: str, language: str, grammar: Grammar, dialect: Dialect) -> FileFacts:
    lines = Lines(text)
    source = grammar.simplify(lines.source)
    root = grammar.parse(source).root_node
    nodes, groups = _captured(_query(grammar, dialect.queries), root)
    skeleton = Skeleton(find_outline(grammar, root), nodes, lines, dialect)
    builder = Builder(
        lines, source, dialect, skeleton.scopes, skeleton.declarations, skeleton.bodies
    )
    binder = Binder(builder)
    bind_definitions(binder, skeleton, nodes, groups["alias"])
    _bind_captures(binder, nodes, groups)
    binder.finish()
    callees = _add_calls(binder, nodes["call"])
    not_read = callees | binder.defined_names
    references = _references(builder, [n for n in nodes["reference"] if n.id not in not_read])
    _add_results(builder, nodes)
    registrations = find_registrations(builder, skeleton.defined, nodes)
    return FileFacts(
        language=language,
        expressions=tuple(map(Expression._make, builder.expressions)),
        declarations=tuple(builder.declarations),
        bindings=tuple(dict.fromkeys(builder.bindings)),
        calls=tuple(dict.fromkeys(binder.calls)),
        references=references,
        imports=tuple(binder.imports),
        registrations=registrations,
        error_line=builder.line(_first_error(root)) if root.has_error else 0,
        words=tuple(sorted(set(_WORD.findall(text)))) if root.has_error else (),
    )


@cache
def _query(grammar: Grammar, names: tuple[str, ...]) -> Query:
    folder = files("codeloupe.graph.languages")
    patterns = (folder.joinpath(name).read_text(encoding="utf-8") for name in names)
    return Query(grammar.language, "\n".join(patterns))


def _captured(query: Query, root: Node) -> tuple[Captures, dict[str, list[Captures]]]:
    """Lone captures by name, and matches that bind a name by role. The earliest pattern wins."""
    nodes: dict[str, list[Node]] = defaultdict(list)
    best: dict[tuple[int, bool], tuple[int, int, str, Captures]] = {}
    for pattern, captures in QueryCursor(query).matches(root):
        role = next(filter(captures.__contains__, _GROUPED), None)
        if role is None:
            for name, found in captures.items():
                nodes[name] += found
            continue
        target = captures[role][0]
        key = (target.id, role == "field")
        if key not in best or (pattern, -len(captures)) < (best[key][1], -len(best[key][3])):
            best[key] = (target.start_byte, pattern, role, captures)
    groups: dict[str, list[Captures]] = defaultdict(list)
    for _, _, role, group in sorted(best.values(), key=lambda entry: entry[:2]):
        groups[role].append(group)
    return nodes, groups


def _bind_captures(binder: Binder, nodes: Captures, groups: dict[str, list[Captures]]) -> None:
    builder = binder.builder
    for captures in groups["type_parameter"]:
        _bind_type_parameter(builder, captures["type_parameter"][0], captures.get("type", []))
    for role in ROLES:
        for captures in groups[role]:
            binder.bind(role, captures)
    for name, handler in builder.dialect.handlers.items():
        for node in nodes[name]:
            handler(binder, node)
    for node in sorted(nodes["base"], key=lambda node: node.start_byte):
        frame = builder.scopes.around(node).frame
        if frame.kind is Kind.TYPE:
            binder.member(frame.declaration, BASE, partial(builder.type, node), Tie.DEFINED)


def _bind_type_parameter(builder: Builder, node: Node, bounds: list[Node]) -> None:
    name, block = builder.text(node), builder.scopes.around(node).block

    def value() -> int:
        return builder.add(Op.TYPE_PARAMETER, name, tuple(map(builder.type, bounds)))

    # A later mention, as in a `where` clause, is the one with the bounds.
    if bounds or name not in block.frame.locals:
        block.frame.locals.setdefault(name, []).append(Local(block.start, block.end, value))
    if block.kind is Kind.TYPE:
        declaration = builder.declarations[block.declaration]
        names = tuple(dict.fromkeys((*declaration.type_parameters, name)))
        builder.declarations[block.declaration] = declaration._replace(type_parameters=names)


def _add_calls(binder: Binder, calls: list[Node]) -> set[int]:
    """Returns the ids of the nodes that are called."""
    builder = binder.builder
    callees = set()
    # Inner calls come first, so that a long chain is built link by link.
    for node in sorted(calls, key=lambda node: (node.end_byte, -node.start_byte)):
        call = builder.value(node)
        if callee := builder.unwrapped(builder.callee(node)):
            callees.add(callee.id)
        if builder.op(call) in (Op.CALL, Op.NEW):
            name = builder.name_node(callee)
            binder.called(name or node, builder.last_name(name), call)
    return callees


def _references(builder: Builder, nodes: list[Node]) -> tuple[Site, ...]:
    sites: dict[Site, None] = {}
    for node in nodes:
        read = builder.value(node)
        if builder.op(read) in _READS and (name := builder.name_node(node)):
            caller = builder.scopes.around(node).caller
            sites[Site(caller, builder.line(name), builder.last_name(name), read)] = None
    return tuple(sites)


def _add_results(builder: Builder, nodes: Captures) -> None:
    """What each function gives: its declared type, or else what it yields or returns."""
    results: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for capture in ("returns", "yield", "return"):
        for node in nodes[capture]:
            frame = builder.scopes.around(node).frame
            if frame.kind is Kind.FUNCTION:
                found = results[frame.declaration][capture]
                if capture == "returns":
                    found.append(builder.instance(builder.type(node)))
                elif len(found) < _MAX_RESULTS:
                    found.append(builder.value(node))
    for number, by_capture in results.items():
        given = builder.either(by_capture["return"])
        if by_capture["yield"]:
            given = builder.apply(Op.LIST, builder.either(by_capture["yield"]))
        result = builder.either((*by_capture["returns"], given), Op.FIRST)
        builder.declarations[number] = builder.declarations[number]._replace(value=result)
    for node in nodes["getter"]:
        frame = builder.scopes.around(node).frame
        if frame.kind is Kind.FUNCTION:
            number = frame.declaration
            builder.declarations[number] = builder.declarations[number]._replace(kind=PROPERTY)


def _first_error(node: Node) -> Node:
    while not node.is_error and (inner := next((c for c in node.children if c.has_error), None)):
        node = inner
    return node
