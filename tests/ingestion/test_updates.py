import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from codeloupe import CodeloupeError, Workbench
from codeloupe.ingestion import trees, workers
from codeloupe.ingestion.origins import origin_of_location
from codeloupe.jobs import Job
from codeloupe.storage import generation_writer
from tests.support.files import paths, write

WORDS = ["parcel", "locker", "courier", "invoice", "refund", "ledger", "signal", "quota"]


def random_file(rng):
    names = [f"{rng.choice(WORDS)}_{rng.choice(WORDS)}" for _ in range(rng.randint(0, 30))]
    return "".join(
        f'def {name}():\n    """{" ".join(rng.choices(WORDS, k=9))}"""\n'
        f"    {rng.choice(names)}()\n\n"
        for name in names
    )


def change_something(folder, rng):
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    new = (
        folder
        / rng.choice(["", "pkg", "tests"])
        / (rng.choice(WORDS) + rng.choice([".py", ".py", ".md"]))
    )
    new.parent.mkdir(exist_ok=True)
    old = rng.choice(files) if len(files) > 2 else None
    match rng.choice(["add", "edit", "rename", "copy", "delete"]) if old else "add":
        case "add":
            new.write_text(random_file(rng))
        case "edit":
            old.write_text(random_file(rng) + old.read_text())
        case "rename":
            old.replace(new)
        case "copy":
            new.write_text(old.read_text())
        case "delete":
            old.unlink()


def everything(bench):
    app = bench._app
    generation = app.store.generation(app.store.catalog.get("project"))
    passages = [generation.passage(row) for row in range(generation.rows)]
    hits = [bench.search(query, k=50) for query in (*WORDS, "parcel_locker", "kind:function")]
    return passages, hits, bench.symbols("project"), bench.calls("project", possible=True)


@pytest.fixture
def trusting_file_times(monkeypatch):
    """Take the quick path that files older than a moment take."""
    monkeypatch.setattr(trees, "_CLOCK_STEP_NS", 0)


@pytest.mark.parametrize("seed", range(3))
def test_an_update_gives_what_a_fresh_build_gives(
    bench, project, tmp_path, seed, trusting_file_times
):
    rng = random.Random(seed)
    for step in range(4):
        for _ in range(6):
            change_something(project, rng)
        bench.ingest(project)
        if step % 2:
            with Workbench(tmp_path / f"fresh-{step}") as fresh:
                fresh.ingest(project)
                assert everything(bench) == everything(fresh)


def test_only_new_content_is_parsed(bench, project, monkeypatch):
    bench.ingest(
        write(project, {"a.py": "a = 1", "b.py": "b = 1", "c.py": "c = 1", "d.py": "d = 1"})
    )
    parsed, batches = [], workers._batches
    monkeypatch.setattr(
        workers, "_batches", lambda tasks: batches(parsed.append(t.path) or t for t in tasks)
    )
    (project / "a.py").rename(project / "moved.py")
    (project / "c.py").unlink()
    report = bench.ingest(write(project, {"b.py": "b = 2"}))

    assert parsed == ["b.py", "b.py"]  # once for its passages, and once for its calls
    assert (report.indexed, report.unchanged, report.removed) == (
        ("b.py", "moved.py"),
        ("d.py",),
        ("a.py", "c.py"),
    )


def test_an_edit_that_keeps_size_and_time_is_seen(bench, project):
    bench.ingest(write(project, {"a.py": "old = 1"}))
    before = (project / "a.py").stat()
    write(project, {"a.py": "new = 1"})
    os.utime(project / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))

    assert bench.ingest(project).indexed == ("a.py",)


def test_changes_are_noticed_but_the_index_keeps_what_it_read(bench, project):
    bench.ingest(write(project, {"a.py": "a = 1", "b.py": "b = 1", "c.py": "c = 1"}))
    write(project, {"a.py": "a = 2", "b.py": "b = 1", "d.py": "d = 1", "x.png": "x"})
    (project / "c.py").unlink()

    assert bench._app.ingestor.changed_files("project") == ["a.py", "c.py", "d.py"]
    assert bench.read("project", "a.py").text == "a = 1"


def test_an_update_by_another_process_is_seen_on_the_next_query(open_bench, project, tmp_path):
    bench = open_bench()
    bench.ingest(write(project, {"a.py": "def aardvark(): ..."}))
    assert paths(bench.search("aardvark")) == ["a.py"]
    write(project, {"b.py": 'def bake():\n    """Put the bread in the oven."""'})
    # No main guard, and a working folder whose modules would shadow the standard library's.
    script = write(
        tmp_path,
        {"run/update.py": f"import codeloupe\ncodeloupe.Workbench().ingest({str(project)!r})"},
    )
    traps = write(
        tmp_path / "stranger",
        {f"{n}.py": "raise SystemExit(9)" for n in ("loky", "pickle", "signal")},
    )
    write(traps, {".env": "CHROMA_SERVER_NOFILE=many".encode("utf-16")})
    done = subprocess.run(
        [sys.executable, script / "run/update.py"], cwd=traps, capture_output=True, text=True
    )

    assert (done.returncode, done.stderr) == (0, "")
    assert bench.search("cooking a loaf")[0].path == "b.py"


