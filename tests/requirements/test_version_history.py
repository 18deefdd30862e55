import os

import pytest

from codeloupe import CodeloupeError
from tests.support.files import pdf, write, zipped


def spec(seconds):
    return f"R-1: Pages must load in {seconds} seconds."


@pytest.fixture
def upload(bench):
    def upload_and_ingest(name, data, replace=False):
        app = bench._app
        app.uploads.add("bids", name, data.encode() if isinstance(data, str) else data, replace)
        app.jobs.start_update("bids", None, "")
        app.jobs.join()

    return upload_and_ingest


def latest_change(bench, source="bids"):
    [change] = bench.documents.compare(source).changed
    return change.old.statement.split()[-2], change.new.statement.split()[-2]


@pytest.mark.parametrize(
    ("name", "saved"),
    [("spec.md", str), ("spec.pdf", pdf), ("docs/all.zip", lambda text: zipped({"spec.md": text}))],
)
def test_a_replaced_file_leaves_the_index_and_is_still_compared(bench, upload, name, saved):
    for seconds in (5, 3, 2):
        upload(name, saved(spec(seconds)), replace=True)
    upload("terms.md", "The supplier must answer the telephone.")

    assert len(bench.requirements("bids")) == 2
    assert bench.search('"3 seconds"') == []
    assert latest_change(bench) == ("3", "2")


def test_uploads_that_join_are_ordered_by_time(bench, upload):
    upload("spec.md", spec(5))
    upload("terms.md", "The supplier must answer the telephone.")
    upload("spec.md", spec(3))
    upload("spec.md", spec(5))  # the same bytes again are no new version
    assert latest_change(bench) == ("5", "3")
    upload("a spec.md", spec(2))
    assert latest_change(bench) == ("3", "2")


def test_a_folder_is_ordered_by_time_and_a_fresh_copy_by_number(bench, project):
    bench.ingest(write(project, {"v10.md": spec(10), "v9.md": spec(9)}))
    for seconds_later, expected in ((1, ("9", "10")), (3600, ("10", "9"))):
        os.utime(project / "v10.md", (10**9, 10**9))
        os.utime(project / "v9.md", (10**9, 10**9 + seconds_later))
        assert latest_change(bench, "project") == expected


def test_a_replaced_file_that_cannot_be_read_says_why(bench, upload):
    upload("spec.pdf", pdf(spec(5), password="sesame"))
    upload("spec.pdf", pdf(spec(3)), replace=True)
    with pytest.raises(CodeloupeError, match=r"cannot be read.*password"):
        latest_change(bench)


def test_two_sources_or_two_named_files_are_compared(bench, project, tmp_path):
    bench.ingest(write(project, {"a.md": spec(5), "b.md": spec(3)}))
    bench.ingest(write(tmp_path / "next", {"c.md": f"{spec(3)}\n\nR-2: It must print."}))
    compare = bench.documents.compare
    [change] = compare("project", earlier_file="b.md", later_file="a.md").changed
    assert (change.old.path, change.new.path) == ("b.md", "a.md")
    across = compare("project", "next", "b.md")
    assert ([r.id for r in across.added], across.earlier_count, across.later_count) == (
        ["R-2"],
        1,
        2,
    )
    with pytest.raises(CodeloupeError, match=r"no document 'z\.md'"):
        compare("project", "next", "z.md")
    with pytest.raises(CodeloupeError, match="Name a second source"):
        compare("next")
