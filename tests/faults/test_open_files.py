"""More sources than the limit on open files would let stay open."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest

from codeloupe.errors import OutOfFilesError
from codeloupe.storage import open_files, vectors
from tests.faults.support import assert_whole, finds_by_meaning, write_version
from tests.support.files import write

resource = pytest.importorskip("resource")

SOURCES = 8
QUERIES = ["cooking a loaf", '"bread"', "deliver_3"]
# Every other source counts as large, so its vectors stay in Chroma and are opened in turn.
MOST_IN_MEMORY = 3
LIMITED = f"""
import json, pathlib, resource, sys
from concurrent.futures import ThreadPoolExecutor
resource.setrlimit(resource.RLIMIT_NOFILE, (112, 112))
from codeloupe import Workbench
from codeloupe.ingestion import workers
from codeloupe.storage import vectors

vectors._MOST_IN_MEMORY, workers._MOST_WORKERS = {MOST_IN_MEMORY}, 1
with Workbench() as bench, ThreadPoolExecutor(6) as pool:
    for folder in sorted(pathlib.Path(sys.argv[1]).iterdir()):
        assert bench.ingest(folder).notices == ()
    assert all(bench.calls(source.name) for source in bench.sources())
    assert bench.ask("Where is the bread put in the oven?").notices == ()
    found = pool.map(lambda query: bench.search(query, k=100), {QUERIES} * 2)
    print(json.dumps([[[hit.source, hit.path, hit.score] for hit in hits] for hits in found]))
"""


def test_many_sources_give_the_same_results_under_a_low_limit(open_bench, tmp_path, monkeypatch):
    for number in range(SOURCES):
        files = {
            f"oven{n}.py": f'def bake_{n}():\n    """Put bread {number} in the oven."""\n'
            f"    deliver_{number}()\n"
            for n in range(1 + number % 2 * MOST_IN_MEMORY)
        }
        files["van.py"] = f"def deliver_{number}():\n    deliver_{number}()\n"
        write(tmp_path / "shops" / f"shop{number}", files)

    command = [sys.executable, "-c", LIMITED, tmp_path / "shops"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    monkeypatch.setattr(vectors, "_MOST_IN_MEMORY", MOST_IN_MEMORY)
    bench = open_bench()
    expected = [[[h.source, h.path, h.score] for h in bench.search(q, k=100)] for q in QUERIES]
    assert json.loads(done.stdout) == expected * 2
    assert len({source for source, _, _ in expected[0]}) == SOURCES


@contextmanager
def files_left(count):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as stack:
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, hard))
        highest = max(int(file.name) for file in Path("/dev/fd").iterdir())
        resource.setrlimit(resource.RLIMIT_NOFILE, (highest + 50, hard))
        held = []
        with suppress(OSError):
            while True:
                held.append(os.open(os.devnull, os.O_RDONLY))
        for descriptor in held[:count]:
            os.close(descriptor)
        for descriptor in held[count:]:
            stack.callback(os.close, descriptor)
        yield


def close_idle_indexes():
    while open_files.CHROMA_FOLDERS.close_one() or open_files.TEXT_DATABASES.close_one():
        pass


def test_running_out_is_never_taken_for_damage(indexed, open_bench, project, monkeypatch):
    monkeypatch.setattr(open_files, "_PAUSES", 5)
    with open_bench() as warm:  # Python cannot import a module without a file
        assert warm.ask("Where is the bread put in the oven?").citations
        assert_whole(warm, 0)
        published = warm._app.store.catalog.get("project")

    for count in (0, 1, 3):
        with open_bench() as bench:
            bench.sources()
            close_idle_indexes()
            said = []
            with files_left(count):
                for work in (
                    lambda: bench.ask("Where is the oven?"),
                    lambda: bench.ingest(project),
                ):
                    try:
                        said.append(" ".join(work().notices))
                    except OutOfFilesError as error:
                        said.append(str(error))
            assert all("Too many files" in text and "damaged" not in text for text in said), said
            assert finds_by_meaning(bench)
            now = bench._app.store.catalog.get("project")
            assert (now.generation, now.vectors) == (published.generation, published.vectors)


def test_a_lease_keeps_an_index_whose_files_were_closed(
    indexed, open_bench, project, home, monkeypatch
):
    monkeypatch.setattr(vectors, "_MOST_IN_MEMORY", 0)
    store = open_bench()._app.store
    record = store.catalog.get("project")
    generation, index = store.generation(record), store.vectors(record)
    close_idle_indexes()

    open_bench().ingest(write_version(project, 1))

    assert "marker 0" in generation.read("only_0.py", None, None, None).text
    assert generation.keywords
    index.check()
    del generation, index
    store.close()
    assert len(list(home.glob("sources/*/*/*/"))) == 3
