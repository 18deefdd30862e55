"""Settings classes and modules: pydantic's, Django's and Flask's."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, SettingUse
from codeloupe.inventory.frameworks.python import environment
from codeloupe.inventory.frameworks.python.django.configuration import settings_files
from codeloupe.inventory.frameworks.python.environment import default_text
from codeloupe.inventory.frameworks.python.flask_config import config_fields, config_reads
from codeloupe.inventory.frameworks.python.orm import inherited_fields
from codeloupe.inventory.model import Kind


def read(project: Project) -> Iterator[Finding]:
    yield from _pydantic(project)
    if files := settings_files(project):
        fields = [field for file in files for field in file.root.fields]
        yield from _keys(project, fields, _django_reads(project))
    if project.importing("flask", "quart"):
        yield from _keys(project, config_fields(project), config_reads(project))


def _pydantic(project: Project) -> Iterator[SettingUse]:
    roots = [c for file in project.files("python", "BaseSettings") for c in file.classes]
    roots = [each for each in roots if each.extends("BaseSettings")]
    names: dict[tuple[Code, str], str] = {}
    for owner in dict.fromkeys(
        each for root in roots for each in (root, *project.subclasses(root))
    ):
        for field in inherited_fields(owner.lineage()):
            if _is_variable(field):
                names[owner, field.name] = name = _variable_name(owner, field)
                is_described = field.value.name == "Field"
                default = field.value.argument(0, "default") if is_described else field.value
                yield SettingUse(at=field, name=name, default=default_text(default))
    yield from _pydantic_reads(project, names)


def _is_variable(field: Code) -> bool:
    is_nested = field.declared_type.class_of().extends("BaseSettings")
    is_private = field.name.startswith("_") or field.name == "model_config"
    return not (is_private or is_nested or field.declared_type.name == "ClassVar")


def _variable_name(owner: Code, field: Code) -> str:
    def configured(key: str) -> Code:
        own = (
            each.member("model_config").resolve().keyword(key) or each.keyword(key)
            for each in owner.lineage()
        )
        return next(filter(None, own), owner.member("Config").member(key))

    alias = field.value.keyword("validation_alias", "env", "alias")
    choices = alias.argument(0).strings() if alias.is_call else alias.strings()
    name = choices[0] if choices else configured("env_prefix").template() + field.name
    return name if configured("case_sensitive").is_true else name.upper()


def _pydantic_reads(
    project: Project, names: Mapping[tuple[Code, str], str]
) -> Iterator[SettingUse]:
    fields = {field for _, field in names}
    for file in project.files("python") if names else ():
        # A field may have a common name, so only files that speak of settings are parsed.
        if not file.names.isdisjoint(fields) and ("etting" in file.text or "onfig" in file.text):
            for mention in file.mentions(*sorted(fields & file.names)):
                if name := names.get((mention.receiver.class_of(), mention.name)):
                    yield SettingUse(at=mention, name=name, sets=mention.parent.target == mention)


def _keys(
    project: Project, fields: list[Code], reads: Iterator[tuple[Code, str]]
) -> Iterator[SettingUse]:
    """Keys in capitals. One whose value is an environment variable counts as that variable."""
    look_ups = [each for each in environment.read(project) if isinstance(each, SettingUse)]
    variables: dict[str, list[SettingUse]] = {}
    for field in fields:
        key = (
            field.name
            if field.target.type != "subscript"
            else field.target.type_arguments[0].template()
        )
        if not key.isupper():
            continue
        inside = [
            each for each in look_ups if isinstance(each.at, Code) and field.contains(each.at)
        ]
        if inside and not field.value.is_record and not field.value.is_list:
            variables.setdefault(key, inside)
        elif key not in variables:
            default = default_text(field.value)
            yield SettingUse(at=field, name=key, kind=Kind.SETTING, default=default, sets=True)
    for at, key in reads:
        for variable in variables.get(key, ()):
            yield replace(variable, at=at, default=None, only_if_known=True)
        if key not in variables:
            yield SettingUse(at=at, name=key, kind=Kind.SETTING)


def _django_reads(project: Project) -> Iterator[tuple[Code, str]]:
    for file in project.importing("django.conf"):
        for settings in file.mentions("settings") if not file.is_test else ():
            outer = settings.parent
            key = outer.name if outer.receiver == settings else outer.parent.argument(1).template()
            is_read = outer.receiver == settings or outer.parent.name == "getattr"
            if is_read and key.isupper() and settings.origin == "django.conf.settings":
                yield settings, key


FRAMEWORK = Framework("Python", [Kind.VARIABLE, Kind.SETTING], read)
