"""Laravel's queued jobs, its Artisan commands and their schedule."""

from collections.abc import Iterator

from codeloupe.inventory.assembly.places import place
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import chain
from codeloupe.inventory.findings import Finding, Framework
from codeloupe.inventory.frameworks.common import job
from codeloupe.inventory.frameworks.php.classes import class_named, method_of, property_of
from codeloupe.inventory.model import Command, Kind

_SCHEDULERS = ("Schedule", "$schedule")
_NOT_TIMES = ("withoutOverlapping", "onOneServer", "runInBackground", "name", "description")


def read(project: Project) -> Iterator[Finding]:
    commands: dict[str, Code] = {}
    for file in project.files("php", "ShouldQueue", "$signature"):
        for found in file.classes:
            handler = method_of(found, "handle")
            if name := _command_name(property_of(found, "signature")):
                commands[name] = handler
                yield _command(found, name, handler)
            elif handler and found.extends("ShouldQueue"):
                yield job(found, found.name, handler)
    for file in project.files("php", "Artisan::command", "Schedule::", "$schedule->"):
        for call in file.calls("command", "job", "call", "exec"):
            if call.receiver.name == "Artisan" and call.name == "command":
                yield _command(call, _command_name(call.argument(0)), call)
            elif call.receiver.name in _SCHEDULERS:
                yield _scheduled(call, commands)


def _command_name(signature: Code) -> str:
    return next(iter(signature.template().split()), "")


def _command(at: Code, name: str, handler: Code) -> Command:
    return Command(**place(at), name=f"php artisan {name}", handler=handler.symbol)


def _scheduled(call: Code, commands: dict[str, Code]) -> Command:
    given = call.argument(0)
    owner = (
        given.absent if given.is_string else class_named(given.callee if given.is_call else given)
    )
    name = owner.name or given.string() or call.enclosing_function.name or "schedule"
    times = (step for step in chain(call)[1:] if step.name not in _NOT_TIMES)
    schedule = ", ".join(" ".join([step.name, *step.argument(0).strings()]) for step in times)
    handler = method_of(owner, "handle") or commands.get(_command_name(given)) or call
    return job(call, name, handler, schedule)


FRAMEWORK = Framework("Laravel", [Kind.JOB, Kind.COMMAND], read)
