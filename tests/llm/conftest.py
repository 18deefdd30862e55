import pytest

from codeloupe.settings import Settings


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
