"""Makefiles, justfiles and Taskfiles, and build tools that have only their usual commands."""

from collections.abc import Iterator

from codeloupe.inventory.formats.files import Files, folder_of
from codeloupe.inventory.formats.lines import make_targets
from codeloupe.inventory.toolchains.common import Task, line_with, script, usual_check
from codeloupe.inventory.toolchains.purposes import Purpose

_CHECKS = ("lint", "test", "check")


def targets(files: Files) -> Iterator[Task]:
    for runner, name in (("make", "(?:GNUm|[Mm])akefile"), ("just", r"\.?[Jj]ustfile")):
        for path in files.named(name):
            for target in make_targets(files.text(path), is_justfile=runner == "just"):
                yield script(runner, path, target, target.text, target.key in _CHECKS)
    for path in files.named(r"[Tt]askfile\.ya?ml"):
        for entry in files.tree(path)["tasks"]:
            runs = "\n".join(filter(None, (entry["cmds"] or entry["cmd"] or entry).texts))
            if entry["internal"].text != "true":
                yield script("task", path, entry, runs, entry.key in _CHECKS)


def tasks(files: Files) -> Iterator[Task]:
    yield from targets(files)
    for path in files.named(r"build\.sbt"):
        yield usual_check("sbt test", Purpose.TEST, path)
    for path in files.named(r"Package\.swift"):
        yield usual_check("swift test", Purpose.TEST, path)
    for path in files.named(r"CMakeLists\.txt"):
        above = folder_of(path) and files.nearest(folder_of(path).rstrip("/"), "CMakeLists.txt")
        if not above:
            line = line_with(files.text(path), "project(")
            yield Task("cmake -B build && cmake --build build", Purpose.BUILD, path, line)
