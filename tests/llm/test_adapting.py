"""What servers refuse, and what is remembered about it."""

import json

import pytest
from pydantic import BaseModel

from codeloupe.llm.assistant import BadReplyError
from codeloupe.llm.chat import Message, ModelError
from codeloupe.llm.models import Task
from codeloupe.llm.providers import connect
from codeloupe.llm.tokens import count_tokens
from tests.support.chat_server import Ended, Failure, Raw, Truncated

HELLO = [Message("user", "Hello")]
LINE = "The ferry leaves the north pier at dawn.\n"


def filling(limit):
    return [Message("user", LINE * ((limit - 20) // count_tokens(LINE)))]


def asked_for(request):
    body = request.body
    return body.get("max_tokens") or body.get("max_completion_tokens")


@pytest.fixture
def assistant(model, bench):
    """A new one for each call, as each task has."""
    return lambda: bench._app.models.assistant(Task.ANSWER)


@pytest.mark.parametrize(
    ("failure", "limit"),
    [
        (
            Failure(413, "Too large on output tokens per minute (OTPM): Limit 900, Requested 1500"),
            900,
        ),
        (Failure(400, "`max_tokens` must be at most `1024`, less than the `context_window`"), 1024),
        (
            Failure(400, "max_tokens is too large: 1500. gpt-x-0613 gives 512 completion tokens"),
            512,
        ),
        (Failure(400, "maxOutputTokens is 1500, not in 1 (inclusive) to 1025 (exclusive)"), 1024),
    ],
)
def test_a_limit_on_output_shortens_only_the_answer(model, assistant, failure, limit):
    model.queue(failure, "One.", "Two.")
    assert [assistant().complete(filling).text for _ in range(2)] == ["One.", "Two."]
    assert list(map(asked_for, model.requests)) == [1500, limit, limit]
    assert len({request.prompt for request in model.requests}) == 1


def test_a_spent_minute_of_output_tokens_is_waited_for(model, assistant, waits):
    spent = "Limit reached on output tokens per minute (OTPM): Limit 2000, Used 900, Requested 1500"
    model.queue(Failure(429, spent, retry_after="3"), "Hi.")
    assistant().complete(filling)
    assert (list(map(asked_for, model.requests)), waits) == ([1500, 1500], [3])


@pytest.mark.parametrize("status", [200, 400])
@pytest.mark.parametrize(
    "words",
    [
        "The model is loaded with context length of only 2048 tokens, which is not enough.",
        "Cannot truncate prompt with n_keep: 3100 >= n_ctx: 2048",
        "'max_tokens' is too large: 1500. The maximum context length is 2048; 900 input tokens.",
    ],
)
def test_an_overflow_lowers_the_budget_of_later_tasks(model, assistant, status, words):
    model.queue(Raw(json.dumps({"error": words}), status), "One.", "Two.")
    for _ in range(2):
        assistant().complete(filling)
    sizes = [count_tokens(request.prompt) + asked_for(request) for request in model.requests]
    assert sizes[0] > 2048 >= sizes[1] == sizes[2]


def test_a_short_prompt_that_overflows_with_its_answer_keeps_its_size(model, assistant):
    model.queue(Failure(400, "The maximum context length is 2048 tokens."), "One.")
    assert assistant().complete(lambda limit: filling(min(limit, 900))).text == "One."
    assert model.requests[0].prompt == model.requests[1].prompt
    assert (assistant().prompt_tokens, assistant().answer_tokens) == (1536, 512)


def test_saving_the_settings_forgets_what_was_learned(model, bench, assistant):
    model.queue(Failure(413), "One.")
    assistant().complete(filling)
    assert assistant().prompt_tokens < 4500
    bench._app.change_settings({})
    assert assistant().prompt_tokens == 4500


def test_an_azure_deployment_of_a_reasoning_model(model, assistant):
    model.queue(
        Failure(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        Failure(400, "'temperature' does not support 0.1 with this model."),
    )
    model.default = "Hi."
    for _ in range(2):
        assistant().complete(filling)
    assert len(model.requests) == 4
    assert model.requests[3].body.keys() == {"model", "messages", "max_completion_tokens"}


def test_gemini_refuses_a_temperature_without_saying_so(server, settings_for):
    server.queue(Failure(400, "Request contains an invalid argument."), "One.", "Two.")
    model = connect(settings_for("gemini", model="gemini-9"))
    assert [model.complete(HELLO, 50).text for _ in range(2)] == ["One.", "Two."]
    assert server.requests[2].body["generationConfig"].keys() == {
        "maxOutputTokens",
        "thinkingConfig",
    }


def test_an_unknown_refusal_is_quoted_and_teaches_nothing(provider, server, settings_for):
    server.default = Failure(400, "Region\nclosed for k-s3cret." + " More." * 200)
    model = connect(settings_for(provider, "k-s3cret"))
    with pytest.raises(ModelError, match=r"400\): “Region closed for \[masked\]\. More") as caught:
        model.complete(HELLO, 50)
    assert len(str(caught.value)) < 400 and "chat model" not in str(caught.value)
    assert not model.profile.refused


def test_a_model_that_thinks_its_tokens_away_is_asked_not_to_think(model, assistant):
    choice = {"message": {"content": "", "reasoning": "Well,"}, "finish_reason": "length"}
    model.queue(Raw(json.dumps({"choices": [choice]})), "One.", "Two.")
    assert [assistant().complete(filling).text for _ in range(2)] == ["One.", "Two."]
    assert [r.body.get("reasoning_effort") for r in model.requests] == [None, "none", "none"]


def tokens_in(messages):
    return sum(len(message.text) for message in messages) // 4


@pytest.mark.parametrize("context", [512, 2048])
def test_a_reply_to_a_cut_prompt_is_not_used(model, assistant, context):
    def cutting(messages):
        sent = tokens_in(messages)
        return (
            Ended("Whole.", input_tokens=sent)
            if sent <= context
            else Ended("Cut.", input_tokens=context)
        )

    model.default = cutting
    first = assistant()
    assert first.complete(filling).text == "Whole."
    assert "OLLAMA_CONTEXT_LENGTH" in first.notices[0]
    model.requests.clear()
    assert (assistant().complete(filling).text, len(model.requests)) == ("Whole.", 1)


def test_a_prompt_that_a_cutting_server_can_never_take_is_an_error(model, assistant):
    model.default = Ended("Cut.", input_tokens=500)
    with pytest.raises(ModelError, match="read only 500 tokens"):
        assistant().complete(lambda limit: filling(4500) if limit == 4500 else None)
    assert assistant().prompt_tokens == 4500


def test_a_cache_is_not_taken_for_a_cut_nor_a_cut_for_a_cache(model, assistant):
    start, more = filling(3000), [Message("user", LINE * 20)]
    usage = {"prompt_tokens": 300, "prompt_tokens_details": {"cached_tokens": 2000}}
    model.queue(
        Raw(json.dumps({"choices": [{"message": {"content": "Counted apart."}}], "usage": usage})),
        Ended("Not counted.", input_tokens=tokens_in(more)),
        Ended("Cut.", input_tokens=1026),
    )
    assert assistant().complete(lambda _: start).text == "Counted apart."
    assert assistant().complete(lambda _: start + more).text == "Not counted."
    with pytest.raises(ModelError, match="cut a prompt"):
        assistant().complete(lambda limit: start + more * 2 if limit == 4500 else None)


class Words(BaseModel):
    words: list[str]


@pytest.mark.parametrize(
    "cut",
    [
        Truncated('{"words": ["a"]}'),
        Ended('{"words": ["a"]}', "error"),
        '{"words": ["a", "half a',
        '```json\n{"words": ["a]}", ',
        "Here: {'words': ['a}]']",
    ],
)
def test_json_that_was_cut_off_is_asked_for_again_and_never_mended(model, assistant, cut):
    model.queue(cut, """{"words": ["it's", "[b"]} Then {more""", cut, cut)
    assert assistant().structured(lambda _: HELLO, Words).words == ["it's", "[b"]
    assert "cut off" in model.requests[1].messages[-1].text
    with pytest.raises(BadReplyError, match="cut off"):
        assistant().structured(lambda _: HELLO, Words)


def test_prose_and_json_are_normalised_and_code_is_not(model, assistant):
    odd = "SHA\u2011256 in 5\u202fms【1】"
    model.queue(odd, json.dumps({"words": [odd]}), odd)
    assert assistant().complete(lambda _: HELLO).text == "SHA-256 in 5 ms [1]"
    assert assistant().structured(lambda _: HELLO, Words).words == ["SHA-256 in 5 ms [1]"]
    assert assistant().verbatim(lambda _: HELLO).text == odd
