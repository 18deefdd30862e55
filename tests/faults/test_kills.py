import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from codeloupe import Workbench
from codeloupe.ingestion import workers
from tests.faults.support import (
    assert_recovers,
    assert_whole,
    finds_by_meaning,
    served_version,
    write_version,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")

VICTIM = Path(__file__).with_name("victim.py")
SWAPS = ("INSERT INTO sources", "UPDATE sources")


def update_until(moment, delay, home, project):
    command = [sys.executable, VICTIM, home, project, str(moment), str(delay)]
    return subprocess.run(command, capture_output=True, text=True)


def test_after_a_kill_the_last_good_index_answers_and_the_next_ingest_recovers(
    first_version, project, tmp_path, rounds
):
    def fresh_home(name):
        return shutil.copytree(first_version / "home", tmp_path / str(name))

    write_version(project, 1)
    moments = update_until(0, 0, fresh_home("counting"), project).stdout.splitlines()
    swaps = [number for number, moment in enumerate(moments, 1) if moment.startswith(SWAPS)]
    assert len(swaps) == 3
    # Inside each swap's transaction and just after it; then anywhere, and inside Chroma.
    exact = [(swap + step, 0) for swap in swaps for step in (1, 2)]
    rng = random.Random(0)
    seeded = [
        (rng.randint(swaps[1] if n % 2 else 1, swaps[2]), rng.random() ** 3 / 4) for n in range(44)
    ]

    for case, (moment, delay) in enumerate(exact[: rounds(2, 6)] + seeded[: rounds(2, 44)]):
        home = fresh_home(case)
        died = update_until(moment, delay, home, project)
        assert died.returncode == -signal.SIGKILL or (delay and not died.returncode), died.stderr
        with Workbench(home) as bench:
            swapped = moment > swaps[0] + 1
            assert served_version(bench) in ({1} if swapped else {0, 1} if delay else {0})
            assert finds_by_meaning(bench), moments[moment - 1]
            assert_recovers(bench, project, home, 1)


def test_a_worker_that_is_killed_costs_no_file(indexed, open_bench, project, monkeypatch, rounds):
    submit, countdown = workers.WorkerPool._submit, [0]

    def submit_then_kill(pool, *arguments):
        future = submit(pool, *arguments)
        countdown[0] -= 1
        if countdown[0] == 0:
            for pid in list(pool._executor._processes):
                psutil.Process(pid).kill()
        return future

    monkeypatch.setattr(workers.WorkerPool, "_submit", submit_then_kill)
    bench = open_bench()
    for version in range(1, 1 + rounds(3, 12)):
        countdown[0] = 1 + version % 3  # parsing, reading calls or resolving them
        report = bench.ingest(write_version(project, version))
        assert countdown[0] <= 0
        assert (report.skipped, report.notices) == ((), ())
        assert_whole(bench, version)
