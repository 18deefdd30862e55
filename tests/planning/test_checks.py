import os
import sys
from contextlib import suppress

import psutil
import pytest

from codeloupe.planning.checks.discovery import suggest_checks
from codeloupe.planning.checks.process import CommandResult, run_command
from codeloupe.planning.checks.results import check_result, compare_with_earlier
from codeloupe.planning.checks.results import tested_nothing as is_idle
from codeloupe.planning.checks.variables import known_secrets
from codeloupe.settings import Settings
from tests.planning.support import python
from tests.support.files import write

SPAWNER = """import os, subprocess, sys, time
for alone in (False, True):
    code = "import time; time.sleep(60)"
    print(subprocess.Popen([sys.executable, "-c", code], start_new_session=alone).pid, flush=True)
open("started", "w").close()
time.sleep(60)
"""


def is_alive(pid):
    with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
        psutil.Process(pid).wait(0.3)
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def test_a_check_that_times_out_is_ended_with_all_that_it_started(project):
    write(project, {"spawner.py": SPAWNER})

    def wait_for_start():
        while not (project / "started").exists():
            pass

    finished = run_command(python("import spawner"), project, os.environ, 0.5, wait_for_start)
    pids = list(map(int, finished.output.split()))
    assert (finished.exit_code, len(pids)) == (None, 2)
    assert not any(map(is_alive, pids))


def test_output_is_bounded_and_keeps_both_ends(project):
    command = python("print('first'); print('x ' * 3_000_000); print('last'); exit(3)")
    finished = run_command(command, project, os.environ, 60, lambda: None)
    result = check_result(command, finished, project, [])
    assert len(finished.output) < 1_200_000
    assert (result.exit_code, result.output[:5], result.output[-4:]) == (3, "first", "last")
    assert len(result.output) < 21_000


OLD = "FAILED tests/a.py::test_x[1] - assert 1 == 2\n1 failed in 0.1s"
LINT = "a.py:3:1: F401 `os` imported but unused\nFound 1 error."


@pytest.mark.parametrize(
    ("before", "now", "status"),
    [
        ((1, OLD), (1, OLD.replace("1 == 2", "3 == 2").replace("0.1", "0.7")), "failed_before"),
        ((1, OLD), (1, OLD.replace("[1]", "[2]")), "failed"),
        ((1, OLD), (2, OLD), "failed"),
        ((1, OLD), (None, OLD), "failed"),
        ((1, OLD), (0, ""), "passed"),
        ((0, ""), (1, ""), "failed"),
        ((1, LINT), (1, LINT.replace(":3:", ":9:")), "failed_before"),
        ((1, LINT), (1, f"a.py:1:1: F821 Undefined name `b`\n{LINT}"), "failed"),
        ((1, "--- FAIL: TestA (0.1s)"), (1, "--- FAIL: TestB (0.1s)"), "failed"),
    ],
)
def test_only_new_failures_are_blamed_on_a_step(project, before, now, status):
    before, now = (
        check_result("test", CommandResult(*ran, 1), project, []) for ran in (before, now)
    )
    assert compare_with_earlier(now, [before]).status == status


def test_a_check_that_cannot_start_is_told_from_one_that_fails(project):
    def idle(command):
        finished = run_command(command, project, os.environ, 60, lambda: None)
        return is_idle(check_result(command, finished, project, []))

    assert idle("no-such-program")
    assert idle(f'"{sys.executable}" -m no_such_module')
    assert not idle(python("assert False"))


def test_the_usual_commands_are_detected_for_the_projects_that_change(bench, project):
    files = {
        "pyproject.toml": '[tool.ruff]\nline-length = 90\n[tool.mypy]\nfiles = ["src"]\n',
        "tests/test_a.py": "def test_a(): ...\n",
        "web/package.json": '{"scripts": {"test": "vitest", "deploy": "ship"}}',
        "web/pnpm-lock.yaml": "lockfileVersion: 9\n",
        "service/go.mod": "module service\n",
        "tool/Makefile": "test:\n\ttrue\n",
        "a; b/Cargo.toml": "[package]\n",
    }
    bench.ingest(write(project, files), "all")
    store = bench._app.store
    found = suggest_checks(
        store.generation(store.catalog.get("all")), "", ["web/a.ts", "tool/a", "a; b/c"]
    )
    assert [check.command for check in found] == [
        "python -m ruff check .",
        "python -m mypy",
        "python -m pytest -q",
        "cd web && pnpm run test",
        "cd tool && make test",
    ]


def test_every_secret_setting_is_kept_from_checks():
    assert known_secrets(Settings(api_key="saved in the home folder")) == [
        "saved in the home folder"
    ]
