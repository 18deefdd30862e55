"""From a request to steps."""

import pytest
from markdown_it import MarkdownIt

from codeloupe import CodeloupeError
from codeloupe.planning.model import Step
from tests.planning.support import FILE, REQUEST, SHOP, draft, planned, steps
from tests.support.chat_server import Failure
from tests.support.files import write
from tests.support.judging import judging

BASKET, TESTS = "src/shop/basket.py", "tests/test_basket.py"


def test_with_no_model_a_plan_has_places_callers_tests_and_a_brief(bench, project):
    bench.ingest(write(project, SHOP), "shop")
    request = f"{REQUEST} ![x](http://127.0.0.1/x.png) <img src=x>\n```\nbasket_total\n```"
    plan = bench.plan(request)
    assert (plan.status, plan.review_flag, plan.questions) == ("ready", False, ())
    target = next(target for target in plan.targets if target.path == FILE)
    assert f"{BASKET}::basket_total" in [caller.id for caller in target.callers]
    assert target.tests == (f"{TESTS}::test_total",)
    assert plan.steps[0].files == [FILE, TESTS]
    assert bench.approve(plan.id) == plan

    brief = bench.plans.brief(plan.id)
    for wanted in (request, "def with_tax(cents):", f"`{BASKET}:5`", "`test_total`", "-m pytest"):
        assert wanted in brief
    assert "<img" not in MarkdownIt().render(brief)
    with pytest.raises(CodeloupeError, match="Writing code needs a model"):
        bench.implement(plan.id)

    lost = bench.plan("zzz qqq")
    assert (lost.steps, lost.notices[0][:15]) == ((), "Nothing in the ")
    for arguments, reason in (
        (["  "], "empty"),
        (["x", "no"], "no source"),
        (["x" * 10**6], "limit"),
    ):
        with pytest.raises(CodeloupeError, match=reason):
            bench.plan(*arguments)
    with pytest.raises(CodeloupeError, match="no plan"):
        bench.approve("../nothing")
    bench.plans.delete(lost.id)
    assert [listed.id for listed in bench.plans.all()] == [plan.id]


def test_statements_about_todays_code_are_judged_and_marked(model, default_judge, shop):
    today = [
        f"`with_tax` adds the tax to the cents {how} [3]." for how in ("too", "often", "twice")
    ]
    written = draft(today=today, questions=["Which rate?"])
    model.default = judging(written, rejects=["twice"], doubts=["often"])
    plan = shop.plan(REQUEST)

    confirmed, doubted = (line for line in plan.planning_doc.split("\n") if "adds the tax" in line)
    assert "unconfirmed" not in confirmed and doubted.endswith(", unconfirmed)")
    assert "Left out 1 statement" in plan.notices[-1]


def test_a_design_passes_unchanged_unless_it_is_plainly_insufficient(shop, model):
    design = "# Tax\r\n\r\nChange *the constant*.  \r\n"
    for verdict in ("Sufficient.", "borderline", "It is not insufficient", Failure(401)):
        model.queue(verdict, "DONE", steps({"files": [FILE]}))
        plan = shop.plan(REQUEST, design=design)
        assert (plan.planning_doc, plan.review_flag, plan.status) == (design, False, "ready")
        assert plan.complexity_flag == "code_now"

    model.queue("**Insufficient**", draft(decisions="Use a float.", questions=["None"]))
    plan = shop.plan(REQUEST, design="Make it nice.")
    assert (plan.status, plan.questions) == ("in_review", ())
    assert all(text in plan.planning_doc for text in ("Make it nice.", "- Use a float."))
    with pytest.raises(CodeloupeError, match="does not ask"):
        shop.approve(plan.id, answers={"Why?": "Because."})
    assert shop.plans.reject(plan.id).status == "rejected"
    for action in (shop.approve, shop.implement):
        with pytest.raises(CodeloupeError, match="was rejected"):
            action(plan.id)


def test_a_model_that_talks_nonsense_leaves_the_computed_plan(shop, model):
    model.default = "I like turtles."
    plan = shop.plan(REQUEST)
    assert (plan.status, plan.drafted_by, plan.steps_by) == ("ready", "", "")
    assert (len(plan.notices), plan.steps[0].files[0]) == (2, FILE)
    change = shop.implement(plan.id)
    assert (change.status, change.diff, len(change.steps[0].attempts)) == ("stopped", "", 3)


def test_steps_are_checked_after_at_most_three_look_ups(shop, model):
    good = steps({"files": ["prices.py"], "new_files": ["src/shop/tax.py"]}, {"files": ["tax.py"]})
    model.queue(draft(), "grep: a", "grep: b", "grep: c", steps({"files": ["nowhere.py"]}), good)
    plan = shop.plan(REQUEST)
    assert "nowhere.py does not exist" in model.requests[-1].prompt
    assert [(step.id, step.files, step.new_files) for step in plan.steps] == [
        ("1", [FILE, "src/shop/tax.py"], ["src/shop/tax.py"]),
        ("2", ["src/shop/tax.py"], []),
    ]


def test_a_step_over_its_budget_is_split_in_dependency_order(model, open_bench, project):
    bench = open_bench(embeddings=False, step_files=1, runtime="sequential")
    bench.ingest(write(project, SHOP | {".env": "TOKEN=abc123456\n"}))
    plan = planned(bench, model, {"files": [TESTS, BASKET, FILE]})
    assert [step.files for step in plan.steps] == [[FILE], [BASKET], [TESTS]]
    assert all("over the budget of 1" in step.warnings[0] for step in plan.steps)

    for path in ("../x.py", ".git/config", ".env", "src/shop", "spec.pdf"):
        with pytest.raises(CodeloupeError, match=path):
            bench.plans.edit_steps(plan.id, [Step(id="", title="Edit", files=[path])])
    edited = bench.plans.edit_steps(plan.id, [Step(id="", title="Add", files=["new.py"])])
    assert edited.steps == (Step(id="1", title="Add", files=["new.py"], new_files=["new.py"]),)
