"""The pipeline as one table, and the two runners that walk it."""

import functools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from codeloupe.answering import consulting, following, gathering, responding, writing
from codeloupe.answering.model import Intent, Step, unsupported
from codeloupe.answering.state import State

FIRST = "check_health"
LAST = "respond"
_MOST_STEPS = 1000  # LangGraph's guard against loops, which the caps on rounds reach first


@dataclass(frozen=True)
class PipelineNode:
    doing: str
    run: Callable[[State], State]
    then: str | Callable[[State], str]


def _after_classify(state: State) -> str:
    if state.request.symbols:
        return "follow_calls"
    if state.request.intent is Intent.OVERVIEW:
        return "read_map"
    if state.request.intent in (Intent.RFP_ANALYSIS, Intent.PROPOSAL):
        return "analyse_rfp"
    return LAST if state.request.intent is Intent.PREVIOUS_SOURCES else _to_search(state)


def _to_search(state: State) -> str:
    return "recall" if state.model and state.settings.answer_cache else "plan_tools"


def _unless_computed(state: State) -> str:
    return LAST if state.computed else _to_search(state)


def _after_recall(state: State) -> str:
    return LAST if state.cached else "plan_tools"


def _after_assess(state: State) -> str:
    if state.lookups:
        return "plan_tools"
    return "fit_budget" if state.model else LAST


def _after_fitting(state: State) -> str:
    return "write" if state.model else LAST


def _after_write(state: State) -> str:
    if state.actions:
        return "look_further"
    return "verify" if state.model else LAST


def _after_verify(state: State) -> str:
    return "repair" if unsupported(state.sentences) else LAST


NODES: Mapping[str, PipelineNode] = {
    FIRST: PipelineNode("Checking the sources", gathering.check_health, "classify"),
    "classify": PipelineNode("Reading the question", gathering.classify, _after_classify),
    "follow_calls": PipelineNode("Following calls", following.follow_calls, _unless_computed),
    "read_map": PipelineNode("Reading the map", consulting.read_map, _unless_computed),
    "analyse_rfp": PipelineNode("Analysing the RFP", consulting.analyse_rfp, _unless_computed),
    "recall": PipelineNode("Looking for an earlier answer", gathering.recall, _after_recall),
    "plan_tools": PipelineNode("Planning look-ups", gathering.plan_tools, "retrieve"),
    "retrieve": PipelineNode("Searching", gathering.retrieve, "run_tools"),
    "run_tools": PipelineNode("Running tools", gathering.run_tools, "assess"),
    "assess": PipelineNode("Weighing the evidence", gathering.assess, _after_assess),
    "fit_budget": PipelineNode("Fitting the prompt", writing.fit_budget, _after_fitting),
    "write": PipelineNode("The model is writing", writing.write, _after_write),
    "look_further": PipelineNode("Looking further", writing.look_further, "fit_budget"),
    "verify": PipelineNode("Checking each sentence", writing.verify, _after_verify),
    "repair": PipelineNode("The model is repairing", writing.repair, "verify_again"),
    "verify_again": PipelineNode("Checking again", writing.verify, LAST),
    LAST: PipelineNode("Arranging the answer", responding.respond, ""),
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


class _Carrier(TypedDict):
    state: State


@functools.cache
def _compiled_graph() -> Any:
    from langgraph.graph import END, StateGraph

    def run_node(name: str, carrier: _Carrier) -> _Carrier:
        return {"state": _step(name, carrier["state"])}

    graph = StateGraph(_Carrier)
    graph.set_entry_point(FIRST)
    for name in NODES:
        graph.add_node(name, functools.partial(run_node, name))
        graph.add_conditional_edges(name, lambda carrier: next_node(carrier["state"]) or END)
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
        yield from (carrier["state"] for carrier in update.values())
