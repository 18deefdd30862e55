"""The keys that a configuration service, such as NestJS's, is asked for."""

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project

GETTERS = ("get", "getOrThrow")


def is_asked(call: Code) -> bool:
    if call.name not in GETTERS:
        return False
    service = call.receiver
    names = (service.name, service.argument(0).name, service.definition().declared_type.name)
    return any(name.lower().endswith(("config", "configservice")) for name in names)


def key_of(call: Code) -> str:
    """Empty if the call does not ask a configuration service for a key that is known."""
    return (call.argument(0).string() or "") if is_asked(call) else ""


def default_in(call: Code) -> Code:
    return call.absent if call.argument(1).is_record else call.argument(1)


def defined(call: Code) -> Code:
    """The entry of a configuration factory that a call asks for."""
    first, *rest = key_of(call).split(".")
    project = call.file.project
    sections: dict[str, Code] = project.remembered(_sections, project, {}) if first else {}
    found = sections.get(first, call.absent)
    for key in rest:
        found = found.resolve().keyword(key)
    return found


def value_of(call: Code) -> Code:
    return (defined(call) or default_in(call)) if key_of(call) else call.absent


def _sections(project: Project) -> dict[str, Code]:
    sections: dict[str, Code] = {}
    for file in project.importing("@nestjs/config"):
        for call in file.calls("forRoot"):
            for factory in call.argument(0).keyword("load").items:
                for result in factory.resolve().returns:
                    sections |= result.resolve().keywords
        for call in file.calls("registerAs"):
            for result in call.argument(1).resolve().returns:
                sections[call.argument(0).template()] = result
    return sections
