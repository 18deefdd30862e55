"""The routing table of intents, and the node that classifies a question by it."""

from collections.abc import Callable
from dataclasses import dataclass

from codeloupe.answering.intents import (
    ambiguous,
    calls,
    comparison,
    contents,
    flow,
    history,
    inventory,
    key_facts,
    previous_sources,
    rfp,
    summary,
)
from codeloupe.answering.intents.request import Question, Request
from codeloupe.answering.model import Intent
from codeloupe.answering.state import State
from codeloupe.answering.understanding.clauses import parts
from codeloupe.answering.understanding.question import read_question

_LONGEST_ROUTED = 600  # characters; anything longer is searched for as it is


@dataclass(frozen=True)
class Route:
    recognise: Callable[[Question], Request | None]
    answer: Callable[[State], State] | None = None
    """Sets `computed` or `refusal`. If it sets neither, or is None, the sources are searched."""
    node: str = ""
    """The name of `answer` in traces and events. With none, it runs as part of classifying."""
    doing: str = ""


# The first route that recognises a question gets it. With none, the question is a search.
ROUTES = (
    Route(previous_sources.recognise, previous_sources.answer),
    Route(calls.recognise, calls.answer, "follow_calls", "Following calls"),
    Route(rfp.recognise, rfp.answer, "analyse_rfp", "Analysing the RFP"),
    Route(summary.recognise, summary.answer, "read_map", "Summarising"),
    Route(ambiguous.recognise, ambiguous.answer),
    Route(comparison.recognise),
    Route(inventory.recognise, inventory.answer, "read_inventory", "Reading the inventory"),
    Route(flow.recognise, flow.answer, "follow_flow", "Following the flow"),
    Route(history.recognise, history.answer, "read_history", "Reading the history"),
    Route(contents.recognise, contents.answer, "read_contents", "Reading the document"),
    Route(key_facts.recognise, key_facts.answer),
)


def classify(state: State) -> State:
    choices = state.history[-1].choices if state.history else ()
    question = read_question(ambiguous.chosen_question(state.question, choices), state)
    request, route = route_of(question)
    read_as = f" Read as: {request.resolved}" if request.resolved != state.question else ""
    state = state.after(
        f"Intent: {request.intent}. It wants: {question.reading.wants}.{read_as}",
        request=request,
        reading=question.reading,
        intent_node=route.node if route else "",
    )
    return route.answer(state) if route and route.answer and not route.node else state


def route_of(question: Question) -> tuple[Request, Route | None]:
    """What a question asks for, and the route that recognised it."""
    if len(question.text) <= _LONGEST_ROUTED:
        if len(found := parts(question.text)) > 1:
            return Request(Intent.SEARCH, question.text, parts=found), None
        for route in ROUTES:
            if request := route.recognise(question):
                return request, route
    return Request(Intent.SEARCH, question.text, subject=question.subject), None
