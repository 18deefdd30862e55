"""Hosted services, and the jobs of Quartz and Hangfire."""

from collections.abc import Iterator

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import has_modifier
from codeloupe.inventory.findings import Framework, job
from codeloupe.inventory.frameworks.dotnet.common import application_files
from codeloupe.inventory.model import Command, Kind

_ENTRIES = {"BackgroundService": "ExecuteAsync", "IHostedService": "StartAsync", "IJob": "Execute"}


def read(project: Project) -> Iterator[Command]:
    for file in application_files(project, *_ENTRIES):
        for owner in file.classes:
            entry = next((name for base, name in _ENTRIES.items() if owner.extends(base)), "")
            if entry and not has_modifier(owner, "abstract") and (method := owner.member(entry)):
                yield job(owner, method)
    for file in application_files(project, "RecurringJob"):
        for call in file.calls("AddOrUpdate"):
            given = call.arguments
            for position, work in enumerate(given[:-1]):
                if work.is_function:
                    started, schedule = work.child("body"), given[position + 1]
                    owner = next((each.class_of() for each in call.type_arguments), call.absent)
                    method = owner.member(started.name) or started.definition() or started
                    yield job(call, method, schedule.string() or schedule.text)


FRAMEWORK = Framework(".NET jobs", [Kind.JOB], read)
