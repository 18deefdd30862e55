"""Environment variables: look-ups, schemas that validate the environment, and config services."""

import re
from collections.abc import Iterator, Mapping
from functools import partial

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import Finding, Framework, SettingUse, gap
from codeloupe.inventory.frameworks.javascript import config
from codeloupe.inventory.frameworks.javascript.functions import (
    callers,
    declared,
    default_of,
    is_from,
    parameter_of,
)
from codeloupe.inventory.frameworks.javascript.readings import (
    Pieces,
    Reading,
    each_reading,
    template,
)
from codeloupe.inventory.model import Context, Gap, Kind

_OWNERS = ("process", "import.meta", "Bun", "Deno")
_MAX_HELPERS = 4
_NAME = re.compile(r"[A-Z][A-Z0-9_]*")
_CONVERSIONS = ("parseInt", "parseFloat", "Number", "String", "Boolean")
_BUILT_INTO_VITE = ("MODE", "DEV", "PROD", "SSR", "BASE_URL")
_SCHEMA_PACKAGES = ("envalid", "@t3-oss", "env-schema", "@fastify/env", "fastify-env")


def read(project: Project) -> Iterator[Finding]:
    for file in project.files("javascript", *(f"{owner}.env" for owner in _OWNERS), "process'"):
        for name in file.mentions("env"):
            if name.receiver.text in _OWNERS or (name.is_name and is_from(name, "process.env")):
                yield from _uses(name)
    yield from _declared(project)
    for file in project.files("javascript", "onfig.get", "onfigService"):
        for call in file.calls(*config.GETTERS):
            if key := config.key_of(call):
                yield from _asked(call, key)
            elif config.is_asked(call) and project.importing("@nestjs/config"):
                found = _computed(call, call.argument(0))
                yield from (f for f in found if isinstance(f, Gap) or _NAME.fullmatch(f.name))


def _declared(project: Project) -> Iterator[SettingUse]:
    """The variables of libraries that read the environment by a schema."""
    for file in project.importing(*_SCHEMA_PACKAGES):
        yield from _schemas(file)
    for file in project.importing("@nestjs/config"):
        for call in file.calls("forRoot"):
            if schema := call.argument(0).keyword("validationSchema"):
                yield from _schemas(schema.resolve().file)
    for file in project.importing("convict"):
        for entry in (name.parent for name in file.mentions("env") if name.parent.type == "pair"):
            default = _literal(entry.parent.keyword("default"))
            if name_text := entry.child("value").string():
                yield SettingUse(at=entry, name=name_text, default=default)


def _uses(environment: Code, depth: int = 0) -> Iterator[Finding]:
    outer = environment.parent
    if outer.receiver == environment and outer.is_member:
        if outer.parent.callee != outer or not outer.parent.is_call:
            yield _use(outer, outer.name, is_vite="import.meta" in declared(environment).text)
        elif outer.name == "get":
            yield from _computed(outer.parent, outer.parent.argument(0))
    elif outer.receiver == environment:
        yield from _computed(outer, outer.child("index"))
    elif outer.value == environment and outer.target.is_record:
        for name, value in outer.target.keywords.items():
            yield SettingUse(at=value, name=name, default=_literal(default_of(value)))
    elif outer.value == environment and outer.target.is_name and not depth:
        for alias in environment.file.mentions(outer.name):
            if alias.is_name and alias != outer.target and alias.definition() == outer:
                yield from _uses(alias, depth + 1)
    elif outer.type == "arguments" and outer.parent.name in ("validate", "parse", "safeParse"):
        yield from _schemas(declared(_start_of(outer.parent)).file)


def _start_of(call: Code) -> Code:
    while call.receiver:
        call = call.receiver
    return call


def _use(at: Code, name: str, is_vite: bool = False) -> SettingUse:
    context = Context.IMPLICIT if is_vite and name in _BUILT_INTO_VITE else None
    sets = at.parent.target == at
    return SettingUse(at=at, name=name, default=_literal(_fallback(at)), sets=sets, context=context)


