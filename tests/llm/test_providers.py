import subprocess
import sys

import pytest

from codeloupe.llm.chat import Message, ModelError, Reply, Usage
from codeloupe.llm.providers import check_connection, connect, destination
from codeloupe.settings import Settings
from tests.support.chat_server import ChatServer, Failure, Raw, Truncated

HELLO = [Message("user", "Hello")]


def test_a_conversation_goes_out_and_a_reply_comes_back(provider, server, settings_for):
    turns = [("system", "Cite."), ("user", "Où?"), ("assistant", "Here."), ("user", "Why?")]
    server.queue(lambda messages: f"You asked: {messages[-1].text}\n")
    model = connect(settings_for(provider, key=" k-123\n"))

    reply = model.complete([Message(*turn) for turn in turns], 50)

    assert reply == Reply("You asked: Why?", Usage(100, 20), truncated=False)
    assert model.name == f"test-model on {server.url.removeprefix('http://')}"
    [request] = server.requests
    assert request.messages == turns
    assert {"k-123", "Bearer k-123"} & set(request.headers.values())


def test_usage_adds_up():
    assert sum([Usage(1, 2), Usage(10, 20)], Usage()) == Usage(11, 22)


def test_a_cut_reply_is_marked(provider, server, settings_for):
    server.queue(Truncated("Half a"))
    assert connect(settings_for(provider)).complete(HELLO, 2).truncated


def test_leading_thoughts_are_dropped(server, settings_for):
    server.queue("<think>\nHmm.\n</think>\nIt parses <think> tags.")
    assert connect(settings_for("openai")).complete(HELLO, 50).text == "It parses <think> tags."


def test_a_lone_surrogate_does_not_stop_a_request(provider, server, settings_for):
    server.queue("Fine.")
    connect(settings_for(provider)).complete([Message("user", "caf\udce9.py")], 50)
    assert server.requests[0].prompt == "caf?.py"


def test_a_sparse_reply_from_a_compatible_server(server, settings_for):
    server.queue(Raw('{"choices": [{"message": {"content": [{"text": "Hi."}]}}]}'))
    assert connect(settings_for("openai")).complete(HELLO, 50) == Reply("Hi.")


@pytest.mark.parametrize(
    ("provider", "model", "options"),
    [
        ("groq", "", {"max_completion_tokens": 50, "temperature": 0.1, "reasoning_effort": "low"}),
        ("groq", "llama", {"max_completion_tokens": 50, "temperature": 0.1}),
        ("openai", "llama", {"max_tokens": 50, "temperature": 0.1}),
        ("openai", "gpt-5.4-mini", {"max_completion_tokens": 50, "reasoning_effort": "low"}),
    ],
)
def test_options_suit_the_model(provider, model, options, server, settings_for):
    server.queue("Hi.")
    connect(settings_for(provider, model=model)).complete(HELLO, 50)
    body = server.requests[0].body
    assert {name: body[name] for name in body.keys() - {"model", "messages"}} == options


@pytest.mark.parametrize(
    ("model", "path"),
    [
        ("", "/v1/models/gemini-3.5-flash-lite:generateContent"),
        ("gemini-flash-latest", "/v1beta/models/gemini-flash-latest:generateContent"),
    ],
)
def test_gemini_options(model, path, server, settings_for):
    server.queue("Hi.")
    connect(settings_for("gemini", model=model)).complete(HELLO, 50)
    options = server.requests[0].body["generationConfig"]
    assert server.requests[0].path == path
    assert (options["maxOutputTokens"], options["temperature"]) == (50, 0.1)
    assert list(options["thinkingConfig"].values()) == ["LOW"]


@pytest.mark.parametrize(
    ("provider", "path"),
    [
        ("openai", "/"),
        ("openai", "/v1/chat/completions"),
        ("groq", "/openai/v1/"),
        ("gemini", "/v1beta"),
    ],
)
def test_an_address_works_as_it_is_usually_pasted(provider, path, server, settings_for):
    server.queue("Hi.")
    model = connect(settings_for(provider, base_url=server.url + path))
    assert model.complete(HELLO, 50).text == "Hi."


