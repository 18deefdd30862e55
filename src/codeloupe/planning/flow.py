"""Runs a plan's nodes, as a LangGraph graph with checkpoints or else in a plain loop.

A node returns the plan's next record, which names the next node and is saved in one write. The
graph's state is only the plan's id and the nodes visited, so no file's text is in a checkpoint.
"""

import functools
import importlib
import logging
import operator
from collections.abc import Callable
from typing import Annotated, Any, TypedDict

from codeloupe.jobs import check_cancelled
from codeloupe.planning import implement_nodes, plan_nodes
from codeloupe.planning.context import PlanContext
from codeloupe.planning.records import PlanRecord, Stage
from codeloupe.planning.workspace.workspace import plan_folder

NODES: dict[Stage, Callable[[PlanContext], PlanRecord]] = {
    Stage.BOOTSTRAP: plan_nodes.bootstrap,
    Stage.LOCATE: plan_nodes.locate,
    Stage.STRATEGY: plan_nodes.strategy,
    Stage.STEPS: plan_nodes.steps,
    Stage.COPY: implement_nodes.copy,
    Stage.BASELINE: implement_nodes.baseline,
    Stage.STEP: implement_nodes.step,
    Stage.LAST_CHECKS: implement_nodes.last_checks,
}
PAUSES = (Stage.REVIEW, Stage.GO_AHEAD)
"""Here the run waits for the user, whose decision moves the record to another stage."""

_MOST_NODES = 10_000
_log = logging.getLogger(__name__)


class _State(TypedDict):
    plan: str
    visited: Annotated[list[str], operator.add]


def run(context: PlanContext) -> None:
    """Go on from where the plan is, until it pauses or is finished."""
    if context.settings.runtime == "langgraph" and _can_import_langgraph():
        _run_graph(context)
    else:
        while context.record.stage in NODES:
            _run_node(context)


def _can_import_langgraph() -> bool:
    try:
        for module in ("langgraph.graph", "langgraph.checkpoint.sqlite"):
            importlib.import_module(module)
    except ImportError as error:
        _log.warning("LangGraph cannot be imported, so the plan runs sequentially: %s", error)
        return False
    return True


def _run_node(context: PlanContext) -> None:
    check_cancelled()
    context.save(NODES[context.record.stage](context))


def _run_graph(context: PlanContext) -> None:
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.types import Command
    from langsmith import tracing_context

    plan = context.record.plan
    folder = plan_folder(context.resources.store, plan)
    folder.mkdir(parents=True, exist_ok=True)
    config = {"configurable": {"thread_id": plan.id}, "recursion_limit": _MOST_NODES}
    with (
        SqliteSaver.from_conn_string(str(folder / "checkpoints.sqlite")) as checkpoints,
        tracing_context(enabled=False),  # LANGSMITH_TRACING in the user's shell would upload runs
    ):
        graph = _graph(context).compile(checkpointer=checkpoints)
        checkpoint = graph.get_state(config)
        start: object = None if checkpoint.next else {"plan": plan.id, "visited": []}
        graph.invoke(Command(resume=True) if checkpoint.interrupts else start, config)


def _graph(context: PlanContext) -> Any:
    from langgraph.graph import END, START, StateGraph
    from langgraph.types import interrupt

    def visit(stage: Stage, _: _State) -> dict[str, list[str]]:
        # After a crash the checkpoint may be one node behind the record, which is not redone.
        if context.record.stage is stage and stage in PAUSES:
            interrupt(stage.value)
        elif context.record.stage is stage:
            _run_node(context)
        return {"visited": [stage.value]}

    def route(_: _State) -> str:
        return END if context.record.stage is Stage.FINISHED else context.record.stage.value

    graph = StateGraph(_State)
    graph.add_conditional_edges(START, route)
    for stage in (*NODES, *PAUSES):
        graph.add_node(stage.value, functools.partial(visit, stage))
        graph.add_conditional_edges(stage.value, route)
    return graph