def test_a_held_file_gives_a_plain_message_and_the_old_index_serves(
    bench, project, home, monkeypatch
):
    bench.ingest(write(project, {"a.py": "old = 1"}))

    def held(folder):
        error = PermissionError(13, "in use", str(folder / "text.sqlite"))
        error.winerror = 32
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(generation_writer, "flush", held)
        with pytest.raises(CodeloupeError, match=r"Another program is holding .* keeps serving"):
            bench.ingest(write(project, {"a.py": "new = 1"}))

    assert bench.search("old")[0].text == "old = 1"
    assert len(list(home.glob("sources/*/generations/*/"))) == 1
    assert bench.ingest(project).indexed == ("a.py",)


def test_readers_see_one_generation_or_the_other_during_updates(bench, project):
    def update(version):
        bench.ingest(
            write(project, {f"{name}.py": f"{name} = 'marker {version}'" for name in "abc"})
        )

    update(0)
    with ThreadPoolExecutor(2) as pool:
        writers = [
            pool.submit(bench.ingest, project),
            pool.submit(lambda: [update(v) for v in (1, 2, 3)]),
        ]
        while not all(writer.done() for writer in writers):
            assert len(bench.search("marker")) == 3
    assert [writer.exception() for writer in writers] == [None, None]
    assert {hit.text[-2] for hit in bench.search("marker")} == {"3"}


def test_a_generation_is_collected_once_its_last_reader_has_gone(bench, open_bench, project, home):
    bench.ingest(write(project, {"a.py": "a = 1"}))
    reader = open_bench()
    reader.search("a")
    bench.ingest(write(project, {"a.py": "a = 2"}))
    assert len(list(home.glob("sources/*/generations/*/"))) == 2

    reader.close()
    bench.ingest(project)
    assert len(list(home.glob("sources/*/generations/*/"))) == 1


def test_a_damaged_generation_is_named_and_rebuilt(bench, open_bench, project, home):
    bench.ingest(write(project, {"a.py": "needle = 1"}))
    bench.close()
    next(home.glob("sources/*/generations/*/text.sqlite")).write_bytes(b"damaged" * 100)

    bench = open_bench()
    with pytest.raises(CodeloupeError, match="Update it to rebuild it"):
        bench.search("needle")
    bench.ingest(project)
    assert paths(bench.search("needle")) == ["a.py"]


def test_damage_found_by_a_query_is_mended_by_the_next_update(bench, open_bench, project, home):
    bench.ingest(write(project, {"a.txt": "needle in a haystack\n" * 5000}))
    bench.close()
    database = next(home.glob("sources/*/generations/*/text.sqlite"))
    data = database.read_bytes()
    start = data.index(b"needle", len(data) - 60_000) // 16384 * 16384
    database.write_bytes(data[:start] + b"\xff" * 16384 + data[start + 16384 :])

    bench = open_bench()
    with pytest.raises(CodeloupeError, match="damaged"):
        bench.read("project", "a.txt")
    bench.ingest(project)
    assert bench.read("project", "a.txt").end_line == 5000


def test_a_name_taken_meanwhile_is_not_overwritten(bench, project):
    app = bench._app
    write(project, {"a/src/a.py": "a = 1", "b/src/b.py": "b = 1"})
    late = origin_of_location(app.store, project / "b/src", None)
    bench.ingest(project / "a/src")
    with pytest.raises(CodeloupeError, match="already holds"):
        app.ingestor.ingest(late)


def test_what_a_killed_first_build_left_is_erased(bench, project, home):
    write(home, {"sources/0123/generations/x/text.sqlite": "private"})
    bench.ingest(write(project, {"a.py": "a = 1"}))
    assert not (home / "sources/0123").exists()


@pytest.fixture
def held_up(bench, project):
    """The name of a source whose update waits for a lock that the test holds."""
    bench.ingest(write(project, {"a.py": "a = 1"}), "held")
    with bench._app.store.folder("held").text_lock():
        bench.ingestion.start_update("held")
        yield "held"


def test_an_update_does_not_wait_for_other_sources(bench, held_up, tmp_path):
    bench.ingest(write(tmp_path / "other", {"b.py": "b = 1"}))
    write(tmp_path / "other", {"b.py": "b = 22"})
    job = Job(lambda _: bench.ingestion.update("other"), None).start()
    assert job.wait(30)
    assert job.result[0].indexed == ("b.py",)
    assert bench.ingestion.jobs()[held_up].is_running


@pytest.mark.parametrize("option", [{"password": "open sesame"}, {"include": ["b.min.js"]}])
def test_a_running_update_refuses_an_option_that_it_would_drop(bench, held_up, option):
    with pytest.raises(CodeloupeError, match="being ingested"):
        bench.ingestion.start_update(held_up, **option)
    assert bench.ingestion.start_update(held_up) == bench.ingestion.jobs()[held_up].job_id
