"""Chroma writes part of its index from uncleared memory. None of that may stay in a file."""

import os
import platform
import subprocess
import sys

import pytest

from codeloupe.encoders.embedder import Embedder
from codeloupe.storage import chroma, hnsw_files
from tests.support.files import write

MARKER = b"Z" * 16
FILES = {f"{n}.py": f'def bake_{n}():\n    """Put the bread in the oven."""\n' for n in range(12)}
SESSION = """
import pathlib, sys
from codeloupe import Workbench

home, project, single = map(pathlib.Path, sys.argv[1:])
def look(moment):
    files = [file for file in home.glob("sources/*/vectors/**/*") if file.is_file()]
    assert any(file.name == "data_level0.bin" for file in files)
    for file in files:
        assert b"Z" * 16 not in file.read_bytes(), (moment, file.name)

with Workbench(home) as bench:
    bench.ingest(project), bench.ingest(single)
    look("built")
    (project / "0.py").write_text("def sail(): 'Steer the boat.'")
    bench.ingest(project)
    assert any(home.glob("sources/*/vectors/*/deleted.npy"))
    look("patched")
saved = {file: file.stat().st_mtime_ns for file in home.glob("sources/*/vectors/*/*/*.bin")}
with Workbench(home) as bench:
    assert bench.search("yacht")[0].path == "0.py"
    look("opened")
assert saved == {file: file.stat().st_mtime_ns for file in saved}
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="uses glibc's MALLOC_PERTURB_")
def test_no_memory_reaches_a_new_patched_or_reopened_index(home, project, tmp_path):
    single = write(tmp_path / "single", {"a.py": "def one(): ..."})
    command = [sys.executable, "-c", SESSION, home, write(project, FILES), single]
    planted = {"MALLOC_PERTURB_": str(MARKER[0] ^ 0xFF)}  # fills all new memory with the marker
    done = subprocess.run(command, env=os.environ | planted, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.fixture
def unsaved(open_bench, project, tmp_path, home, monkeypatch):
    """Vectors as format 1 first stored them, with the marker in their unused slots."""

    def create(self, folder):
        with self._client(folder) as (client, close):
            options = {"configuration": {"hnsw": chroma._HNSW}, "embedding_function": None}
            return chroma.OpenCollection(client.create_collection("passages", **options), close)

    with monkeypatch.context() as patch, open_bench() as bench:
        patch.setattr(chroma.EmbeddedChroma, "create", create)
        patch.setattr(hnsw_files, "is_unsaved", lambda _: False)
        bench.ingest(write(project, FILES))
        bench.ingest(write(tmp_path / "other", {"a.py": "def one(): ..."}))
    for file in home.glob("sources/*/vectors/*/*/data_level0.bin"):
        file.write_bytes(MARKER * 10_475)
        file.with_name("length.bin").write_bytes(MARKER * 25)
    return open_bench()


def holding_the_marker(folder):
    return [file for file in folder.rglob("*.bin") if MARKER in file.read_bytes()]


def test_removing_a_source_clears_the_old_folders_of_the_others(unsaved, home):
    assert len(holding_the_marker(home)) == 4
    unsaved.remove("other")
    assert holding_the_marker(home) == []
    assert unsaved.search("cooking a loaf")


def test_an_old_folder_serves_and_an_update_rewrites_it_without_embedding(
    unsaved, project, monkeypatch
):
    folder = unsaved._app.store.folder("project").vectors
    before = unsaved.search("cooking a loaf", "project")
    assert before
    assert [file.stat().st_size for file in folder.rglob("data_level0.bin")] == [0]

    with monkeypatch.context() as patch:
        patch.delattr(Embedder, "embed")
        assert unsaved.ingest(project).notices == ()

    assert [hnsw_files.is_unsaved(build) for build in folder.glob("*/")] == [False]
    after = unsaved.search("cooking a loaf", "project")
    assert [hit.path for hit in after] == [hit.path for hit in before]
