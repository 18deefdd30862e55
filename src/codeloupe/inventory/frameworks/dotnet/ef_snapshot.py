"""The model snapshot that Entity Framework keeps beside its migrations.

It has the tables' names after every convention has run, also a project's own.
"""

from collections.abc import Iterator

from codeloupe.graph.model import symbol_id
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.frameworks.dotnet.common import application_files


def snapshot_tables(project: Project) -> dict[Code, str]:
    """For each of the source's classes that a snapshot has."""
    tables = dict(_tables(project))
    names = {name.rpartition(".")[2] for name in tables}
    found = {}
    for file in application_files(project) if tables else ():
        packages = [each.name for each in file.unit.facts.declarations if each.kind == "package"]
        for declared in file.unit.facts.declarations:
            if declared.name in names:
                spellings = (declared.qualified, *(f"{p}.{declared.name}" for p in packages))
                table = next((tables[name] for name in spellings if name in tables), "")
                owner = project.definition(symbol_id(file.path, declared.qualified), file)
                if table and owner.is_class:
                    found[owner] = table
    return found


def _tables(project: Project) -> Iterator[tuple[str, str]]:
    for file in application_files(project, ": ModelSnapshot"):
        for call in file.calls("ToTable"):
            entity = call.enclosing_function.parent.parent
            if entity.name == "Entity" and (table := call.argument(0).string()):
                yield entity.argument(0).template(), table
