"""A source whose every file carries a version, so that a mixed index shows."""

import re

from tests.support.files import write

FILES = 6


def write_version(project, version):
    """Most files keep their text, and one is renamed, so that an update patches and reuses."""
    for old in project.glob("only_*.py"):
        old.unlink()
    files = {
        f"step{n}.py": f"from only_{version} import at_{version}\n\n"
        f"def step{n}():\n    at_{version}('marker {version}')\n"
        for n in range(FILES - 1)
    }
    files[f"only_{version}.py"] = f"def at_{version}(text):\n    print('marker {version}')\n"
    files |= {
        f"oven/{n}.py": f'def bake_{n}():\n    """Put the bread in the oven."""\n'
        for n in range(40)
    }
    return write(project, files)


def served_version(bench):
    hits = bench.search('"marker"', k=50)
    (version,) = {int(re.search(r"marker (\d+)", hit.text)[1]) for hit in hits}
    assert len(hits) == FILES
    return version


def finds_by_meaning(bench):
    return [hit.path[:5] for hit in bench.search("cooking a loaf", k=1)] == ["oven/"]


def assert_whole(bench, version):
    """Keywords, calls and vectors are all complete for one version."""
    assert served_version(bench) == version
    assert {call.callee for call in bench.calls("project")} == {f"only_{version}.py::at_{version}"}
    assert bench.sources()[0].state == "ready"
    assert finds_by_meaning(bench)


def assert_recovers(bench, project, home, version):
    assert bench.ingest(project).notices == ()
    assert_whole(bench, version)
    builds = [folder.parent.name for folder in home.glob("sources/*/*/*/")]
    assert sorted(builds) == ["generations", "graphs", "vectors"]


def size_of(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
