"""Apply and removal are killed at each of their writes, and the next start puts things right."""

import itertools
import json
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest

from codeloupe import Workbench
from codeloupe.planning.runs import Runs
from codeloupe.storage import backups
from tests.planning.support import FILE, PRICES, SHOP, block, planned, planner, snapshot, tax
from tests.support.chat_server import ChatServer
from tests.support.files import write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and SIGKILL")

NEW, GONE, LAST = "docs/tax/rates.md", "src/shop/stale.txt", "zebra.txt"
SECRET = b"quokka"
KEYWORDS_ONLY = {"CODELOUPE_EMBEDDINGS": "false"}


class Change(NamedTuple):
    home: Path
    project: Path
    plan_id: str
    before: tuple
    restore: Callable


@pytest.fixture(scope="module")
def is_killed():
    """Act in another process. Return False if it ended before the fatal moment came."""
    command = [sys.executable, Path(__file__).with_name("forking_victim.py")]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as victim:

        def act(home, moment, *action):
            print(json.dumps([str(home), moment, *action]), file=victim.stdin, flush=True)
            status = int(victim.stdout.readline())
            assert status in (0, -signal.SIGKILL)
            return bool(status)

        yield act


@pytest.fixture(scope="module")
def stride(request):
    """Every third moment is tried, or each with `--thorough`."""
    return 1 if request.config.getoption("--thorough") else 3


def restorer(*paths):
    """Return a function that puts files and folders back as they are now."""
    found = [inner for path in paths if path.exists() for inner in (path, *path.rglob("*"))]
    saved = [(p, p.read_bytes() if p.is_file() else None, p.stat().st_mode) for p in sorted(found)]

    def restore():
        for path in filter(Path.is_dir, paths):
            shutil.rmtree(path)
        for path, data, mode in saved:
            path.mkdir() if data is None else path.write_bytes(data)
            path.chmod(mode)

    return restore


def apply_restorer(home, project):
    """Of the home folder, only what Apply writes."""
    beside_the_catalog = home / "catalog.sqlite-journal"
    restore = restorer(project, home / "journal", home / "catalog.sqlite", beside_the_catalog)
    return lambda: (beside_the_catalog.unlink(missing_ok=True), restore())


def tree(folder):
    return snapshot(folder), sorted(path for path in folder.rglob("*") if path.is_dir())


@pytest.fixture(scope="module")
def change(tmp_path_factory):
    """A finished change that adds a file in new folders, edits two and deletes one."""
    home, project = (tmp_path_factory.mktemp(name) for name in ("home", "project"))
    write(project, SHOP | {GONE: "old\n", LAST: "stripes\n"})
    (project / LAST).chmod(0o750)
    edits = (tax(21), block(NEW, "", "21%"), block(LAST, "stripes", "spots"), f"DELETE: {GONE}\n")
    with pytest.MonkeyPatch.context() as environment, ChatServer() as model:
        for name, value in (model.environment("openai") | KEYWORDS_ONLY).items():
            environment.setenv(name, value)
        with Workbench(home) as bench:
            bench.ingest(project, "shop")
            step = {"files": [FILE, GONE, LAST], "new_files": [NEW], "removes": [GONE]}
            plan = planned(bench, model, step)
            model.queue("".join(edits))
            assert bench.implement(plan.id).status == "done"
    return Change(home, project, plan.id, tree(project), apply_restorer(home, project))


@pytest.fixture(scope="module")
def kills(change, is_killed, stride):
    """For moments of Apply, a function that restores what a kill there left. The last ran whole."""
    left, died = [], True
    while died:
        change.restore()
        died = is_killed(change.home, 1 + stride * len(left), "apply", change.plan_id)
        left.append(apply_restorer(change.home, change.project))
    return left


@pytest.fixture
def half(change, kills):
    """`FILE` has been changed, and `LAST` has not."""
    for restore in kills:
        restore()
        if (change.project / FILE).read_text() != PRICES:
            return change
    raise AssertionError("No kill left half of the change")


def restart(change):
    with Workbench(change.home) as bench:
        assert list(change.home.glob("journal/*")) == []
        return planner(bench).record(change.plan_id), bench._app.recovered


def test_a_killed_apply_is_finished_or_undone(change, kills):
    kills[-1]()
    after, outcomes = tree(change.project), set()
    assert set(after[0]) ^ set(change.before[0]) == {NEW, GONE}

    for restore in kills:
        restore()
        was_half_done = tree(change.project) not in (change.before, after)
        record, notices = restart(change)
        assert tree(change.project) == {"done": change.before, "applied": after}[record.plan.status]
        if was_half_done:
            assert ("undone" if record.plan.status == "done" else "finished") in notices[0]
            assert record.change.notices == tuple(notices)
            outcomes.add(record.plan.status)
    assert outcomes == {"done", "applied"}


