"""Package managers and build tools. Each module has `tasks(files)`, and most `dependencies(files)`.

They need only a source's text, so that planning can ask before the call graph is built.
"""

from collections.abc import Iterator

from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.model import Dependency
from codeloupe.inventory.toolchains import (
    cargo,
    composer,
    dotnet,
    go,
    gradle,
    maven,
    node,
    python,
    python_packages,
    ruby,
    task_runners,
)
from codeloupe.inventory.toolchains.common import Task

_WITH_BOTH = (node, maven, gradle, go, cargo, dotnet, ruby, composer)


def all_tasks(files: Files) -> Iterator[Task]:
    for toolchain in (python, *_WITH_BOTH, task_runners):
        yield from toolchain.tasks(files)


def all_dependencies(files: Files) -> Iterator[Dependency]:
    for toolchain in (python_packages, *_WITH_BOTH):
        yield from toolchain.dependencies(files)
