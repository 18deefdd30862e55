"""Methods that run on a schedule or on a message."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Framework, job
from codeloupe.inventory.frameworks.jvm.annotations import values
from codeloupe.inventory.frameworks.jvm.configuration import configured_text
from codeloupe.inventory.model import Command, Kind

_SCHEDULES = ("Scheduled", "Schedule")
_LISTENERS = ("KafkaListener", "RabbitListener", "JmsListener", "SqsListener", "Incoming")
_CHANNELS = ("topics", "topicPattern", "queues", "destination", "queueNames")


def read(project: Project) -> Iterator[Command]:
    names = (*_SCHEDULES, *_LISTENERS)
    for file in project.files("jvm", *(f"@{name}" for name in names)):
        for written in file.decorators(*names):
            yield job(written, written.decorated, _schedule(written))
    for file in project.importing("org.quartz", "org.springframework.scheduling.quartz"):
        for owner in file.classes:
            for method in owner.methods if owner.extends("Job", "QuartzJobBean") else ():
                if method.name in ("execute", "executeInternal"):
                    yield job(method, method)


def _schedule(written: Code) -> str:
    if written.name in _LISTENERS:
        channels = ", ".join(map(_text, values(written, *_CHANNELS)))
        return f"on a message from {channels}" if channels else "on a message"
    given = written.keywords
    if list(given) == ["cron"]:
        return _text(given["cron"])
    return ", ".join(f"{name}={_text(code)}" for name, code in given.items())


def _text(code: Code) -> str:
    return code.resolve().text if code.string() is None else configured_text(code)


FRAMEWORK = Framework("Java jobs", [Kind.JOB], read)
