"""Run a dialect's query over a file and assemble its facts."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from operator import attrgetter

from tree_sitter import Node, Query, QueryCursor

from codeloupe.graph.extraction.bindings import ROLES, NameBinder
from codeloupe.graph.extraction.definitions import bind_definitions
from codeloupe.graph.extraction.expressions import ExpressionBuilder
from codeloupe.graph.extraction.injections import find_injections, find_providers
from codeloupe.graph.extraction.outline import Captures, FileOutline
from codeloupe.graph.extraction.registrations import find_registrations
from codeloupe.languages.dialect import Dialect
from codeloupe.languages.facts import (
    ALIAS_PARAMETER,
    BASE,
    PROPERTY,
    BindingKind,
    Expression,
    FileFacts,
    Op,
    Site,
)
from codeloupe.languages.grammar import Grammar, read_queries
from codeloupe.languages.scopes import Local, ScopeKind
from codeloupe.reading.syntax.definitions import outline_of
from codeloupe.reading.syntax.lines import Lines

_WORD = re.compile(r"[^\W\d][\w$]*")
_GROUPED = frozenset({*ROLES, "type_parameter", "alias"})
_CALLS = (Op.CALL, Op.NEW)
_READS = (Op.NAME, Op.MEMBER, Op.DECLARATION)
_MAX_RESULTS = 12


def read_facts(text: str, language: str, grammar: Grammar, dialect: Dialect) -> FileFacts:
    lines = Lines(text)
    source = grammar.simplify(lines.source)
    root = grammar.parse(source).root_node
    query, own_start = _query(grammar, dialect.queries)
    matches = QueryCursor(query).matches(root)
    nodes, groups = _captured(match for match in matches if match[0] >= own_start)
    outline = outline_of(grammar, (match for match in matches if match[0] < own_start))
    file = FileOutline(outline, nodes, lines, dialect)
    builder = ExpressionBuilder(lines, source, dialect, file.scopes, file.declarations, file.bodies)
    binder = NameBinder(builder)
    bind_definitions(binder, file, nodes, groups["alias"])
    _bind_captures(binder, nodes, groups)
    binder.finish()
    callees, named_calls = _add_calls(binder, nodes["call"])
    not_read = callees | binder.defined_names
    references = _references(builder, [n for n in nodes["reference"] if n.id not in not_read])
    references += tuple(_handed_over(builder, file, nodes["detached"]))
    _add_results(builder, nodes)
    registrations = find_registrations(builder, file.defined, nodes, named_calls)
    injections, providers = find_injections(builder, nodes), find_providers(binder, nodes)
    builder.finish()
    return FileFacts(
        language=language,
        expressions=tuple(map(partial(tuple.__new__, Expression), builder.expressions)),
        declarations=tuple(builder.declarations),
        bindings=tuple(dict.fromkeys(builder.bindings)),
        calls=tuple(dict.fromkeys(binder.calls)),
        references=references,
        imports=tuple(binder.imports),
        fields=tuple(sorted(binder.fields)),
        injections=injections,
        providers=providers,
        registrations=registrations,
        error_line=builder.line(_first_error(root)) if root.has_error else 0,
        words=tuple(sorted(set(_WORD.findall(text)))) if root.has_error else (),
    )


@cache
def _query(grammar: Grammar, names: tuple[str, ...]) -> tuple[Query, int]:
    """The reader's patterns and then the dialect's, so that the tree is walked only once.

    The number is that of the dialect's first pattern.
    """
    own = read_queries(names)
    query = Query(grammar.language, f"{grammar.patterns}\n{own}")
    starts = [query.start_byte_for_pattern(pattern) for pattern in range(query.pattern_count)]
    return query, bisect_right(starts, len(grammar.patterns.encode()))


def _captured(
    matches: Iterable[tuple[int, Captures]],
) -> tuple[Captures, dict[str, list[Captures]]]:
    """Lone captures by name, and matches that bind a name by role. The earliest pattern wins."""
    nodes: dict[str, list[Node]] = defaultdict(list)
    best: dict[tuple[int, bool], tuple[int, int, str, Captures]] = {}
    for pattern, captures in matches:
        if _GROUPED.isdisjoint(captures):
            for name, found in captures.items():
                nodes[name] += found
            continue
        role = min(_GROUPED.intersection(captures))
        target = captures[role][0]
        key = (target.id, role == "field")
        if key not in best or (pattern, -len(captures)) < (best[key][1], -len(best[key][3])):
            best[key] = (target.start_byte, pattern, role, captures)
    groups: dict[str, list[Captures]] = defaultdict(list)
    for _, _, role, group in sorted(best.values(), key=lambda entry: entry[:2]):
        groups[role].append(group)
    return nodes, groups


def _bind_captures(binder: NameBinder, nodes: Captures, groups: dict[str, list[Captures]]) -> None:
    builder = binder.builder
    aliases = {builder.scopes.around(alias["alias"][0]).declaration for alias in groups["alias"]}
    for captures in groups["type_parameter"]:
        _bind_type_parameter(
            builder, captures["type_parameter"][0], captures.get("type", []), aliases
        )
    for role in ROLES:
        for captures in groups[role]:
            binder.bind(role, captures)
    for name, handler in builder.dialect.handlers.items():
        for node in nodes[name]:
            handler(binder, node)
    # What a body mixes in comes before what the header inherits.
    bases = [(builder.scopes.around(node).frame, node) for node in nodes["base"]]
    bases.sort(key=lambda base: (base[1].start_byte < base[0].body_start, base[1].start_byte))
    for frame, node in bases:
        if frame.kind is ScopeKind.TYPE:
            binder.member(frame.declaration, BASE, partial(builder.type, node), BindingKind.DEFINED)


def _bind_type_parameter(
    builder: ExpressionBuilder, node: Node, bounds: list[Node], aliases: set[int]
) -> None:
    name, block = builder.text(node), builder.scopes.around(node).block
    known_as = name
    if block.kind in (ScopeKind.TYPE, ScopeKind.FUNCTION):
        declaration = builder.declarations[block.declaration]
        names = tuple(dict.fromkeys((*declaration.type_parameters, name)))
        builder.declarations[block.declaration] = declaration._replace(type_parameters=names)
        if block.declaration in aliases:
            known_as = f"{ALIAS_PARAMETER}{names.index(name)}"

    def value() -> int:
        return builder.add(Op.TYPE_PARAMETER, known_as, tuple(map(builder.type, bounds)))

    # A later mention, as in a `where` clause, is the one with the bounds.
    if bounds or name not in block.frame.locals:
        local = Local(block.start, block.end, value, block.start, is_type=True)
        block.frame.locals.setdefault(name, []).append(local)


def _add_calls(binder: NameBinder, calls: list[Node]) -> tuple[set[int], list[tuple[str, Node]]]:
    """Returns the ids of the nodes that are called, and each call with the name that it calls."""
    builder = binder.builder
    callees, named = set(), []
    # Inner calls come first, so that a long chain is built link by link.
    for node in sorted(calls, key=attrgetter("end_byte")):
        call, callee = builder.value(node), builder.callee(node)
        if builder.op(call) not in _CALLS:
            continue
        name_node, name = builder.named(callee)
        if builder.dialect.open_objects and name in ("call", "apply") and builder.receiver(node):
            callee = builder.receiver(node)
            name_node, name = builder.named(callee)
        if callee:
            callees.add(callee.id)
        named.append((name, node))
        binder.called(name_node or node, name, call)
    return callees, named


def _references(builder: ExpressionBuilder, nodes: list[Node]) -> tuple[Site, ...]:
    sites: dict[Site, None] = {}
    for node in nodes:
        read = builder.value(node)
        if builder.op(read) in _READS:
            name_node, name = builder.named(node)
            caller = builder.scopes.around(node).caller
            sites[Site(caller, builder.line(name_node or node), name, read)] = None
    return tuple(sites)


def _handed_over(
    builder: ExpressionBuilder, file: FileOutline, names: list[Node]
) -> Iterator[Site]:
    """A function that writes another into an object, as in `run({ onDone() {} })`, passes it on."""
    detached = {name.id for name in names}
    for match, scope, _ in file.defined:
        if match.name.id in detached and scope.parent and scope.parent.frame.is_code:
            line, function = builder.line(match.name), builder.declared(scope.declaration)
            yield Site(scope.parent.caller, line, match.path[-1], function)


def _add_results(builder: ExpressionBuilder, nodes: Captures) -> None:
    """What each function gives: its declared type, or else what it yields or returns."""
    results: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for capture in ("returns", "yield", "return"):
        for node in nodes[capture]:
            frame = builder.scopes.around(node).frame
            if frame.kind is ScopeKind.FUNCTION:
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
        if frame.kind is ScopeKind.FUNCTION:
            number = frame.declaration
            builder.declarations[number] = builder.declarations[number]._replace(kind=PROPERTY)


def _first_error(node: Node) -> Node:
    while not node.is_error and (inner := next((c for c in node.children if c.has_error), None)):
        node = inner
    return node
