"""Where the keys of a Flask application's `config` are set and read."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.frameworks.python.orm import inherited_fields
from codeloupe.inventory.frameworks.python.routing import calls_in


def configured(code: Code) -> Code:
    """The value of `app.config["KEY"]`, or else the code itself."""
    if code.type != "subscript" or code.receiver.name != "config":
        return code
    key = code.child("subscript").string()
    return next((f.value for f in config_fields(code.file.project) if f.name == key), code)


def config_fields(project: Project) -> list[Code]:
    return project.remembered(_all_fields, project, [])


def _all_fields(project: Project) -> list[Code]:
    return list(_fields(project))


def _fields(project: Project) -> Iterator[Code]:
    for call in calls_in(project, "from_object"):
        for given in _configurations(call.argument(0)) if not call.file.is_test else ():
            yield from inherited_fields(given.lineage() or [given])
    for file in project.files("python", ".config["):
        for config in file.mentions("config") if not file.is_test else ():
            if config.receiver and config.parent.parent.target == config.parent:
                yield config.parent.parent


def _configurations(written: Code) -> list[Code]:
    """The classes or modules that an argument may be: a default, or one of a dictionary's."""
    value = written.resolve()
    value = value.value.resolve() if value.is_parameter else value
    if text := value.string():
        module, _, name = text.replace(":", ".").rpartition(".")
        project = written.file.project
        return [
            project.module(written.file, text)
            or project.module(written.file, module or "?").member(name)
        ]
    choices = value.receiver.resolve().keywords.values() if value.type == "subscript" else [value]
    return [choice.class_of() or choice for choice in choices]


def config_reads(project: Project) -> Iterator[tuple[Code, str]]:
    for file in project.files("python", ".config[", ".config.get("):
        for config in file.mentions("config") if not file.is_test else ():
            outer, call = config.parent, config.chained
            key = call.argument(0) if call.name == "get" else outer.child("subscript")
            is_read = config.receiver and outer.parent.target != outer
            if is_read and (key.string() or "").isupper():
                yield config, key.template()
