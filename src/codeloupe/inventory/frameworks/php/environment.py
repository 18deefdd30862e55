"""The variables that PHP code reads: by Laravel's `env`, `getenv` and `$_ENV`."""

from collections.abc import Iterator

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework
from codeloupe.inventory.frameworks.common import variable_reads
from codeloupe.inventory.model import Kind


def read(project: Project) -> Iterator[Finding]:
    for file in project.files("php", "env(", "$_ENV"):
        for use in (*file.calls("env", "getenv"), *(m.parent for m in file.mentions("$_ENV"))):
            name = use.child(1) if use.type == "subscript_expression" else use.argument(0)
            if name and not (use.is_call and use.receiver):
                is_first = use.parent.child("left") == use
                has_default = is_first and use.parent.child("operator").text == "??"
                default = use.parent.child("right") if has_default else use.absent
                default = default or (use.argument(1) if use.name == "env" else default)
                yield from variable_reads(use, name, default)


FRAMEWORK = Framework("PHP", [Kind.VARIABLE], read)
