"""How a project is installed, run, tested and migrated, as its manifests say."""

from collections.abc import Iterator

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework
from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.model import Kind
from codeloupe.inventory.toolchains import all_tasks


def read(project: Project) -> Iterator[Finding]:
    files = Files(project.texts)
    yield from (task.as_command() for task in all_tasks(files))
    yield from files.gaps(Kind.COMMAND)


FRAMEWORK = Framework("manifests", [Kind.COMMAND], read)
