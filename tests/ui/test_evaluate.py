import re

import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from codeloupe.evaluation.model import Question
from tests.evaluation.support import SHOP, TAX, evaluator, golden_file
from tests.support.files import write
from tests.ui.browsing import go_to, settle
from tests.ui.conftest import PATIENCE_SECONDS
from tests.ui.headless import press, shown

HOURS = {"question": "When does the ![counter](/x.png) open?", "expected": "notes.md"}


@pytest.fixture
def bench(open_bench):
    """The app inherits these settings. Importing LangGraph would be most of each test's time."""
    return open_bench(embeddings=False, runtime="sequential")


@pytest.fixture
def with_shop(bench, project):
    bench.ingest(write(project, SHOP), "shop")


def test_a_regression_is_flagged_traced_and_summed_up_in_sources(
    with_shop, bench, project, tmp_path, open_page
):
    file = golden_file(tmp_path, TAX, HOURS)
    bench.evaluate(file)
    bench.ingest(write(project, {"notes.md": "Nothing.\n"}), "shop")
    bench.evaluate(file)
    app = open_page("evaluate")
    assert "1 question regressed" in app.warning[0].value
    assert (app.metric[0].label, app.metric[0].value) == ("Passed", "50%")
    assert HOURS["question"] in shown(app) and "Searching.</strong> Passages:" in shown(app)
    app.session_state["evaluate-view"] = "Compare"
    assert app.run().metric[0].delta == "-50%"
    assert app.dataframe[0].value["Why"][0] == "It passed before, and now it missed."
    app.switch_page("sources/page.py").run()
    assert "on golden.jsonl (2 questions): Passed 50%" in shown(app)
    assert "2 evaluation runs" in shown(press(app, "Remove"))


def test_a_question_is_saved_from_an_answer(with_shop, bench, open_page):
    def script(question):
        from codeloupe.interfaces.ui.ask import save_question
        from codeloupe.interfaces.ui.session import workbench

        answer = workbench()._app.answerer.ask(question, "all", None, False)
        save_question.show(answer, "first")

    app = AppTest.from_function(script, args=(TAX["question"],), default_timeout=PATIENCE_SECONDS)
    press(app.run(), "Save to a golden set")
    app.button("golden-first").click()  # AppTest reruns the whole script, which closes a dialog
    assert press(app, "Save").success[0].value.startswith("Saved in my questions")
    [question] = bench.evaluations.get_set("my questions").questions
    assert (question.text, list(question.expected)) == (TAX["question"], TAX["expected"])


def test_sets_are_drafted_imported_and_run_in_a_browser(with_shop, tmp_path, page):
    go_to(page, "Evaluate", "Draft one, import a file")
    page.get_by_role("button", name="Draft").click()
    page.get_by_role("dialog").get_by_role("button", name="Draft").click()
    expect(page.get_by_role("button", name="Save changes")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Import").click()
    file = golden_file(tmp_path, TAX, {**HOURS, "expected": "gone.md"})
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Import 2").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    for number in (1, 2):
        settle(page)
        page.get_by_role("button", name=re.compile("Run$")).click()
        expect(page.get_by_text(f"{number} run{'s' * (number - 1)} on")).to_be_visible()
    expect(page.get_by_text("1 of 2 could not be measured")).to_be_visible()
    expect(page.get_by_text(HOURS["question"]).last).to_be_visible()
    expect(page.locator("svg text", has_text="NDCG@10")).to_be_visible()

    settle(page)
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete this run").click()
    expect(page.get_by_text("1 run on")).to_be_visible()
    expect(page.get_by_role("button", name="Delete this run")).to_be_hidden()


def test_a_set_keeps_its_sources_when_its_places_go_missing(
    with_shop, bench, project, tmp_path, open_page
):
    bench.ingest(write(tmp_path / "other", {"notes.md": "Other notes.\n"}), "other")
    bench.evaluations.create_set("lost", [Question(text="Why?", expected=("gone.md",))])
    app = open_page("evaluate")
    assert app.multiselect[0].value == []
    assert next(button for button in app.button if button.label == "Run").disabled

    bench.evaluations.create_set(
        "hours", [Question(text=HOURS["question"], expected=("notes.md",))]
    )
    bench.evaluate("hours", sources=["shop"])
    (project / "notes.md").unlink()
    bench.ingest(project, "shop")
    assert open_page("evaluate", set="hours").multiselect[0].value == ["shop"]
    assert evaluator(bench).own_set("shop").name == "hours"
