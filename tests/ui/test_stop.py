"""Stop, with a model that does not answer."""

import pytest
from playwright.sync_api import expect

from tests.answering.test_looking_further import FILES, GOOD, QUESTION
from tests.support.chat_server import Fault
from tests.support.files import write
from tests.support.processes import until
from tests.ui.browsing import ask, go_to, settle


@pytest.fixture
def with_zoo(model, bench, project):
    bench.ingest(write(project, FILES), "zoo")


def submit(page, question):
    settle(page)
    page.get_by_test_id("stChatInputTextArea").fill(question)
    page.get_by_test_id("stChatInputSubmitButton").click()


def stop(page, model):
    assert model.hanging.wait(90)
    page.get_by_role("button", name="Stop").click()
    assert model.abandoned.wait(90)
    model.hanging.clear()
    model.abandoned.clear()


def test_ask_and_plan_are_usable_again_after_stop(model, with_zoo, bench, page):
    model.queue(Fault.SILENCE, GOOD, Fault.STALL)
    submit(page, "Who opens the larder?")
    stop(page, model)
    expect(page.get_by_text("Stopped. This question was not stored.")).to_be_visible()
    expect(ask(page, QUESTION)).to_contain_text("feeds the quokka")
    expect(page.get_by_text("Who opens the larder?")).to_have_count(0)

    go_to(page, "Plan", "A feature request")
    page.get_by_role("textbox").first.fill("Make take_out return 300.")
    page.get_by_role("button", name="Plan", exact=True).click()
    stop(page, model)
    expect(page.get_by_text("It was stopped.")).to_be_visible()
    assert len(model.requests) == 3


def test_an_answer_outlives_its_page(model, with_zoo, page):
    def when_released(_):
        model.hanging.set()
        until(lambda: not model.hanging.is_set())
        return GOOD

    model.queue(when_released)
    submit(page, QUESTION)
    assert model.hanging.wait(90)
    page.reload()
    expect(page.get_by_text("The model is writing").first).to_be_visible()
    go_to(page, "Sources", "zoo")
    model.hanging.clear()
    go_to(page, "Ask", "how this was answered")
    expect(page.get_by_test_id("stChatMessage")).to_have_count(2)
    expect(page.get_by_test_id("stChatMessage").last).to_contain_text("feeds the quokka")
