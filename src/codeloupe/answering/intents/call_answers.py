"""Words what the call graph says about a symbol. The facts are exact, so no model is asked."""

from collections.abc import Iterable, Sequence

from codeloupe.answering.model import Computed, Intent
from codeloupe.evidence import Excerpt, Symbol, Unit
from codeloupe.graph.impact import Impact
from codeloupe.graph.mermaid import flowchart
from codeloupe.graph.model import Call, How
from codeloupe.graph.queries import Direction, Subgraph
from codeloupe.graph.walks import Reached
from codeloupe.text.markdown import code_span
from codeloupe.text.wording import counted, some_of
from codeloupe.tools.graphs import SourceGraph, caveats, display_name, impact_caveats
from codeloupe.tools.symbols import first_lines
from codeloupe.tools.value_readers import is_value
from codeloupe.verification.model import Form, Sentence, computed

_LISTED = 15
_TESTS_LISTED = 8
_IMPACT_DEPTH = 3
_HEADER_LINES = 3
_VERBS = {
    How.INSTANCE: "creates",
    How.PROPERTY: "reads",
    How.ALIAS: "calls, by another name,",
    How.INJECTED: "is given, by injection,",
    How.CANDIDATE: "may be given, by injection,",
    How.GUARD: "is guarded by",
    How.REQUEST: "sends a request to",
    How.READS: "reads",
    How.WRITES: "writes",
    How.OVERRIDE: "may call, as an override,",
    How.REFERENCE: "passes on",
    How.BASE: "may call, as its declared type,",
    How.MENTION: "names",
    How.NAME: "may call, going only by its name,",
}


def answer_from_graph(intent: Intent, graph: SourceGraph, symbols: Sequence[Symbol]) -> Computed:
    match intent:
        case Intent.CALLERS:
            return _callers(graph, symbols[0])
        case Intent.CALLEES:
            return _callees(graph, symbols[0])
        case Intent.PATH:
            return _path(graph, *symbols)
        case _:
            return _impact(graph, symbols[0])


def _callers(graph: SourceGraph, symbol: Symbol) -> Computed:
    impact = graph.impact([symbol.id], 1)
    found = graph.callers(symbol.id)
    tests = {test.id for test in impact.tests}
    found.sort(key=lambda reached: (reached.certainty, reached.id in tests))
    below = [r.id for r in graph.calls.inheritance_tree(symbol.id).subclasses if r.depth == 1]
    sentences = _listed(graph, found, _LISTED) + _subclasses(graph, symbol, below)
    sentences += _remote(graph, impact)
    lead = f"{_span(symbol.id)} has {_tally(found, 'caller')} in the call graph."
    if is_value(symbol):
        lead = f"{_span(symbol.id)} is named in {counted(len(found), 'other definition')}."
    if below:
        lead += f" It is the base of {counted(len(below), 'type')}."
    around = graph.wired.neighbourhood(symbol.id, 1, Direction.CALLERS, guesses=True)
    return _answer(graph, symbol, lead, sentences, around, caveats(impact))


def _callees(graph: SourceGraph, symbol: Symbol) -> Computed:
    found = sorted(graph.wired.callees(symbol.id), key=lambda r: (r.certainty, r.call.line))
    links = graph.calls.links
    open_names = list(map(code_span, graph.unresolved_in(symbol.id)))
    lead = f"{_span(symbol.id)} has {_tally(found, 'callee')} in this source."
    if open_names:
        lead += f" That is a lower bound: its calls of {some_of(open_names, 8)} were not resolved."
    notices = [
        f"Incomplete: in {f.path}, {f.reason}." for f in links.incomplete if f.path == symbol.path
    ]
    if symbol.unit is Unit.CELL:
        notices.append(f"Incomplete: {symbol.path} is a notebook, whose calls are not followed.")
    around = graph.wired.neighbourhood(symbol.id, 1, Direction.CALLEES)
    return _answer(graph, symbol, lead, _listed(graph, found, _LISTED), around, tuple(notices))


def _path(graph: SourceGraph, start: Symbol, end: Symbol) -> Computed:
    paths = graph.wired.paths(start.id, end.id, guesses=True) if start.source == end.source else []
    sentences: list[Sentence] = []
    for number, path in enumerate(paths, 1):
        if len(paths) > 1:
            sentences.append(computed(f"Route {number}", Form.HEADING, graph.line_of(path[0])))
        sentences += [_call(graph, call) for call in path]
    if paths:
        lead = f"{_span(start.id)} reaches {_span(end.id)} in {counted(len(paths[0]), 'call')}."
    else:
        lead = f"The call graph has no route from {_span(start.id)} to {_span(end.id)}."
    notices = () if paths else caveats(graph.wired.impact(end.id, _IMPACT_DEPTH))
    return _answer(graph, start, lead, sentences, Subgraph.of_paths(paths), notices)