def test_other_variables_do_not_redirect_a_request(provider, server, settings_for, monkeypatch):
    server.queue("Hi.")
    with ChatServer() as decoy:
        addresses = ["GROQ_BASE_URL", "OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL"]
        for name in [*addresses, "GOOGLE_VERTEX_BASE_URL", "http_proxy", "all_proxy"]:
            monkeypatch.setenv(name, decoy.url)
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
        monkeypatch.setenv("GOOGLE_GENAI_CLIENT_MODE", "replay")
        monkeypatch.setenv("GOOGLE_API_KEY", "another-key")

        assert connect(settings_for(provider)).complete(HELLO, 50).text == "Hi."
    assert "another-key" not in server.requests[0].headers.values()


def test_a_redirect_is_not_followed(provider, server, settings_for):
    with ChatServer("Hi.") as elsewhere:
        server.queue(Raw("", 307, {"Location": f"{elsewhere.url}/v1/chat/completions"}))
        with pytest.raises(ModelError, match="CODELOUPE_BASE_URL"):
            connect(settings_for(provider)).complete(HELLO, 50)
    assert elsewhere.requests == []


def test_a_key_alone_chooses_no_model():
    settings = Settings(GROQ_API_KEY="k")
    assert connect(settings) is None
    assert "nowhere" in destination(settings)
    with pytest.raises(ModelError, match="CODELOUPE_PROVIDER"):
        check_connection(settings)


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"provider": "groq"}, "GROQ_API_KEY"),
        ({"provider": "gemini", "GROQ_API_KEY": "s3cret"}, "GEMINI_API_KEY"),
        ({"provider": "groq", "GROQ_API_KEY": "s3cret…"}, "GROQ_API_KEY"),
        ({"provider": "openai", "OPENAI_API_KEY": "s3cret"}, "CODELOUPE_MODEL"),
        ({"provider": "groq", "base_url": "localhost:11434"}, "CODELOUPE_BASE_URL"),
        ({"provider": "groq", "base_url": "http://ann:s3cret/x@localhost"}, "CODELOUPE_BASE_URL"),
        ({"provider": "groq", "base_url": "http://[::1"}, "CODELOUPE_BASE_URL"),
    ],
)
def test_a_missing_or_malformed_setting_is_named(fields, named):
    with pytest.raises(ModelError, match=named) as caught:
        connect(Settings(**fields))
    assert "s3cret" not in str(caught.value) + destination(Settings(**fields))


@pytest.mark.parametrize(
    ("provider", "base_url", "ending"),
    [
        ("groq", "", "sent to Groq (api.groq.com)."),
        ("gemini", "", "sent to Google (generativelanguage.googleapis.com)."),
        ("openai", "", "sent to OpenAI (api.openai.com)."),
        ("openai", "http://localhost:11434/v1", "on this computer at localhost:11434."),
        ("groq", "http://[::1]:80", "on this computer at [::1]:80."),
        ("groq", "https://ann:s3cret@llm.example/t0ken", "sent to llm.example."),
        (
            "groq",
            "http://localhost.example",
            "localhost.example. That connection is not encrypted.",
        ),
    ],
)
def test_the_destination_is_stated(provider, base_url, ending, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "https://other.example")
    assert destination(Settings(provider=provider, base_url=base_url)).endswith(ending)


def test_choosing_a_model_imports_no_sdk():
    program = """
import sys
from codeloupe.llm.providers import connect
from codeloupe.settings import Settings
print(connect(Settings(provider="groq", GROQ_API_KEY="k")).name)
print(sys.modules.keys() & {"groq", "openai", "google.genai"})
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.splitlines() == ["openai/gpt-oss-120b on Groq", "set()"]


def test_the_connection_check(provider, server, settings_for):
    server.queue("OK", Truncated(""), Failure(401))
    settings = settings_for(provider)
    assert "test-model" in check_connection(settings)
    assert "test-model" in check_connection(settings)
    with pytest.raises(ModelError, match="needs a key"):
        check_connection(settings)
