import threading

import pytest

from codeloupe import CodeloupeError
from codeloupe.ingestion import ingestor
from codeloupe.ingestion.uploads import safe_path
from tests.support.files import write, zipped
from tests.support.processes import until


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("../../etc/passwd", "etc/passwd"),
        ("C:\\bids\\a.pdf", "bids/a.pdf"),
        ("/a:b*?.pdf", "a_b__.pdf"),
        ("NUL.txt", "_NUL.txt"),
        (".git/config", "_.git/config"),
        ("re\u0301sume\u0301 \u202e1.pdf. ", "résumé 1.pdf"),
        ("..", "upload"),
        ("é" * 200 + ".pdf", "é" * 75 + ".pdf"),
    ],
)
def test_names_are_made_safe(sent, kept):
    assert str(safe_path(sent)) == kept


def ingest(app, name):
    job_id = app.jobs.start_update(name, None, "")
    app.jobs.join()
    return app.jobs.status(job_id).report


def test_uploads_wait_for_ingest_and_survive_a_restart(bench, open_bench):
    files = [
        ("a.txt", b"first"),
        ("a.txt", b"first"),
        ("a.txt", b"second"),
        ("b.zip", zipped({"c.txt": "c"})),
    ]
    assert bench._app.uploads.add_all("bids", files) == []
    bench.close()

    bench = open_bench()
    app = bench._app
    assert app.uploads.pending("bids") == ["a (2).txt", "a.txt", "b.zip"]
    assert (bench.sources()[0].state, bench.search("first")) == ("pending", [])
    assert ingest(app, "bids").indexed == ("a (2).txt", "a.txt", "b.zip/c.txt")
    assert app.uploads.pending("bids") == []

    app.uploads.discard("bids", "a.txt")
    assert ingest(app, "bids").removed == ("a.txt",)


def test_a_refused_upload_does_not_stop_the_others(open_bench):
    uploads = open_bench(max_text_mb=0.001)._app.uploads
    [problem] = uploads.add_all("bids", [("big.txt", b"x" * 2000), ("small.txt", b"x")])

    assert problem.startswith("big.txt is too large")
    assert uploads.pending("bids") == ["small.txt"]


def test_uploads_and_folders_never_take_each_others_name(bench, project):
    bench.ingest(write(project, {"a.py": "a = 1"}))
    uploads = bench._app.uploads
    uploads.add("bids", "a.txt", b"a")

    with pytest.raises(CodeloupeError, match="another name"):
        uploads.add("project", "a.txt", b"a")
    with pytest.raises(CodeloupeError, match="another name"):
        bench.ingest(project, "bids")


def test_a_running_job_is_not_started_twice(bench, project):
    write(project, {"a.py": "a = 1"})
    with bench._app.store.folder("project").text_lock():
        first, second = bench.ingestion.start(project), bench.ingestion.start(project)
    bench.ingestion.wait()

    assert first == second
    assert bench.ingestion.status(first).report.indexed == ("a.py",)


def test_an_ingest_that_waits_for_its_turn_says_so(bench, project, monkeypatch):
    slots = threading.Semaphore(0)
    monkeypatch.setattr(ingestor, "_slots", slots)
    job_id = bench.ingestion.start(write(project, {"a.py": "a = 1"}))
    until(lambda: bench.ingestion.activity("project").progress.stage == "waiting for its turn")

    slots.release()
    bench.ingestion.wait()
    assert bench.ingestion.status(job_id).files_parsed == 1


def test_a_replacement_waits_for_ingest_and_no_version_is_lost(bench):
    app = bench._app
    uploads = app.uploads
    uploads.add("bids", "a.txt", b"first")
    ingest(app, "bids")
    sent = [("a.txt", b"second"), ("a.txt", b"first"), ("b.txt", b"other")]
    assert uploads.add_new("bids", sent) == ([("a.txt", b"second")], [])

    uploads.add("bids", "a.txt", b"a mistake", replace=True)
    assert uploads.pending("bids") == ["a.txt", "b.txt"]
    uploads.discard("bids", "a.txt")
    assert (uploads.pending("bids"), uploads.replaced("bids")) == (["b.txt"], [])

    uploads.add("bids", "a.txt", b"second", replace=True)
    assert ingest(app, "bids").indexed == ("a.txt", "b.txt")
    assert (uploads.pending("bids"), bench.read("bids", "a.txt").text) == ([], "second")

    uploads.restore("bids", *uploads.replaced("bids"))
    ingest(app, "bids")
    assert bench.read("bids", "a.txt").text == "first"
    assert uploads.replaced("bids")[0].file.read_bytes() == b"second"