def test_an_edit_to_a_waiting_file_undoes_the_rest_even_if_recovery_is_killed_too(
    half, is_killed, stride
):
    files, folders = half.before
    mine = files | {LAST: (b"mine\n", files[LAST][1])}
    restore = apply_restorer(half.home, write(half.project, {LAST: "mine\n"}))

    for moment in itertools.count(1, stride):
        restore()
        died = is_killed(half.home, moment, "start")
        record, _ = restart(half)
        assert (tree(half.project), record.plan.status) == ((mine, folders), "done")
        assert LAST in record.change.notices[-1]
        if not died:
            break


def test_an_edit_on_top_of_the_change_is_kept_and_the_rest_follows(half):
    edited = (half.project / FILE).read_text() + "# mine\n"
    write(half.project, {FILE: edited})

    record, [notice] = restart(half)
    assert (record.plan.status, FILE in notice) == ("applied", True)
    assert [(half.project / path).read_text() for path in (FILE, LAST)] == [edited, "spots\n"]


def test_what_the_user_reverted_is_not_applied_again(half):
    write(half.project, {FILE: PRICES})

    assert restart(half)[0].plan.status == "done"
    assert tree(half.project) == half.before


def test_a_running_apply_is_left_alone_and_a_missing_folder_is_waited_for(
    half, tmp_path, monkeypatch
):
    monkeypatch.setenv("CODELOUPE_EMBEDDINGS", "false")
    as_left = tree(half.project)
    with Runs(half.home).holding(half.plan_id), Workbench(half.home) as bench:
        assert (bench._app.recovered, tree(half.project)) == ([], as_left)

    away = half.project.rename(tmp_path / "away")
    with Workbench(half.home) as bench:
        assert f"{half.project} is not there" in bench._app.recovered[0]
        bench.ingest(away, "shop", moved=True)
        assert planner(bench).apply(half.plan_id).status == "applied"
    assert (away / LAST).read_text() == "spots\n"
    assert list(away.rglob(".codeloupe-*")) == []


@pytest.fixture
def notes(open_bench, home):
    """Uploads with a replaced version, a stored answer and a backup, which all hold the secret."""
    app = (bench := open_bench(embeddings=False))._app
    for text in (b"The %s sleeps.", b"The %s eats leaves."):
        app.uploads.add("notes", "zoo.md", text % SECRET, replace=True)
    app.jobs.start_update("notes", None, "")
    app.jobs.join()
    bench.calls("notes")
    assert bench.ask("What eats leaves?", conversation="zoo").citations
    backups.save(app.store.database.file, 1)
    bench.close()


def holding_the_secret(home):
    files = (file for file in home.rglob("*") if file.is_file())
    return sorted(file for file in files if SECRET in file.read_bytes())


def test_a_killed_removal_is_finished_or_has_erased_nothing(is_killed, home, notes, stride):
    restore, everywhere, said = restorer(home), holding_the_secret(home), set()
    for moment in itertools.chain(range(1, 9), itertools.count(9, stride)):
        restore()
        if not is_killed(home, moment, "remove", "notes"):
            break
        with Workbench(home) as bench:
            if bench.sources():
                assert set(holding_the_secret(home)) >= set(everywhere)
                assert bench.search("leaves")
            else:
                assert holding_the_secret(home) == list(home.glob("sources/*")) == []
            said.update(bench._app.recovered)
        assert list(home.glob("journal/*")) == []
    finished, dropped = sorted(said)
    assert ("has now been finished" in finished, "still listed" in dropped) == (True, True)


def test_a_removal_is_left_to_its_process_and_a_reused_name_starts_empty(
    is_killed, home, notes, open_bench
):
    restore = restorer(home)
    for moment in itertools.count(1):
        restore()
        assert is_killed(home, moment, "remove", "notes")
        if not list(home.glob("backups/*")):
            break
    restore()
    live = open_bench()._app
    assert is_killed(home, moment, "remove", "notes")
    with live.store.folder("notes").text_lock():
        assert open_bench()._app.recovered == []
    assert holding_the_secret(home)

    live.uploads.add("notes", "new.md", b"Fresh.")
    assert (live.uploads.files("notes"), holding_the_secret(home)) == (["new.md"], [])