def _impact(graph: SourceGraph, symbol: Symbol) -> Computed:
    impact = graph.impact([symbol.id], _IMPACT_DEPTH)
    tests = set(impact.tests)
    code = [reached for reached in impact.callers if reached not in tests]
    sections = {
        "Direct callers": _listed(graph, [r for r in code if r.depth == 1], _LISTED),
        "Through them": _listed(graph, [r for r in code if r.depth > 1], _LISTED),
        "Subclasses": _subclasses(graph, symbol, impact.subclasses),
        "Entry points affected": [
            computed(
                f"{entry.kind.capitalize()} {code_span(entry.label)}",
                Form.ITEM,
                graph.generation.read(entry.path, entry.line, entry.line, None),
            )
            for entry in impact.entry_points[:_TESTS_LISTED]
        ],
        "Tests that reach it": _listed(graph, impact.tests, _TESTS_LISTED),
        "In other sources": _remote(graph, impact),
        "Guesses by name": _listed(
            graph, [r for r in impact.guesses if r.depth == 1], _TESTS_LISTED
        ),
    }
    sentences = [
        sentence
        for heading, items in sections.items()
        if items
        for sentence in (computed(heading, Form.HEADING, *items[0].citations), *items)
    ]
    definitions = counted(len(code) + len(impact.remote), "definition")
    at_least = "at least " if impact.has_gaps else ""
    lead = (
        f"A change to {_span(symbol.id)} can affect {at_least}{definitions} "
        f"and {counted(len(tests), 'test')}, within {_IMPACT_DEPTH} calls."
    )
    around = graph.wired.neighbourhood(
        symbol.id, 2, Direction.CALLERS, max_neighbours=6, max_nodes=16
    )
    return _answer(graph, symbol, lead, sentences, around, impact_caveats(impact))


def _answer(
    graph: SourceGraph,
    symbol: Symbol,
    lead: str,
    sentences: list[Sentence],
    drawn: Subgraph,
    notices: tuple[str, ...],
) -> Computed:
    if sentences:
        return Computed(lead, tuple(sentences), flowchart(drawn) if drawn.calls else "", notices)
    defined = computed(f"{_span(symbol.id)} is defined here.", Form.PROSE, _header(graph, symbol))
    return Computed(lead, (defined,), "", notices, is_empty=True)


def _listed(graph: SourceGraph, found: Sequence[Reached], most: int) -> list[Sentence]:
    sentences = [_call(graph, reached.call) for reached in found[:most]]
    if rest := found[most:]:
        text = f"{len(rest):,} more, which Explore lists. The next is {_span(rest[0].id)}."
        sentences.append(computed(text, Form.ITEM, graph.line_of(rest[0].call), reason="counted"))
    return sentences


def _call(graph: SourceGraph, call: Call) -> Sentence:
    callee = graph.symbol(call.callee) if call.how is How.NAME else None
    verb = (
        "may mean, by its name," if callee and is_value(callee) else _VERBS.get(call.how, "calls")
    )
    text = f"{_span(call.caller)} {verb} {_span(call.callee)}."
    return computed(text, Form.ITEM, graph.line_of(call), reason=f"resolved as: {call.how}")


def _remote(graph: SourceGraph, impact: Impact) -> list[Sentence]:
    return [
        computed(
            f"{_span(found.id)} in {code_span(source)} may reach it by a request.",
            Form.ITEM,
            graph.others.of(source).line_of(found.call),
        )
        for source, found in impact.remote[:_LISTED]
    ]


def _subclasses(graph: SourceGraph, base: Symbol, ids: Iterable[str]) -> list[Sentence]:
    return [
        computed(
            f"{_span(child.id)} derives from {_span(base.id)}.", Form.ITEM, _header(graph, child)
        )
        for child in filter(None, map(graph.symbol, list(ids)[:_LISTED]))
    ]


def _header(graph: SourceGraph, symbol: Symbol) -> Excerpt:
    return first_lines(graph.generation, symbol, _HEADER_LINES)


def _tally(found: Sequence[Reached], noun: str) -> str:
    possible = sum(reached.possible for reached in found)
    also = f" and {counted(possible, 'possible one')}" if possible else ""
    return counted(len(found) - possible, noun) + also if found else f"no {noun}s"


def _span(symbol_id: str) -> str:
    return code_span(display_name(symbol_id))
