import shutil

import pytest

from codeloupe import Workbench
from tests.faults.support import write_version


@pytest.fixture(scope="session")
def first_version(tmp_path_factory):
    """A project, and a home in which its version 0 is complete."""
    folder = tmp_path_factory.mktemp("first")
    with Workbench(folder / "home") as bench:
        bench.ingest(write_version(folder / "project", 0))
    return folder


@pytest.fixture
def project(first_version):
    return write_version(first_version / "project", 0)


@pytest.fixture
def indexed(first_version, home):
    shutil.copytree(first_version / "home", home, dirs_exist_ok=True)


@pytest.fixture
def rounds(request):
    """How many seeded cases to run: a few, or all with `--thorough`."""
    return lambda few, thorough: thorough if request.config.getoption("--thorough") else few
