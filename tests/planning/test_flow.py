"""Choosing between LangGraph and the plain loop, and cancelling a run that the caller waits for."""

import sys

import pytest

from codeloupe import CodeloupeError
from codeloupe.jobs import CancelledError, cancelled_by
from codeloupe.planning import flow
from codeloupe.planning.records import Stage
from tests.planning.support import REQUEST, planned
from tests.support.chat_server import Fault


def test_an_import_error_in_a_node_is_reported_and_the_node_is_not_run_again(
    shop, monkeypatch, caplog
):
    calls = []

    def broken(context):
        calls.append(context.record.stage)
        raise ImportError("No module named 'needed_by_a_node'")

    monkeypatch.setitem(flow.NODES, Stage.LOCATE, broken)
    with pytest.raises(CodeloupeError, match="ImportError"):
        shop.plan(REQUEST)
    assert calls == [Stage.LOCATE]
    assert "needed_by_a_node" in caplog.text
    [listed] = shop.plans.all()
    assert "ImportError" in shop.plans.get(listed.id).problem  # all that the page can show


def test_without_langgraph_a_plan_runs_in_a_loop(shop, model, home, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "langgraph.graph", None)
    assert planned(shop, model).steps
    assert not list(home.rglob("checkpoints.sqlite"))
    assert "LangGraph cannot be imported" in caplog.text


def test_cancelling_the_caller_stops_its_plan(shop, model):
    model.queue(Fault.SILENCE)
    with cancelled_by(model.hanging), pytest.raises(CancelledError):
        shop.plan(REQUEST)
    assert model.abandoned.wait(60)
    [listed] = shop.plans.all()
    state = shop.plans.get(listed.id)
    assert (state.plan.status, state.running) == ("planning", False)
    assert "It was stopped" in state.problem
