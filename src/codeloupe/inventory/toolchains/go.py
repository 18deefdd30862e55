"""go.mod, which is its own lock file."""

import re
from collections.abc import Iterator
from posixpath import dirname

from codeloupe.inventory.formats.files import Files, folder_of
from codeloupe.inventory.formats.lines import logical_lines
from codeloupe.inventory.model import Dependency
from codeloupe.inventory.toolchains.common import Task, dependency, line_with, usual_check
from codeloupe.inventory.toolchains.purposes import Purpose
from codeloupe.reading.test_paths import is_test_path

_MANIFEST = r"go\.mod"
_PLAIN_FOLDER = re.compile(r"[\w./-]*")


def tasks(files: Files) -> Iterator[Task]:
    modules = files.named(_MANIFEST)
    for path in modules:
        line = line_with(files.text(path), "module ")
        yield Task("go build ./...", Purpose.BUILD, path, line)
        yield usual_check("go vet ./...", Purpose.LINT, path, line)
        yield usual_check("go test ./...", Purpose.TEST, path, line)
    for path in files.named(r".*\.go") if modules else ():
        text, module = files.text(path), files.nearest(path, "go.mod")
        is_main = "\nfunc main()" in text and re.search(r"(?m)^package main\b", text)
        inner = dirname(path.removeprefix(folder_of(module)))
        if is_main and module and not is_test_path(path) and _PLAIN_FOLDER.fullmatch(inner):
            command, line = (
                f"go run {f'./{inner}' if inner else '.'}",
                line_with(text, "func main()"),
            )
            yield Task(command, Purpose.RUN, path, line, folder=folder_of(module))


def dependencies(files: Files) -> Iterator[Dependency]:
    for path in files.named(_MANIFEST):
        block = ""
        for number, line in logical_lines(files.text(path), ("//",)):
            statement, _, comment = line.partition("//")
            match [*block.split(), *statement.split()]:
                case [verb, "("]:
                    block = verb
                case [_, ")"]:
                    block = ""
                case ["require", name, version] if "indirect" not in comment:
                    yield dependency("Go", path, number, name.strip('"'), version, version)
