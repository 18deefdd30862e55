import pytest

from tests.planning.support import SHOP
from tests.support.files import write


@pytest.fixture(autouse=True)
def quick_pytest(monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


@pytest.fixture
def shop(model, open_bench, project):
    """A workbench with the scripted model and the small project."""
    bench = open_bench(embeddings=False)
    bench.ingest(write(project, SHOP), "shop")
    return bench
