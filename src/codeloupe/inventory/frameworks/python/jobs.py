"""Commands and background jobs: Celery, RQ, APScheduler, click, argparse and `manage.py`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from codeloupe.graph.model import symbol_id
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import Finding, Framework, gap
from codeloupe.inventory.frameworks.python.django.configuration import imported
from codeloupe.inventory.frameworks.python.routing import calls_in
from codeloupe.inventory.model import Command, Kind

_QUEUES = (
    "celery",
    "rq",
    "django_rq",
    "flask_rq2",
    "dramatiq",
    "huey",
    "apscheduler",
    "flask_apscheduler",
    "django.tasks",
)
_TASKS = (
    "task",
    "shared_task",
    "periodic_task",
    "db_task",
    "db_periodic_task",
    "actor",
    "job",
    "scheduled_job",
)
_TASK = re.compile(rf"@(?:[\w.]+\.)?(?:{'|'.join(_TASKS)})\b")
_MANAGEMENT = re.compile(r"(?:^|/)management/commands/([^_/][^/]*)\.py$")
_MAX_GROUPS = 6


def read(project: Project) -> Iterator[Finding]:
    files = [file for file in project.files("python") if not file.is_test]
    if project.importing(*_QUEUES):
        yield from _tasks(project, [file for file in files if _TASK.search(file.text)])
        yield from _enqueued(project)
    for file in files:
        if named := _MANAGEMENT.search(file.path):
            yield from _management_command(file, named[1])
        elif "add_parser" in file.called:
            yield from map(_subcommand, file.calls("add_parser"))
        if ".command" in file.text:
            for decorator in file.decorators("command"):
                yield _item(decorator, _command_name(decorator), decorator.decorated)


def _item(
    at: Code, name: str, handler: Code, kind: Literal[Kind.COMMAND, Kind.JOB] = Kind.COMMAND
) -> Command:
    return Command(
        source="",
        path=at.path,
        start_line=at.line,
        end_line=at.end_line,
        kind=kind,
        name=name,
        handler=handler.symbol if handler.is_function else "",
    )


def _tasks(project: Project, files: list[File]) -> Iterator[Command]:
    schedules = dict(_schedules(project))
    for file in files:
        for decorator in file.decorators(*_TASKS):
            function = decorator.decorated
            name = decorator.keyword("name").string() or function.name
            if decorator.origin.startswith(("invoke.", "fabric.")):  # a person runs these
                yield _item(decorator, name.replace("_", "-"), function)
                continue
            is_periodic = "periodic" in decorator.name or decorator.name == "scheduled_job"
            own = decorator.child("arguments").text[1:-1] if is_periodic else ""
            schedule = own or schedules.get(name.rpartition(".")[2], "")
            yield replace(_item(decorator, name, function, Kind.JOB), schedule=_one_line(schedule))


def _schedules(project: Project) -> Iterator[tuple[str, str]]:
    """Celery beat's, by the last part of each task's name."""
    for file in project.files("python", "beat_schedule", "BEAT_SCHEDULE"):
        for entry in file.root.descendants("dictionary"):
            if (task := entry.keyword("task").string()) and entry.keyword("schedule"):
                yield task.rpartition(".")[2], entry.keyword("schedule").text
    for call in calls_in(project, "add_periodic_task"):
        yield call.argument(1, "sig").receiver.name, call.argument(0, "schedule").text


def _enqueued(project: Project) -> Iterator[Finding]:
    seen = set()
    for call in calls_in(project, "enqueue", "enqueue_call", "enqueue_in", "enqueue_at", "add_job"):
        given = call.argument(1 if call.name in ("enqueue_in", "enqueue_at") else 0, "func", "f")
        if call.file.is_test or call.receiver.resolve().is_function:
            continue
        functions = [each for each in _functions(given) if each.is_function]
        if not functions:
            yield gap(Kind.JOB, "The function that is queued here is computed.", call)
        for function in functions:
            if function not in seen and not function.decorator(*_TASKS):
                seen.add(function)
                timing = call.text.partition(given.text)[2][1:-1] if call.name == "add_job" else ""
                yield replace(
                    _item(call, function.name, function, Kind.JOB), schedule=_one_line(timing)
                )


def _functions(given: Code) -> list[Code]:
    """A function, or its dotted name, whose last part may come from the callers."""
    start, *rest = given.pieces() or [given]
    if not isinstance(start, str):
        return [each.resolve() for each in given.resolve().passed() or [given]]
    if len(rest) != 1 or isinstance(rest[0], str):
        return [imported(given)]
    module = given.file.project.module(given.file, start.rstrip(".") or "?")
    return [module.member(each.template()) for each in rest[0].resolve().passed()]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _management_command(file: File, name: str) -> Iterator[Command]:
    declared = {each.qualified: each for each in file.unit.facts.declarations}
    if found := declared.get("Command.handle") or declared.get("Command"):
        yield Command(
            source="",
            path=file.path,
            start_line=found.line,
            end_line=found.line,
            name=f"manage.py {name}",
            handler=symbol_id(file.path, found.qualified),
        )


def _subcommand(call: Code) -> Command:
    parser = call.assignment.target
    later = (
        each
        for each in call.file.calls("set_defaults")
        if parser and each.receiver.resolve() == call
    )
    values = (call.chained or next(later, call.absent)).keywords.values()
    handler = next((v.resolve() for v in values if v.resolve().is_function), call.absent)
    return _item(call, call.argument(0, "name").template(), handler)


def _command_name(decorator: Code) -> str:
    """With the names of the groups around it, such as `flask translate init`."""
    words: list[str] = []
    while decorator and len(words) < _MAX_GROUPS:
        own = decorator.argument(0, "name").string() or decorator.decorated.name.replace("_", "-")
        words.insert(0, own)
        if decorator.receiver.name == "cli" and decorator.receiver.receiver:
            return " ".join(["flask", *words])
        decorator = decorator.receiver.definition().decorator("group")
    return " ".join(words)


FRAMEWORK = Framework("Python", [Kind.COMMAND, Kind.JOB], read)
