"""From steps to a change: attempts, checks, stopping and resuming."""

import shutil
import threading
import time

import pytest

from codeloupe import CodeloupeError
from tests.planning.support import (
    FILE,
    PYTEST,
    SHOP,
    block,
    planned,
    python,
    snapshot,
    tax,
)
from tests.support.chat_server import Failure, Truncated
from tests.support.files import write

ONE = {"files": [FILE]}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_step_stops_after_three_attempts_and_resumes(shop, model, open_bench, home):
    plan = planned(shop, model, ONE, ONE)
    model.queue(tax(21), Truncated(tax(22, 21)), tax(22), "Sorry.")
    change = shop.implement(plan.id)
    assert change.status == "stopped"
    assert change.problem.startswith("Step 2 failed after 3 attempts")
    assert [result.done for result in change.steps] == [True, False]
    assert "+TAX_PERCENT = 21" in change.diff
    assert "cut off" in model.requests[-2].prompt
    assert "nearest is: TAX_PERCENT = 21" in model.requests[-1].prompt
    with pytest.raises(CodeloupeError, match="not finished"):
        shop.plans.apply(plan.id)

    model.queue(Failure(401))
    assert shop.implement(plan.id).status == "stopped"
    shop.close()
    next(home.rglob("checkpoints.sqlite")).unlink()  # the catalog alone is enough
    model.queue(tax(22, 21))
    change = open_bench().implement(plan.id)
    assert change.status == "done"
    assert "-TAX_PERCENT = 20\n+TAX_PERCENT = 22" in change.diff


def test_checks_test_the_copy_and_old_failures_are_not_blamed(
    model, open_bench, project, monkeypatch
):
    write(project, SHOP | {"tests/test_old.py": "def test_old():\n    assert False\n"})
    monkeypatch.setenv("PYTHONPATH", str(project / "src"))  # as an editable install does
    monkeypatch.setenv("OPENAI_API_KEY", "our-own-key")
    monkeypatch.setenv("INNOCENT", "Bearer our-own-key")
    bench = open_bench(embeddings=False)
    bench.ingest(project)
    before = snapshot(project)
    plan = planned(bench, model, {"files": [FILE, "tests/test_basket.py"]})
    with pytest.raises(CodeloupeError, match="would test the original"):
        bench.implement(plan.id, [f"pytest {project}/tests"])

    messy = python(
        "import os; assert 'our-own' + '-key' not in str(os.environ); "
        f"open('{FILE}', 'a').write('# formatted'); open('litter.txt', 'w')"
    )
    model.queue(tax(21), tax(21) + block("tests/test_basket.py", "== 120", "== 121"))
    change = bench.implement(plan.id, [PYTEST, messy])
    assert change.status == "done"
    assert [[check.status for check in tried.checks] for tried in change.steps[0].attempts] == [
        ["failed", "passed"],
        ["failed_before", "passed"],
    ]
    assert "changes 1 assertion" in change.steps[0].warnings[0]
    assert "formatted" not in change.diff
    assert "litter" not in change.diff
    assert snapshot(project) == before


def test_the_last_run_adds_a_bounded_number_of_fixing_steps(shop, model, tmp_path):
    plan = planned(shop, model)
    model.queue(tax(99))
    assert shop.implement(plan.id).checks == ()

    sane = python("from shop.prices import TAX_PERCENT as t; assert t < 50, 'Too much tax'")
    model.queue(tax(98, 99), tax(21, 99))
    change = shop.implement(plan.id, [sane])
    assert (change.status, change.checks[0].status) == ("done", "passed")
    assert "Too much tax" in model.requests[-2].prompt
    assert [len(result.attempts) for result in change.steps] == [1, 2]

    runs = tmp_path.joinpath("runs").as_posix()
    flaky = python(f"f = open('{runs}', 'a'); n = f.tell(); f.write('x'); f.close(); exit(n % 2)")
    model.queue(tax(22, 21), tax(23, 22))
    change = shop.implement(plan.id, [flaky])
    assert (change.status, len(change.steps)) == ("stopped", 4)


def test_a_plan_runs_once_at_a_time_and_can_be_stopped(shop, model, open_bench, home, tmp_path):
    plan = planned(shop, model)
    started = tmp_path / "started"
    slow = python(f"import time; open('{started.as_posix()}', 'w'); time.sleep(100)")
    shop.plans.implement_in_background(plan.id, [slow])
    wait_until(started.exists)
    other = open_bench()
    assert other.plans.get(plan.id).running
    for action in (shop.implement, other.implement, other.plans.delete):
        with pytest.raises(CodeloupeError, match="running already"):
            action(plan.id)
    crashed = shutil.copytree(home, tmp_path / "crashed")
    shop.plans.stop(plan.id)
    wait_until(lambda: not other.plans.get(plan.id).running)
    assert other.plans.get(plan.id).change.status == "stopped"

    # What a killed process leaves: a run that has begun, and no lock.
    with type(shop)(crashed) as revived:
        started.unlink()
        assert revived.approve(plan.id).status == "stopped"
        model.queue(tax(21))
        assert revived.implement(plan.id).status == "done"
        assert not started.exists()


def test_removing_a_source_ends_its_run_and_leaves_nothing(shop, model, home):
    plan = planned(shop, model)
    asked, removed = threading.Event(), threading.Event()

    def late_reply(_):
        asked.set()
        removed.wait(60)
        return tax(21)

    model.queue(late_reply)
    shop.plans.implement_in_background(plan.id, [])
    assert asked.wait(60)
    shop.remove("shop")
    removed.set()
    wait_until(lambda: all(not thread.name.startswith("job-") for thread in threading.enumerate()))
    assert shop.plans.all() == []
    assert not list((home / "sources").iterdir())
