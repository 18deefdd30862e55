import shutil

import pytest

from codeloupe import Workbench
from tests.codemap.support import FLAT, MONOREPO, PARCELS
from tests.support.files import write


@pytest.fixture(scope="session")
def maps_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps")
    (folder / "home").mkdir()
    (folder / "home" / ".env").write_text("CODELOUPE_EMBEDDINGS=false\n")
    with Workbench(folder / "home") as bench:
        bench.ingest(shutil.copytree(PARCELS, folder / "parcels"))
        bench.ingest(write(folder / "flat", FLAT))
        bench.ingest(write(folder / "monorepo", MONOREPO))
    return folder / "home"


@pytest.fixture(scope="session")
def mapped(maps_home, tmp_path_factory):
    """A workbench with no model, which tests only read."""
    with Workbench(shutil.copytree(maps_home, tmp_path_factory.mktemp("read") / "home")) as bench:
        yield bench


@pytest.fixture
def with_maps(maps_home, home):
    shutil.copytree(maps_home, home, dirs_exist_ok=True)
