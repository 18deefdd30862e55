"""The jobs of robfig/cron and Asynq."""

from collections.abc import Iterator

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework
from codeloupe.inventory.frameworks.common import job
from codeloupe.inventory.frameworks.go.values import made_by
from codeloupe.inventory.model import Kind

_CRON, _ASYNQ = "github.com/robfig/cron", "github.com/hibiken/asynq"


def read(project: Project) -> Iterator[Finding]:
    for file in project.importing(_CRON, _ASYNQ):
        for call in file.calls("AddFunc", "AddJob", "HandleFunc", "Handle"):
            library, first, given = made_by(call.receiver), call.argument(0), call.argument(1)
            handler = given.definition() or call
            if library.startswith(_CRON):
                name = given.name or call.enclosing_function.name
                yield job(call, name, handler, first.template())
            elif library.startswith(_ASYNQ):
                yield job(call, first.template(), handler)


FRAMEWORK = Framework("Go", [Kind.JOB], read)
