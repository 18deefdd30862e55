"""The calls of `Workbench.conversations`, and the typed fields of events and answers."""

import pytest

from codeloupe.jobs import CancelledError
from tests.answering.test_looking_further import FILES, GOOD, QUESTION
from tests.support.chat_server import Fault
from tests.support.files import write


@pytest.fixture
def zoo(bench, project):
    bench.ingest(write(project, FILES), "zoo")
    return bench


def test_conversations_are_listed_exported_and_deleted(zoo):
    first = zoo.ask(QUESTION, ["zoo"], "one")
    zoo.ask("Who calls feed?", conversation="two")
    conversations = zoo.conversations

    assert [(c.id, c.title) for c in conversations.all()] == [
        ("two", "Who calls feed?"),
        ("one", QUESTION),
    ]
    assert [conversations.scope(name) for name in ("one", "two", "new")] == [["zoo"], "all", None]
    assert f"## {QUESTION}\n\n{first.text}" in conversations.export("one")
    conversations.delete("two")
    assert [c.id for c in conversations.all()] == ["one"]


@pytest.mark.parametrize("conversation", ["c", None])
def test_events_say_what_is_being_done_and_whether_the_answer_was_stored(zoo, conversation):
    *events, done = zoo.stream(QUESTION, conversation=conversation)

    assert ("retrieve", "Searching") in [(event.text, event.doing) for event in events]
    assert done.stored is (conversation is not None)
    assert done.answer.is_quoted and not done.answer.draft_rejected


def test_a_stopped_question_is_not_stored_and_the_next_is_answered(model, zoo):
    model.queue(Fault.SILENCE, GOOD)
    conversations = zoo.conversations
    stopped = conversations.start("Who opens the larder?", "all", "c")
    assert model.hanging.wait(90)
    assert conversations.running("c") is stopped and conversations.running("other") is None
    assert stopped.progress.steps[-1] == "The model is writing"

    stopped.cancel()
    job = conversations.start(QUESTION, "all", "c")

    assert job.wait(90) and stopped.wait(90)
    assert isinstance(stopped.error, CancelledError)
    assert job.result.stored and conversations.answers("c") == [job.result.answer]
    assert conversations.running("c") is None


def test_an_answer_says_that_the_models_draft_was_rejected(model, zoo):
    model.default = "`launch_rocket` feeds it 999 times [1]."
    answer = zoo.ask(QUESTION)

    assert answer.is_quoted and answer.draft_rejected and not answer.model_failure


def test_an_answer_says_why_the_model_dropped_out(model, zoo):
    zoo.configuration.save({"prompt_tokens": 500})
    answer = zoo.ask(f"{QUESTION} {'quokka ' * 500}")

    assert "no room for evidence" in answer.model_failure and not answer.draft_rejected
