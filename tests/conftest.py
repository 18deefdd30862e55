import os
import shutil

import pytest

from codeloupe import Workbench
from codeloupe.ingestion import ingestor
from codeloupe.ingestion.samples import sample_folders
from codeloupe.ingestion.workers import Workers
from tests.support.chat_server import ChatServer


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="run every seeded fault, not a few")


def pytest_configure():
    """Neither the developer's keys nor their home folder may reach a test."""
    for name in list(os.environ):
        if name.startswith(("CODELOUPE_", "GROQ_", "GEMINI_", "GOOGLE_", "OPENAI_")):
            del os.environ[name]
    for model in ("RERANKER", "POINTER", "ENTAILMENT"):
        os.environ[f"CODELOUPE_{model}"] = "false"  # its own tests switch it on


def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker("browser")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CODELOUPE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


class LastingWorkers(Workers):
    def close(self):
        """They outlive each workbench, since starting them is most of a small test's time."""


@pytest.fixture(scope="session")
def lasting_workers():
    workers = LastingWorkers()
    yield workers
    Workers.close(workers)


@pytest.fixture(autouse=True)
def reusing_workers(request, lasting_workers, monkeypatch):
    if request.path.parent.name != "ingestion":  # those tests cover starting and stopping
        monkeypatch.setattr(ingestor, "Workers", lambda: lasting_workers)


@pytest.fixture
def open_bench(home, monkeypatch):
    """Open a workbench on the test's home, with settings given by field name."""
    opened = []

    def open_one(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"CODELOUPE_{name.upper()}", str(value))
        opened.append(Workbench(home))
        return opened[-1]

    yield open_one
    for bench in opened:
        bench.close()


@pytest.fixture
def bench(open_bench):
    """Keywords only, for the many tests that vectors have no part in."""
    return open_bench(embeddings=False)


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


@pytest.fixture(scope="session")
def samples_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    with Workbench(folder) as bench:
        for sample in sample_folders():
            assert bench.ingest(sample).notices == ()
    return folder


@pytest.fixture
def with_samples(samples_home, home):
    """Start the test's home as a copy of one that holds the samples, vectors included."""
    shutil.copytree(samples_home, home, dirs_exist_ok=True)


@pytest.fixture
def server():
    with ChatServer() as running:
        yield running


@pytest.fixture
def model(server, monkeypatch):
    """The scripted server, chosen as the provider."""
    for name, value in server.environment("openai").items():
        monkeypatch.setenv(name, value)
    return server


@pytest.fixture
def default_judge(model, monkeypatch):
    """The judge as a user has it, who has chosen a provider and nothing else."""
    monkeypatch.delenv("CODELOUPE_JUDGE")