def _computed(
    at: Code, key: Code, calls: Mapping[Code, Code] | None = None
) -> Iterator[SettingUse | Gap]:
    """A helper such as `env(name, fallback)` reads a variable at each of its calls."""
    calls = calls or {}
    place = [at, *calls.values()][-1]
    for pieces, default in each_reading(partial(_read_with, at, key), calls):
        unknown = [piece for piece in pieces if isinstance(piece, Code)]
        helper = unknown[0].enclosing_function if unknown and unknown[0].is_parameter else None
        if not unknown:
            name = template(pieces)
            yield SettingUse(at=place, name=name, default=default) if calls else _use(at, name)
        elif helper and helper not in calls and len(calls) < _MAX_HELPERS and callers(helper):
            for call in callers(helper):
                yield from _computed(at, key, {**calls, helper: call})
        elif at.parent.target != at:
            reason = "The name of this variable is computed when the program runs."
            yield gap(Kind.VARIABLE, reason, place)


def _read_with(at: Code, key: Code, reading: Reading) -> tuple[Pieces, str | None]:
    fallback = _fallback(at) or config.default_in(at)
    return reading.pieces(key) or (key,), _literal(reading.value(fallback))


def _fallback(read: Code) -> Code:
    """`b` in `a || b`, `Number(a) ?? b` and `a ? Number(a) : b`."""
    code = read
    while True:
        outer = code.parent
        if outer.type == "arguments" and outer.parent.name in _CONVERSIONS:
            code = outer.parent
        elif outer.type == "unary_expression" and outer.child("operator").text == "+":
            code = outer
        elif outer.type == "ternary_expression" and outer.child("condition") == code:
            uses_it = read.text in outer.child("consequence").text
            return outer.child("alternative") if uses_it else read.absent
        elif outer.child("operator").text in ("||", "??"):
            if outer.child("left") == code and _literal(outer.child("right")) is not None:
                return outer.child("right")
            if outer.child("left") == code and parameter_of(outer.child("right"))[0]:
                return outer.child("right")
            code = outer
        else:
            return read.absent


def _literal(code: Code) -> str | None:
    return code.text if code.type in ("true", "false") else code.string()


def _schemas(file: File) -> Iterator[SettingUse]:
    """The keys of Joi, Zod, envalid and JSON schemas in a file that validates the environment."""
    for entry in file.root.descendants("pair"):
        name, rule = entry.child("key").text.strip("'\""), entry.child("value")
        if _NAME.fullmatch(name) and (rule.is_call or rule.keyword("type")):
            options = rule.argument(0) if rule.is_call else rule
            stated = next((call.argument(0) for call in rule.calls("default")), rule.absent)
            default = _literal(stated or options.keyword("default"))
            yield SettingUse(at=entry, name=name, default=default)
    for call in file.calls("prop"):
        if _NAME.fullmatch(name := call.argument(0).template()):
            defaults = (_literal(each.argument(0)) for each in call.argument(1).calls("default"))
            yield SettingUse(at=call, name=name, default=next(defaults, None))


def _asked(call: Code, key: str) -> Iterator[SettingUse]:
    """NestJS's service falls back on the environment for a key that no factory defines."""
    entry, default = config.defined(call), _literal(config.default_in(call) or _fallback(call))
    if not entry and _NAME.fullmatch(key) and call.file.project.importing("@nestjs/config"):
        yield SettingUse(at=call, name=key, default=default)
        return
    yield SettingUse(at=call, name=key, kind=Kind.SETTING, default=default)
    if entry:
        value = _literal(entry)
        yield SettingUse(at=entry, name=key, kind=Kind.SETTING, default=value, sets=True)
    for environment in entry.mentions("env") if not entry.resolve().is_record else ():
        if environment.receiver.text in _OWNERS and environment.parent.is_member:
            yield SettingUse(at=call, name=environment.parent.name, only_if_known=True)


FRAMEWORK = Framework("Node.js", [Kind.VARIABLE, Kind.SETTING], read)
