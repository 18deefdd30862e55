import socket
import traceback

import pytest

from codeloupe.llm.chat import Message, ModelError, PromptTooLargeError
from codeloupe.llm.providers import connect
from tests.support.chat_server import Failure, Fault, Raw, Truncated

KEY = "k-s3cret"
HELLO = [Message("user", "Hello")]
PAGE = f"<html>{KEY}</html>"
GROQ_TOO_LARGE = (
    "Request too large for model on tokens per minute (TPM): Limit 8000, Requested 9100"
)
GEMINI_TOO_LARGE = (
    "The input token count (9100) exceeds the maximum number of tokens allowed (8192)"
)


def error_from(settings):
    with pytest.raises(ModelError) as caught:
        connect(settings).complete(HELLO, 50)
    assert KEY not in "".join(traceback.format_exception(caught.value))
    return caught.value


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (Failure(401, f"Incorrect API key provided: {KEY}"), "rejected the key"),
        (Failure(400, "API key not valid. Please pass a valid API key."), "rejected the key"),
        (Failure(403, KEY), "denied access"),
        (Failure(404, fields={"code": "model_not_found"}), "may be retired"),
        (Failure(404, "models/old is not found for API version v1"), "CODELOUPE_MODEL"),
        (Failure(400, fields={"code": "model_decommissioned"}), "may be retired"),
        (Failure(429, fields={"code": "insufficient_quota"}), "used up"),
        (Failure(429, fields={"details": [{"quotaId": "RequestsPerDayPerModel"}]}), "used up"),
        (Failure(429, retry_after="840"), "in 14 minutes"),
        (Failure(429, "Please try again in 2h30m1.5s.", retry_after=None), "in 3 hours"),
        (Failure(429, retry_after="Fri, 01 Jan 2100 00:00:00 GMT"), "hours"),
        (Raw(PAGE, 404, {"Content-Type": "text/html"}), "CODELOUPE_BASE_URL"),
        (Raw(PAGE, 200, {"Content-Type": "text/html"}), "web page"),
        (Raw("[1]"), "web page"),
        (Raw('{"status": "ok"}'), "web page"),
        (Fault.BLOCKED, "blocked"),
        (" ", "empty reply"),
        (Truncated(""), "CODELOUPE_ANSWER_TOKENS"),
        (Truncated("<think>First,"), "CODELOUPE_ANSWER_TOKENS"),
    ],
)
def test_a_lasting_failure_is_explained_at_once(provider, step, words, server, settings_for):
    server.queue(step)
    assert words in str(error_from(settings_for(provider, KEY)))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("provider", "failure", "limit"),
    [
        ("groq", Failure(413, GROQ_TOO_LARGE, {"code": "rate_limit_exceeded"}), 8000),
        ("gemini", Failure(400, GEMINI_TOO_LARGE), 8192),
        ("openai", Failure(429, GROQ_TOO_LARGE), 8000),
        ("openai", Failure(400, "This model's maximum context length is 4097 tokens."), 4097),
        ("openai", Failure(400, fields={"code": "context_length_exceeded"}), None),
        ("openai", Failure(400, fields={"type": "exceed_context_size_error", "n_ctx": 2048}), 2048),
    ],
)
def test_a_prompt_that_is_too_large(provider, failure, limit, server, settings_for):
    server.queue(failure)
    error = error_from(settings_for(provider))
    assert isinstance(error, PromptTooLargeError)
    assert (error.limit, len(server.requests)) == (limit, 1)


@pytest.mark.parametrize(
    ("step", "seconds"),
    [
        (Failure(429, retry_after="7"), 7),
        (Failure(429, fields={"details": [{"retryDelay": "12s"}]}, retry_after=None), 12),
        (Failure(429, "Please try again in 250ms.", retry_after="soon"), 0.25),
        (Raw(PAGE, 502, {}), 1),
        (Fault.HANG_UP, 1),
        (Raw("{", 200, {"Content-Length": "99"}), 1),
    ],
)
def test_a_passing_failure_is_retried(provider, step, seconds, server, settings_for, waits):
    server.queue(step, "Hi.")
    assert connect(settings_for(provider)).complete(HELLO, 50).text == "Hi."
    assert waits == [seconds]


def test_attempts_are_bounded(provider, server, settings_for, waits):
    server.default = Failure(503, KEY, retry_after=None)
    assert "HTTP 503" in str(error_from(settings_for(provider, KEY)))
    assert (len(server.requests), waits) == (3, [1, 2])


def test_an_error_inside_a_successful_reply(server, settings_for, waits):
    server.default = Raw('{"error": {"code": 502, "message": "Upstream failed"}}')
    assert "HTTP 502" in str(error_from(settings_for("openai")))


def test_a_refused_temperature_is_left_out_from_then_on(provider, server, settings_for):
    server.queue(Failure(400, "Unsupported value: 'temperature'"), "One.", "Two.")
    model = connect(settings_for(provider))
    assert [model.complete(HELLO, 50).text for _ in range(2)] == ["One.", "Two."]
    assert ["temperature" in str(sent.body) for sent in server.requests] == [True, False, False]


def test_a_silent_server(provider, server, settings_for, waits):
    server.queue(Fault.SILENCE)
    assert "CODELOUPE_MODEL_SECONDS" in str(error_from(settings_for(provider, model_seconds=0.2)))
    assert waits == []


def test_a_refused_connection(provider, settings_for):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{closed.getsockname()[1]}"
        error = error_from(settings_for(provider, base_url=f"http://ann:{KEY}@{host}"))
    assert str(error).startswith(f"Cannot connect to {host}.")
