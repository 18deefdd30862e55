import shutil

import pytest

from codeloupe import Workbench
from tests.evaluation.support import SHOP, golden_file
from tests.support.files import write


@pytest.fixture(scope="session")
def shop_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CODELOUPE_EMBEDDINGS", "false")
        with Workbench(folder / "home") as bench:
            bench.ingest(write(folder / "project", SHOP), "shop")
    return folder / "home"


@pytest.fixture
def shop(open_bench, shop_home, home):
    shutil.copytree(shop_home, home)
    return open_bench(embeddings=False, runtime="sequential")


@pytest.fixture
def run(shop, tmp_path):
    return lambda *rows, **options: shop.evaluate(golden_file(tmp_path, *rows), **options)
