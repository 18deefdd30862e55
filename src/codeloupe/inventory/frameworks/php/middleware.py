"""Laravel's middleware: its aliases, and what a controller asks for."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import chain
from codeloupe.inventory.findings import ANONYMOUS
from codeloupe.inventory.frameworks.php.classes import class_named, listed, method_of, property_of
from codeloupe.inventory.model import Guard


def name_of(code: Code) -> str:
    if code.is_function:
        return ANONYMOUS
    return code.receiver.name if code.name == "class" else code.template()


def guard(code: Code) -> Guard:
    project, name = code.file.project, name_of(code)
    aliases: dict[str, Code] = project.remembered(_aliases, project, {})
    named = code if code.name == "class" else aliases.get(name.partition(":")[0], code.absent)
    symbol = method_of(class_named(named), "handle").symbol
    return Guard(name=name, symbol=symbol, path=code.path, line=code.line)


def _aliases(project: Project) -> dict[str, Code]:
    found: dict[str, Code] = {}
    for file in project.files("php", "routeMiddleware", "middlewareAliases", "withMiddleware"):
        for call in file.calls("alias", "routeMiddleware"):
            found |= call.argument(0).keywords
        for kernel in file.classes:
            for name in ("routeMiddleware", "middlewareAliases"):
                found |= property_of(kernel, name).keywords
    return found


def of_controller(controller: Code, action: str) -> Iterator[Guard]:
    for call in method_of(controller, "__construct").calls("middleware"):
        limits = {key: value.strings() for key, value in call.argument(1).keywords.items()}
        limits |= {step.name: [each.template() for each in listed(step)] for step in chain(call)}
        if _applies(action, limits):
            yield from map(guard, call.argument(0).items or [call.argument(0)])
    for each in (
        item for given in method_of(controller, "middleware").returns for item in given.items
    ):
        if _applies(action, {key: value.strings() for key, value in each.keywords.items()}):
            yield guard(each.argument(0) or each)


def _applies(action: str, limits: dict[str, list[str]]) -> bool:
    return action in limits.get("only", [action]) and action not in limits.get("except", ())
