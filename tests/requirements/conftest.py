import shutil

import pytest

from codeloupe import Workbench
from tests.requirements.tracing.support import CODE, SPEC
from tests.support.files import write


@pytest.fixture(scope="session")
def library_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CODELOUPE_EMBEDDINGS", "false")
        with Workbench(folder / "home") as bench:
            bench.ingest(write(folder / "code", CODE), "code")
            bench.ingest(write(folder / "spec", {"spec.md": SPEC}), "spec")
    return folder / "home"


@pytest.fixture
def with_library(library_home, home):
    shutil.copytree(library_home, home, dirs_exist_ok=True)


@pytest.fixture
def library(with_library, bench):
    """The sources "code" and "spec", which the test must not ingest again."""
    return bench
