import os

import pytest

from codeloupe.settings import Settings
from tests.support.chat_server import ChatServer


@pytest.fixture(autouse=True)
def no_ambient_settings(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("CODELOUPE_", "GROQ_", "GEMINI_", "GOOGLE_", "OPENAI_")):
            monkeypatch.delenv(name)


@pytest.fixture
def server():
    with ChatServer() as running:
        yield running


@pytest.fixture(params=["groq", "gemini", "openai"])
def provider(request):
    return request.param


@pytest.fixture
def settings_for(server, monkeypatch):
    """Build settings that point a provider at the loopback server."""

    def build(provider, key="", **fields):
        for name, value in server.environment(provider).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv(f"{provider.upper()}_API_KEY", key)
        return Settings(**fields)

    return build


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the retry policy would have slept."""
    recorded = []
    monkeypatch.setattr("codeloupe.llm.retries.sleep", recorded.append)
    return recorded
