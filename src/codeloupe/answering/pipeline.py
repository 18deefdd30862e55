"""The table of nodes that answers a question, run by LangGraph or by a plain loop."""

import functools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from codeloupe.answering.intents.routes import ROUTES, classify
from codeloupe.answering.model import Answer, Step, failed
from codeloupe.answering.nodes import parts, response, retrieval, synthesis
from codeloupe.answering.state import State

FIRST = "check_health"
LAST = "respond"
_MOST_STEPS = 1000  # LangGraph's guard against loops, which the caps on rounds reach first


@dataclass(frozen=True)
class PipelineNode:
    doing: str
    run: Callable[[State], State]
    then: str | Callable[[State], str]
    """The next node's name, or a function that chooses it."""


def _after_classify(state: State) -> str:
    if state.request.parts and not state.model:
        return "answer_parts"
    return state.intent_node or _unless_computed(state)


def _to_search(state: State) -> str:
    return "recall" if state.model and state.settings.answer_cache else "plan_tools"


def _unless_computed(state: State) -> str:
    found = state.computed
    if found and not (found.informs_model and state.model):
        return LAST
    return _to_search(state)


def _answer_parts(state: State) -> State:
    def answer_of(part: State) -> Answer:
        *_, last = _run_in_sequence(part)
        assert last.answer
        return last.answer

    return parts.answer_parts(state, answer_of)


def _after_recall(state: State) -> str:
    return LAST if state.cached else "plan_tools"


def _after_assess(state: State) -> str:
    if state.lookups:
        return "plan_tools"
    if state.model and synthesis.needs_whole_text(state):
        return "read_documents"
    return _to_prompt(state)


def _to_prompt(state: State) -> str:
    return "fit_budget" if state.model else LAST


def _after_fitting(state: State) -> str:
    return "write" if state.model else LAST


def _after_write(state: State) -> str:
    if state.actions:
        return "look_further"
    return "verify" if state.model else LAST


def _after_verify(state: State) -> str:
    return "repair" if failed(state.sentences) else LAST


NODES: Mapping[str, PipelineNode] = {
    FIRST: PipelineNode("Checking the sources", retrieval.check_health, "classify"),
    "classify": PipelineNode("Reading the question", classify, _after_classify),
    **{
        route.node: PipelineNode(route.doing, route.answer, _unless_computed)
        for route in ROUTES
        if route.node and route.answer
    },
    "answer_parts": PipelineNode("Answering each part", _answer_parts, LAST),
    "recall": PipelineNode("Looking for an earlier answer", retrieval.recall, _after_recall),
    "plan_tools": PipelineNode("Planning look-ups", retrieval.plan_tools, "retrieve"),
    "retrieve": PipelineNode("Searching", retrieval.retrieve, "run_tools"),
    "run_tools": PipelineNode("Running tools", retrieval.run_tools, "rerank"),
    "rerank": PipelineNode("Reading the passages", retrieval.rerank, "assess"),
    "assess": PipelineNode("Weighing the evidence", retrieval.assess, _after_assess),
    "read_documents": PipelineNode("Reading the whole text", synthesis.read_documents, _to_prompt),
    "fit_budget": PipelineNode("Fitting the prompt", synthesis.fit_budget, _after_fitting),
    "write": PipelineNode("The model is writing", synthesis.write, _after_write),
    "look_further": PipelineNode("Looking further", synthesis.look_further, "fit_budget"),
    "verify": PipelineNode("Checking each sentence", synthesis.verify, _after_verify),
    "repair": PipelineNode("The model is repairing", synthesis.repair, "verify_again"),
    "verify_again": PipelineNode("Checking again", synthesis.verify, LAST),
    LAST: PipelineNode("Arranging the answer", response.respond, ""),
}


def activity(node: str) -> str:
    """What a node does, in words. An old answer's trace may name one that is gone."""
    return NODES[node].doing if node in NODES else node


def next_node(state: State) -> str:
    """The node to run next, or an empty string at the end."""
    if not state.trace:
        return FIRST
    if state.refusal and state.answer is None:
        return LAST
    then = NODES[state.trace[-1].node].then
    return then if isinstance(then, str) else then(state)


def _step(name: str, state: State) -> State:
    with state.spans.step(name):
        state = NODES[name].run(state)
    return replace(state, trace=(*state.trace, Step(name, state.detail)))


def run(state: State) -> Iterator[State]:
    """Yield the state after each node."""
    if state.settings.runtime == "langgraph":
        try:
            return _run_graph(_compiled_graph(), state)
        except ImportError:
            pass
    return _run_in_sequence(state)


def _run_in_sequence(state: State) -> Iterator[State]:
    while name := next_node(state):
        state = _step(name, state)
        yield state


class _GraphState(TypedDict):
    state: State


@functools.cache
def _compiled_graph() -> Any:
    from langgraph.graph import END, StateGraph

    def run_node(name: str, wrapped: _GraphState) -> _GraphState:
        return {"state": _step(name, wrapped["state"])}

    graph = StateGraph(_GraphState)
    graph.set_entry_point(FIRST)
    for name in NODES:
        graph.add_node(name, functools.partial(run_node, name))
        graph.add_conditional_edges(name, lambda wrapped: next_node(wrapped["state"]) or END)
    return graph.compile()


def _run_graph(graph: Any, state: State) -> Iterator[State]:
    from langsmith import tracing_context

    updates = graph.stream(
        {"state": state}, {"recursion_limit": _MOST_STEPS}, stream_mode="updates"
    )
    while True:
        # LANGSMITH_TRACING in the user's shell would otherwise upload their sources.
        with tracing_context(enabled=False):
            update = next(updates, None)
        if update is None:
            return
        yield from (wrapped["state"] for wrapped in update.values())
