"""The tables that queries built with Squirrel, goqu or dbx name."""

from collections.abc import Iterator

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, TableUse
from codeloupe.inventory.model import Kind

_MODULES = (
    *("github.com/Masterminds/squirrel", "github.com/doug-martin/goqu"),
    *("github.com/go-ozzo/ozzo-dbx", "github.com/pocketbase/dbx"),
)
_READS = ("From", "Join", "LeftJoin", "InnerJoin")
_WRITES = ("Insert", "Update", "Delete")


def read(project: Project) -> Iterator[Finding]:
    if not project.importing(*_MODULES):
        return
    for file in project.files("go", "Select(", "Columns(", "Where(", "Set("):
        for call in file.calls(*file.called & {*_READS, *_WRITES}) if not file.is_test else ():
            is_chained = call.chained or call.receiver.is_call
            if is_chained and (table := call.argument(0).string()):
                yield TableUse(at=call, table=table.split(" ")[0], writes=call.name in _WRITES)


FRAMEWORK = Framework("Go", [Kind.TABLE], read)
