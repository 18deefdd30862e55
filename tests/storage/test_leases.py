import subprocess
import sys

import pytest

from codeloupe.storage import leases
from codeloupe.storage.leases import Lease, delete_if_unused

READER = """
import pathlib, sys
from codeloupe.storage.leases import Lease
held = Lease(pathlib.Path(sys.argv[1]))
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture
def folder(home):
    (folder := home / "sources" / "a" / "vectors" / "v1-a.server").mkdir(parents=True)
    return folder


def test_a_lease_ends_with_its_process(folder, home):
    command, pipe = [sys.executable, "-c", READER, folder], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as reader:
        reader.stdout.readline()
        delete_if_unused(folder)
        assert folder.exists()
        reader.kill()
    delete_if_unused(folder)
    assert [*folder.parent.iterdir(), *home.glob("locks/*")] == []


def test_each_lease_of_one_process_counts(folder):
    first, second = Lease(folder), Lease(folder)
    first.release()
    delete_if_unused(folder)
    assert folder.exists()
    second.release()
    delete_if_unused(folder)
    assert not folder.exists()


def test_a_reader_that_comes_during_the_deletion_is_turned_away(folder, monkeypatch):
    monkeypatch.setattr(leases.shutil, "rmtree", lambda *_, **__: Lease(folder))
    with pytest.raises(FileNotFoundError, match="being deleted"):
        delete_if_unused(folder)
