"""The variables that Go code reads: by `os.Getenv`, by the tags of a struct, and through Viper."""

from collections.abc import Iterator

from inflection import underscore

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, SettingUse, gap
from codeloupe.inventory.frameworks.common import variable_reads, written
from codeloupe.inventory.frameworks.go.values import Field, fields, made_by, struct_of
from codeloupe.inventory.model import Kind

_ENVCONFIG = "github.com/kelseyhightower/envconfig"
_VIPER = "github.com/spf13/viper"
_VIPER_READS = (
    *("Get", "GetString", "GetInt", "GetInt64", "GetUint", "GetBool", "GetFloat64"),
    *("GetDuration", "GetStringSlice"),
)
_MAX_NESTING = 6


def read(project: Project) -> Iterator[Finding]:
    for file in project.files("go", "Getenv", "LookupEnv", "Setenv"):
        for call in file.calls("Getenv", "LookupEnv", "Setenv"):
            if call.name == "Setenv":
                if name := call.argument(0).string():
                    yield SettingUse(at=call, name=name, sets=True)
            elif call.origin.startswith(("os.", "syscall.")):
                yield from variable_reads(call, call.argument(0), _fallback(call))
    for file in project.files("go", "os.Environ()"):
        for call in file.calls("Environ"):
            # Where it is appended to or assigned, it is handed to another process.
            if not (call.parent.parent.name == "append" or call.assignment.target.name == "Env"):
                yield gap(Kind.VARIABLE, "The whole environment is read here.", call)
    yield from _tagged(project)
    for file in project.importing(_ENVCONFIG):
        for call in file.calls("Process", "MustProcess"):
            yield from _envconfig(struct_of(call.argument(1)), call.argument(0).template())
    yield from _viper(project)


def _fallback(call: Code) -> Code:
    """`cmp.Or(os.Getenv(..), "a")`, or the `if x == "" { x = "a" }` that follows the look-up."""
    if call.parent.parent.origin == "cmp.Or":
        return call.parent.parent.argument(-1)
    statement = call.assignment
    after = call.file.code(statement.node.next_named_sibling if statement.node else None)
    test = (statement.parent if statement.parent.type == "if_statement" else after).child(
        "condition"
    )
    if test.child("operator").text == "==" and test.child("right").text == '""':
        for each in test.parent.child("consequence").descendants("assignment_statement"):
            if each.target.text == statement.target.text:
                return each.value
    return call.absent


def _tagged(project: Project) -> Iterator[SettingUse]:
    """The `env` tags of caarlos0/env, cleanenv, go-envconfig and go-env."""
    structs = [c for file in project.files("go", 'env:"', "refix:") for c in file.classes]
    nested = {struct_of(field.type) for struct in structs for field in fields(struct)}
    loaders = project.importing("github.com/caarlos0/env", "github.com/qiangxue/go-env")
    calls = [call for file in loaders for call in file.calls("New", "Options") if call.origin]
    given = (call.keyword("Prefix") or call.argument(0) for call in calls if "env" in call.origin)
    prefix = next(filter(None, (each.string() for each in given)), "")
    for struct in structs:
        if struct not in nested:
            yield from _env_tags(struct, prefix)


def _inner(field: Field) -> Code:
    return field.type if field.type.type == "struct_type" else struct_of(field.type)


def _env_tags(struct: Code, prefix: str, depth: int = _MAX_NESTING) -> Iterator[SettingUse]:
    for field in fields(struct) if depth else ():
        tags = field.tags
        name, *rest = (each.strip() for each in tags.get("env", "").split(","))
        options = {key: value for key, _, value in (each.partition("=") for each in rest)}
        if name and name != "-":
            default = tags.get("envDefault") or tags.get("env-default") or options.get("default")
            is_secret = "secret" in options
            yield SettingUse(at=field.at, name=prefix + name, default=default, is_secret=is_secret)
        else:
            own = tags.get("envPrefix") or tags.get("env-prefix") or options.get("prefix", "")
            yield from _env_tags(_inner(field), prefix + own, depth - 1)


def _envconfig(struct: Code, prefix: str, depth: int = _MAX_NESTING) -> Iterator[SettingUse]:
    for field in fields(struct) if depth else ():
        if field.name[:1].islower() or field.tags.get("ignored") == "true":
            continue
        own = underscore(field.name) if field.tags.get("split_words") == "true" else field.name
        name = "_".join(filter(None, (prefix, field.tags.get("envconfig") or own))).upper()
        if inner := _inner(field):
            yield from _envconfig(inner, name, depth - 1)
        else:
            yield SettingUse(at=field.at, name=name, default=field.tags.get("default"))


def _viper(project: Project) -> Iterator[SettingUse]:
    """Each key is a setting. After `AutomaticEnv` it is read from the environment first."""
    names = (*_VIPER_READS, "SetDefault", "BindEnv", "AutomaticEnv", "SetEnvPrefix", "Unmarshal")
    files = [file for file in project.importing(_VIPER) if not file.is_test]
    calls = [call for file in files for call in file.calls(*names, "SetEnvKeyReplacer")]
    calls = [call for call in calls if made_by(call.receiver).startswith(_VIPER)]
    by_name = {call.name: call for call in calls}
    prefix = by_name["SetEnvPrefix"].argument(0).template() if "SetEnvPrefix" in by_name else ""

    def found(at: Code, key: str, default: str | None, is_bound: bool = False) -> SettingUse:
        is_spellable = "." not in key or "SetEnvKeyReplacer" in by_name
        if not (is_bound or ("AutomaticEnv" in by_name and is_spellable)):
            return SettingUse(at=at, name=key, kind=Kind.SETTING, default=default)
        name = "_".join(filter(None, (prefix, key))).upper().replace(".", "_").replace("-", "_")
        return SettingUse(at=at, name=name, default=default)

    for call in calls:
        key = call.argument(0).string()
        if call.name == "Unmarshal":
            for field, path in _mapped(struct_of(call.argument(0)), ""):
                yield found(field.at, path, None)
        elif call.name == "BindEnv" and len(call.arguments) > 1:
            yield from (SettingUse(at=call, name=each.template()) for each in call.arguments[1:])
        elif key and call.name != "SetEnvPrefix":
            yield found(call, key, written(call.argument(1)), call.name == "BindEnv")


def _mapped(struct: Code, prefix: str, depth: int = _MAX_NESTING) -> Iterator[tuple[Field, str]]:
    for field in fields(struct) if depth else ():
        name = field.tags.get("mapstructure", field.name.lower()).partition(",")[0]
        if inner := _inner(field):
            yield from _mapped(inner, f"{prefix}{name}." if name else prefix, depth - 1)
        elif name != "-":
            yield field, prefix + name


FRAMEWORK = Framework("Go", [Kind.VARIABLE, Kind.SETTING], read)
