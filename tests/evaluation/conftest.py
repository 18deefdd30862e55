import pytest

from tests.evaluation.support import SHOP, golden_file
from tests.support.files import write


@pytest.fixture
def shop(open_bench, project):
    """A test that wants a model names the `model` fixture before this one."""
    bench = open_bench(embeddings=False, runtime="sequential")
    bench.ingest(write(project, SHOP), "shop")
    return bench


@pytest.fixture
def run(shop, tmp_path):
    return lambda *rows, **options: shop.evaluate(golden_file(tmp_path, *rows), **options)
