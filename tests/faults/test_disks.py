"""A real file system that fills up or turns read-only. Mounting one needs root."""

import random
import shutil
import subprocess

import pytest

from codeloupe import CodeloupeError, Workbench
from tests.faults.support import assert_recovers, served_version, write_version

ROOMY = "size=100m"


@pytest.fixture
def remount(home, first_version):
    home.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", ROOMY, "tmpfs", home]
    if not shutil.which("mount") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("cannot mount a file system")
    try:
        shutil.copytree(first_version / "home", home, dirs_exist_ok=True)
        yield lambda how: subprocess.run(["mount", "-o", f"remount,{how}", home], check=True)
    finally:
        subprocess.run(["umount", "--lazy", home], check=True)


def test_on_a_full_disk_the_last_good_index_answers_and_room_is_all_it_needs(
    remount, home, project, rounds
):
    rng, refusals = random.Random(0), []
    rooms = [0, *(rng.randrange(700_000) for _ in range(49))]
    for version, room in enumerate(rooms[: rounds(4, 50)], 1):
        write_version(project, version)
        with Workbench(home) as bench:
            remount(f"size={shutil.disk_usage(home).used + room}")
            try:
                refusals += bench.ingest(project).notices
                assert served_version(bench) == version
            except CodeloupeError as error:
                refusals.append(str(error))
                assert served_version(bench) == version - 1
            assert bench.ask("Where is the bread put in the oven?").status == "answered"
            remount(ROOMY)
            assert_recovers(bench, project, home, version)
    assert len(refusals) > 1
    assert [text for text in refusals if "disk" not in text and "space" not in text] == []


def test_a_read_only_home_answers_and_refuses_changes_plainly(remount, home, project):
    write_version(project, 1)
    remount("ro")
    with Workbench(home) as bench:
        assert served_version(bench) == 0
        answer = bench.ask("Who calls at_0?", conversation="kept")
        assert (answer.status, answer.notices[-1][:20]) == ("answered", "This was not stored.")
        assert "keywords only" in bench.ask("Where is the bread put in the oven?").notices[0]
        assert bench.overview("project").components
        for change in (lambda: bench.ingest(project), lambda: bench.remove("project")):
            with pytest.raises(CodeloupeError, match="Read-only file system"):
                change()

        remount("rw")
        assert_recovers(bench, project, home, 1)
