"""The value that a field of a configuration struct has by default."""

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Text
from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.frameworks.go.values import fields

_DEFAULT_TAGS = ("envDefault", "env-default", "default")
_KEY_TAGS = ("mapstructure", "yaml", "toml", "json")


def configured(code: Code) -> Text:
    """From its tags, or from the configuration files if they agree. Otherwise the code itself."""
    if (text := code.string()) is not None:
        return text
    found = code.resolve()
    tags = next((field.tags for field in fields(found.enclosing_class) if field.at == found), {})
    if stated := [tags[name] for name in _DEFAULT_TAGS if name in tags]:
        return stated[0]
    keys = [tags[name].partition(",")[0] for name in _KEY_TAGS if name in tags]
    if not keys:
        return code
    project = code.file.project
    known: list[tuple[str, str]] = project.remembered(_values, project, [])
    values = {value for key, value in known if key == keys[0]}
    return values.pop() if len(values) == 1 else code


def _values(project: Project) -> list[tuple[str, str]]:
    files = Files(project.texts)
    paths = files.named(r"config[\w.-]*\.(?:ya?ml|toml|json)")
    return [(keys[-1], node.text) for p in paths for keys, node in files.tree(p).leaves() if keys]
