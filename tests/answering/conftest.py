import pytest


@pytest.fixture(params=["langgraph", "sequential"])
def runtime(request, monkeypatch):
    monkeypatch.setenv("CODELOUPE_RUNTIME", request.param)


@pytest.fixture
def open_samples(runtime, with_samples, open_bench):
    """Every test that opens the samples this way runs against both runners."""
    return open_bench
