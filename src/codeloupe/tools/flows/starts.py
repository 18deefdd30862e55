"""The places where an application's flows begin."""

import re
from collections.abc import Iterator
from dataclasses import replace

from codeloupe.graph.model import EntryKind, path_of, qualified_name
from codeloupe.inventory.model import Command, Context, Endpoint, Request
from codeloupe.search.roles import Role, role
from codeloupe.tools.flows.events import events_in
from codeloupe.tools.flows.index import index_of, reading
from codeloupe.tools.flows.model import Start, StartKind, StepKind, start_of
from codeloupe.tools.flows.walk import flow
from codeloupe.tools.source_graph import SourceGraph, is_test

_FRONT_END = (".js", ".jsx", ".mjs", ".ts", ".tsx", ".vue", ".svelte", ".html")
_HOOK = re.compile(r"use[A-Z]\w*$")
_CALLS_TO_A_REQUEST = 5
_ENTRY_KINDS = {
    EntryKind.MAIN: StartKind.MAIN,
    EntryKind.SCRIPT: StartKind.COMMAND,
    EntryKind.COMMAND: StartKind.COMMAND,
}


def flow_starts(graph: SourceGraph) -> list[Start]:
    """Endpoints, commands, jobs and `main`s, and then what leads to a request in a front end."""
    derived = graph.generation.derived
    if "flow starts" not in derived:
        with reading:
            derived["flow starts"] = (*served_starts(graph), *_handlers(graph))
    return list(derived["flow starts"])


def served_starts(graph: SourceGraph) -> list[Start]:
    """Those that need no parsing."""
    starts = [
        start_of(item)
        for item in graph.inventory
        if isinstance(item, Endpoint) or (isinstance(item, Command) and item.handler)
        if item.context is Context.APPLICATION
    ]
    known = {start.symbol for start in starts}
    for entry in graph.calls.links.entry_points:
        kind = _ENTRY_KINDS.get(entry.kind)
        key = entry.path if kind is StartKind.MAIN else entry.symbol
        if kind and key not in known and not is_test(entry.path):
            known.add(key)
            starts.append(
                Start(
                    source=graph.generation.source,
                    path=entry.path,
                    start_line=entry.line,
                    end_line=entry.line,
                    name=entry.path if kind is StartKind.MAIN else entry.label,
                    kind=kind,
                    symbol=entry.symbol,
                )
            )
    return starts


def _handlers(graph: SourceGraph) -> Iterator[Start]:
    senders = {
        request.caller
        for request in graph.inventory.of_type(Request)
        if request.context is Context.APPLICATION and request.path.endswith(_FRONT_END)
    }
    above = (r.id for each in senders for r in graph.calls.callers(each, _CALLS_TO_A_REQUEST))
    leading = sorted(each for each in {*senders, *above} if role(path_of(each)) is Role.CODE)
    covered = {each.handler for each in graph.inventory.of_type(Endpoint)}
    for path in dict.fromkeys(map(path_of, leading)):
        file = index_of(graph).file(path)
        for start, _ in events_in(file, graph.generation.source) if file else ():
            if passed := _way_to_a_request(graph, start):
                covered |= passed
                yield start
    # What runs when a page is drawn, or is named by a template that is not parsed.
    found = {}
    for symbol in filter(None, map(graph.symbol, leading)):
        start = replace(start_of(symbol), kind=StartKind.HANDLER)
        is_used = symbol.id not in senders or symbol.path.endswith(("x", ".vue", ".svelte"))
        is_covered = symbol.id in covered and not _HOOK.match(symbol.qualified)
        if is_used and not is_covered and (passed := _way_to_a_request(graph, start)):
            found[replace(start, name=qualified_name(symbol.id))] = passed
    # A hook stands for the many components that use it.
    shared = {start.symbol for start in found if _HOOK.match(start.name)}
    called = {symbol for passed in found.values() for symbol in passed} - shared
    for start, passed in found.items():
        if start.symbol not in called and not passed & shared:
            yield start


def _way_to_a_request(graph: SourceGraph, start: Start) -> set[str]:
    """The definitions that a flow passes through, if it sends a request."""
    steps = flow(graph, start).steps
    is_sending = any(step.kind is StepKind.REQUEST for step in steps)
    return {step.callee for step in steps} - {start.symbol} if is_sending else set()
