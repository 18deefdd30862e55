"""The flow as a LangGraph graph with checkpoints.

A node returns the plan's next record, which names the next node and is saved in one write. The
graph's state is only the plan's id and the nodes visited, so no file's text is in a checkpoint.
"""

import functools
import operator
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Annotated, Any, TypedDict

from codeloupe.planning import implement_nodes, plan_nodes
from codeloupe.planning.context import PlanContext
from codeloupe.planning.records import Record, Stage
from codeloupe.planning.workspace.workspace import plan_folder

NODES: dict[Stage, Callable[[PlanContext], Record]] = {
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


class _State(TypedDict):
    plan: str
    visited: Annotated[list[str], operator.add]


def run(job: PlanContext) -> None:
    """Go on from where the plan is, until it pauses or is finished."""
    if job.settings.runtime == "langgraph":
        with suppress(ImportError):
            return _run_graph(job)
    while job.record.stage in NODES:
        _work(job)
    return None


def _work(job: PlanContext) -> None:
    job.check_stop()
    job.save(NODES[job.record.stage](job))


def _run_graph(job: PlanContext) -> None:
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.types import Command
    from langsmith import tracing_context

    plan = job.record.plan
    folder = plan_folder(job.resources.store, plan)
    folder.mkdir(parents=True, exist_ok=True)
    config = {"configurable": {"thread_id": plan.id}, "recursion_limit": _MOST_NODES}
    with (
        closing(sqlite3.connect(folder / "checkpoints.sqlite", check_same_thread=False)) as file,
        tracing_context(enabled=False),  # LANGSMITH_TRACING in the user's shell would upload runs
    ):
        graph = _graph(job).compile(checkpointer=SqliteSaver(file))
        checkpoint = graph.get_state(config)
        start: object = None if checkpoint.next else {"plan": plan.id, "visited": []}
        graph.invoke(Command(resume=True) if checkpoint.interrupts else start, config)


def _graph(job: PlanContext) -> Any:
    from langgraph.graph import END, START, StateGraph
    from langgraph.types import interrupt

    def visit(stage: Stage, _: _State) -> dict[str, list[str]]:
        # After a crash the checkpoint may be one node behind the record, which is not redone.
        if job.record.stage is stage and stage in PAUSES:
            interrupt(stage.value)
        elif job.record.stage is stage:
            _work(job)
        return {"visited": [stage.value]}

    def route(_: _State) -> str:
        return END if job.record.stage is Stage.FINISHED else job.record.stage.value

    graph = StateGraph(_State)
    graph.add_conditional_edges(START, route)
    for stage in (*NODES, *PAUSES):
        graph.add_node(stage.value, functools.partial(visit, stage))
        graph.add_conditional_edges(stage.value, route)
    return graph
