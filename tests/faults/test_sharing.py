"""Several processes on one home folder, and a home that is used for a long time."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from codeloupe.ingestion import embedding
from tests.faults.support import assert_recovers, assert_whole, size_of, write_version
from tests.support.files import write

READER = """
import sys, threading
from codeloupe import Workbench
from tests.faults.support import served_version

asked_to_end = threading.Thread(target=sys.stdin.read)
asked_to_end.start()
with Workbench() as bench:
    seen = None
    while asked_to_end.is_alive():
        if seen != (seen := served_version(bench)):
            print(seen, flush=True)
        assert len({call.callee for call in bench.calls("project")}) == 1
        asked_to_end.join(0.1)
    print(served_version(bench))
"""
WRITER = """
import functools, sys
from codeloupe import Workbench

tell = functools.cache(lambda stage: print(stage, flush=True))
with Workbench() as bench:
    assert not bench.ingest(sys.argv[1], progress=lambda progress: tell(progress.stage)).notices
"""


@pytest.fixture
def start(request):
    def started(script, *arguments):
        command, pipe = [sys.executable, "-c", script, *arguments], subprocess.PIPE
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, text=True, cwd=request.config.rootpath
        )
        request.addfinalizer(process.kill)
        return process

    return started


def test_one_writer_waits_and_is_told_why_while_readers_see_whole_generations(
    indexed, open_bench, project, home, start, rounds
):
    readers = [start(READER) for _ in range(rounds(2, 4))]
    assert {reader.stdout.readline() for reader in readers} == {"0\n"}
    bench, second = open_bench(), []

    def let_a_second_writer_come(progress):
        if not second:
            second.append(start(WRITER, project))
            assert second[0].stdout.readline() == "waiting for another update of this source\n"

    bench.ingest(write_version(project, 1), progress=let_a_second_writer_come)
    second[0].communicate()
    assert second[0].returncode == 0
    last = rounds(3, 20)
    for version in range(2, last + 1):
        bench.ingest(write_version(project, version))

    for reader in readers:
        seen = list(map(int, reader.communicate()[0].split()))
        assert (reader.returncode, seen, seen[-1]) == (0, sorted(seen), last)
    assert_recovers(bench, project, home, last)


def held_open(home):
    """Each descriptor on a file of the home folder. psutil would leave out the deleted ones."""
    paths = [link.resolve() for link in Path("/proc/self/fd").iterdir()]
    held = [path for path in paths if path.is_relative_to(home)]
    # Chroma's pool of connections to one file grows and shrinks as it likes.
    pooled = {path for path in held if path.name == "chroma.sqlite3"}
    return len(pooled) + sum(path not in pooled for path in held)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_updates_grow_neither_the_home_folder_nor_the_open_files(
    indexed, open_bench, project, home, rounds
):
    bench, sizes, open_files = open_bench(), [], []
    for version in range(1, rounds(12, 100) + 1):
        bench.ingest(write_version(project, version))
        assert_whole(bench, version)
        assert bench.ask("What does step1 do?").citations
        assert bench.overview("project").components
        assert bench.trace(["The system shall bake bread."])
        assert bench.locate("Bake the bread for longer")
        sizes.append(size_of(home))
        open_files.append(held_open(home))

    assert max(sizes[-4:]) <= 1.05 * max(sizes[:4])
    assert 0 < max(open_files[-4:]) <= max(open_files[:4])


def test_removal_does_not_wait_for_another_workbench_to_finish_embedding(
    open_bench, tmp_path, home, monkeypatch
):
    first, second = open_bench(), open_bench()
    check, has_begun, steps = embedding.EmbeddingStep._check, threading.Event(), []

    def check_once_removed(job):
        steps.append(has_begun.set())
        while second._app.store.catalog.find("notes") and not job.is_cancelled:
            time.sleep(0.01)
        check(job)

    monkeypatch.setattr(embedding.EmbeddingStep, "_check", check_once_removed)
    first.ingest(write(tmp_path / "notes", {"a.md": "Some words."}), wait=False)
    assert has_begun.wait(120)
    with ThreadPoolExecutor() as pool:
        pool.submit(second.remove, "notes").result(120)

    assert (len(steps), list(home.glob("sources/*"))) == (1, [])
