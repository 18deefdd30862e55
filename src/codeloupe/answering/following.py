"""The node that answers questions about calls from the graph."""

from dataclasses import replace

from codeloupe.answering.graph_answers import answer_from_graph
from codeloupe.answering.model import Choice, Intent
from codeloupe.answering.state import State
from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Symbol
from codeloupe.tools.symbols import CHOICES_LISTED, candidates
from codeloupe.verification.sentences import code_span

_QUESTIONS = {
    Intent.CALLERS: "Who calls {}?",
    Intent.CALLEES: "What does {} call?",
    Intent.PATH: "How does {} reach {}?",
    Intent.IMPACT: "What breaks if {} changes?",
}


def follow_calls(state: State) -> State:
    request = state.request
    searching = replace(request, intent=Intent.SEARCH)
    meanings = [_meanings(state, name) for name in request.symbols]
    if not all(meanings):
        return state.after(
            "No definition has that name, so the text is searched.", request=searching
        )
    for position, found in enumerate(meanings):
        if len(found) > 1:
            return _ask_which(state, position, found)
    symbols = [found[0] for found in meanings]
    try:
        answer = answer_from_graph(
            request.intent, state.resources.graphs.of(symbols[0].source), symbols
        )
    except CodeloupeError as error:
        return state.after("The call graph is not available.", str(error), request=searching)
    if answer.is_empty and request.used_name:
        return state.after("Nothing calls it, so other uses are searched for.", request=searching)
    request = replace(request, subject=symbols[0].qualified)
    return state.after(
        answer.lead.replace("`", ""), *answer.notices, computed=answer, request=request
    )


def _meanings(state: State, typed: str) -> list[Symbol]:
    """`name@source` picks a source. A name from the last answer means the one it cited."""
    name, _, source = typed.strip("`").rpartition("@")
    records = [record for record in state.records if name and record.name == source]
    if not records:
        name, records = typed, list(state.records)
    found = candidates([state.resources.store.generation(r) for r in records if r.generation], name)
    if name == state.request.subject and state.history:
        previous = state.history[-1]
        cited = [
            s
            for s in found
            if s.id in previous.resolved or any(map(s.overlaps, previous.citations))
        ]
        return cited or found
    return found


def _ask_which(state: State, position: int, found: list[Symbol]) -> State:
    request = state.request
    several_sources = len({symbol.source for symbol in found}) > 1
    choices = []
    for symbol in found[:CHOICES_LISTED]:
        names = list(request.symbols)
        names[position] = code_span(
            f"{symbol.id}@{symbol.source}" if several_sources else symbol.id
        )
        where = f"{symbol.source}: {symbol.path}" if several_sources else symbol.path
        choices.append(
            Choice(f"{symbol.qualified} in {where}", _QUESTIONS[request.intent].format(*names))
        )
    name = code_span(request.symbols[position].strip("`"))
    cut = f" Here are {CHOICES_LISTED}; name its class or file for another." * (
        len(found) > len(choices)
    )
    return state.after(
        f"{len(found)} definitions have that name.",
        request=replace(request, intent=Intent.AMBIGUOUS),
        refusal=f"{len(found)} definitions are called {name}. Which do you mean?{cut}",
        choices=tuple(choices),
        choices_from=frozenset(symbol.source for symbol in found[:CHOICES_LISTED]),
    )
