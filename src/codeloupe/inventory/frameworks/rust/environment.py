"""The variables that Rust code reads: by `env::var`, and by clap's and envconfig's attributes."""

from collections.abc import Iterator
from dataclasses import replace

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import chain
from codeloupe.inventory.findings import Finding, Framework, SettingUse, gap
from codeloupe.inventory.frameworks.common import variable_reads, written
from codeloupe.inventory.frameworks.rust.crates import attributes, context_in_file, options
from codeloupe.inventory.model import Context, Kind

_MODULES = ("env", "dotenv", "dotenvy")
_ATTRIBUTES = ("arg", "clap", "structopt", "envconfig")
_DEFAULTS = ("default", "default_value", "default_value_t")


def read(project: Project) -> Iterator[Finding]:
    for file in project.files("rust", "env", "Environment"):
        for call in file.calls("var", "var_os", "set_var", "env", "option_env", "dotenv"):
            for found in _call(call):
                yield _placed(found) if isinstance(found, SettingUse) else found
        for attribute in attributes(file, *_ATTRIBUTES):
            given = dict(options(attribute))
            if "env" in given or "from" in given:
                name = given.get("env", given.get("from", file.absent)).string()
                default = next((written(given[key]) for key in _DEFAULTS if key in given), None)
                field = attribute.decorated
                yield SettingUse(at=field, name=name or field.name.upper(), default=default)
        for mention in file.mentions("Environment", "envy"):
            if mention.parent.text.startswith("envy::") or mention.parent.name == "with_prefix":
                reason = "The variables that fill this configuration are not listed."
                yield gap(Kind.VARIABLE, reason, mention)


def _call(call: Code) -> Iterator[Finding]:
    is_macro = call.type == "macro_invocation"
    is_function = "var" in call.name and call.callee.type != "field_expression"
    if not (is_macro or (is_function and call.receiver.name in (*_MODULES, ""))):
        return
    if call.name != "set_var":
        yield from variable_reads(call, call.argument(0), _fallback(call))
    elif name := call.argument(0).string():
        yield SettingUse(at=call, name=name, sets=True)


def _placed(use: SettingUse) -> SettingUse:
    if use.name.startswith("CARGO_") or use.name == "OUT_DIR":
        return replace(use, context=Context.IMPLICIT)
    if use.at.path.rpartition("/")[2] == "build.rs":
        return replace(use, context=Context.DEPLOYMENT)
    return replace(use, context=context_in_file(use.at)) if isinstance(use.at, Code) else use


def _fallback(call: Code) -> Code:
    steps = (each for each in chain(call) if each.name in ("unwrap_or", "unwrap_or_else"))
    given = next(steps, call.absent).argument(0)
    given = given.child("body") if given.is_function else given
    return given.argument(0) if given.callee.text == "String::from" else given


FRAMEWORK = Framework("Rust", [Kind.VARIABLE], read)
