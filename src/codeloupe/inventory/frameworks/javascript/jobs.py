"""Background jobs: schedules, and the workers of queues."""

from collections.abc import Iterator

from codeloupe.inventory.assembly.places import place
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import Framework
from codeloupe.inventory.frameworks.javascript.functions import declared, function_in, is_from
from codeloupe.inventory.model import Command, Kind

_SCHEDULERS = ("node-cron", "cron", "node-schedule", "croner")
_QUEUES = ("bull", "bullmq", "bee-queue", "agenda")
_TIMERS = {"Cron": "{}", "Interval": "every {} ms", "Timeout": "once, after {} ms"}


def read(project: Project) -> Iterator[Command]:
    for file in project.importing("@nestjs/schedule"):
        for timer in file.decorators(*_TIMERS):
            when = timer.argument(0 if timer.name == "Cron" else -1)
            schedule = _TIMERS[timer.name].format(_written(when))
            yield _job(timer, timer.decorated.name, timer.decorated, "NestJS", schedule)
    for file in project.importing("@nestjs/bull", "@nestjs/bullmq"):
        yield from _processors(file)
    for file in project.importing(*_SCHEDULERS):
        for call in file.calls("schedule", "scheduleJob", "CronJob", "Cron", "from"):
            if is_from(call, *_SCHEDULERS):
                yield _scheduled(call)
    if project.importing(*_QUEUES):
        for file in project.files("javascript", ".process(", "Worker", ".define("):
            yield from _workers(file)


def _written(code: Code) -> str:
    return code.string() or (code.name if code.is_member else code.text)


def _job(at: Code, name: str, handler: Code, framework: str, schedule: str = "") -> Command:
    return Command(
        **place(at),
        kind=Kind.JOB,
        name=name,
        framework=framework,
        schedule=schedule,
        handler=(function_in(handler) or at).symbol,
    )


def _processors(file: File) -> Iterator[Command]:
    for processor in file.decorators("Processor"):
        queue = _written(processor.argument(0).keyword("name") or processor.argument(0))
        for method in processor.decorated.methods:
            step = method.decorator("Process")
            if step or method.name == "process":
                name = _written(step.argument(0).keyword("name") or step.argument(0))
                yield _job(step or method, f"{queue}: {name}" if name else queue, method, "Bull")


def _scheduled(call: Code) -> Command:
    options = call.argument(0).resolve()
    handlers = (each for each in call.arguments if function_in(each))
    handler = options.keyword("onTick") or next(handlers, call.argument(1))
    before = call.arguments[: call.arguments.index(handler)] if handler in call.arguments else []
    schedule = _written(options.keyword("cronTime") or (before or [options])[-1])
    name = handler.name or call.assignment.name or call.enclosing_function.name or schedule
    return _job(call, name, handler, "cron", schedule)


def _workers(file: File) -> Iterator[Command]:
    for call in file.calls("process", "Worker", "define"):
        if not is_from(call, *_QUEUES):
            continue
        if call.name == "process":
            names = (declared(call.receiver).argument(0), call.argument(0))
            name = ": ".join(
                _written(each)
                for each in names
                if each and each.type != "number" and not function_in(each)
            )
            yield _job(call, name or call.receiver.name, call.argument(-1), "Bull")
        elif call.name == "Worker":
            yield _job(call, _written(call.argument(0)), call.argument(1), "Bull")
        else:
            yield _job(call, _written(call.argument(0)), call.argument(-1), "Agenda")


FRAMEWORK = Framework("JavaScript", [Kind.JOB], read)
