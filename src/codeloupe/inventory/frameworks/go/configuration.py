"""The value that a field of a configuration struct has by default."""

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Text
from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.frameworks.go.values import fields

_DEFAULT_TAGS = ("envDefault", "env-default", "default")
_KEY_TAGS = ("mapstructure", "yaml", "toml", "json")
_Values = list[tuple[tuple[str, ...], str]]


def configured(code: Code) -> Text:
    """From its tags, or from the configuration files if they agree. Otherwise the code itself."""
    if (text := code.string()) is not None:
        return text
    tags = _tags(code)
    if stated := [tags[name] for name in _DEFAULT_TAGS if name in tags]:
        return stated[0]
    keys: tuple[str, ...] = ()
    member = code if code.is_member else code.definition().value
    while key := next(filter(None, map(_tags(member).get, _KEY_TAGS)), ""):
        keys, member = (key.partition(",")[0], *keys), member.receiver
    if not keys:
        return code
    project = code.file.project
    known: _Values = project.remembered(_values, project, [])
    values = {value for path, value in known if path == keys}
    return values.pop() if len(values) == 1 else code


def _tags(code: Code) -> dict[str, str]:
    found = code.resolve()
    return next((field.tags for field in fields(found.enclosing_class) if field.at == found), {})


def _values(project: Project) -> _Values:
    files = Files(project.texts)
    paths = files.named(r"config[\w.-]*\.(?:ya?ml|toml|json)")
    return [(keys, node.text) for path in paths for keys, node in files.tree(path).leaves()]
