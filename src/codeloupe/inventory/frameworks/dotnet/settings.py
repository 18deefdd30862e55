"""The variables and the keys of `IConfiguration` that C# reads."""

import re
from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.code.types import has_modifier, is_interface, type_of
from codeloupe.inventory.findings import Finding, Framework, SettingUse, gap
from codeloupe.inventory.frameworks.files import appsettings
from codeloupe.inventory.model import Kind

_SECTIONS = ("GetSection", "GetRequiredSection")
_VARIABLE = re.compile(r"[A-Z][A-Z\d]*_[A-Z\d_]+|[A-Z]{4,}")
_MAX_NESTING = 5


def read(project: Project) -> Iterator[Finding]:
    for file in project.files("csharp", "GetEnvironmentVariable"):
        for call in file.calls("GetEnvironmentVariable"):
            given = call.argument(0)
            names = [each.string() for each in given.definition().passed() or [given]]
            for name in filter(None, names):
                yield SettingUse(at=call, name=name, default=_fallback(call))
            if None in names:
                yield gap(Kind.VARIABLE, "This variable's name is computed.", call)
    for file in project.files("csharp", "Configuration"):
        if not file.is_test:
            yield from _keys(file)


def _keys(file: File) -> Iterator[SettingUse]:
    for index in file.root.descendants("element_access_expression") if "[" in file.text else ():
        if (key := index.child("subscript").child(0).string()) and _is_configuration(
            index.receiver
        ):
            yield _use(index, _section(index.receiver) + key, _fallback(index))
    for call in file.calls("GetConnectionString", "GetValue"):
        if (key := call.argument(0).string()) and _is_configuration(call.receiver):
            prefix = _section(call.receiver) if call.name == "GetValue" else "ConnectionStrings:"
            yield _use(call, prefix + key, _literal(call.argument(1)) or _fallback(call))
    for call in file.calls("Configure", "Get", "Bind", "BindConfiguration"):
        yield from _binding(call)
    for call in file.calls(*_SECTIONS):
        if call.parent.is_member and call.parent.name == "Value" and (key := _section(call)):
            yield _use(call, key.rstrip(":"), None)


def _use(at: Code, name: str, default: str | None) -> SettingUse:
    """A name in capitals can only come from the environment."""
    if _VARIABLE.fullmatch(name):
        return SettingUse(at=at, name=name, default=default)
    name = at.file.project.shared(_spellings).get(name.lower(), name)
    return SettingUse(at=at, name=name, kind=Kind.SETTING, default=default)


def _spellings(project: Project) -> dict[str, str]:
    """Keys match whatever their case, so each is spelt as the files have it."""
    found = (each for each in appsettings.read(project) if isinstance(each, SettingUse))
    return {each.name.lower(): each.name for each in found}


def _literal(code: Code) -> str | None:
    is_plain = code.type in ("boolean_literal", "integer_literal", "real_literal")
    return code.text if is_plain else code.string()


def _fallback(code: Code) -> str | None:
    is_first = code.parent.child("operator").text == "??" and code.parent.child("left") == code
    return _literal(code.parent.child("right")) if is_first else None


def _is_configuration(code: Code) -> bool:
    names = (type_of(code).name, code.resolve().name, code.name)
    return names[0].startswith(("IConfiguration", "ConfigurationManager")) or any(
        name in ("Configuration", "configuration", *_SECTIONS) for name in names
    )


def _section(code: Code) -> str:
    """The start of the keys in a section, with its colon."""
    call = code.resolve()
    if call.name not in _SECTIONS or not call.is_call:
        return ""
    return f"{_section(call.receiver)}{call.argument(0).template()}:"


def _binding(call: Code) -> Iterator[SettingUse]:
    """As in `Configure<A>(section)`, `section.Get<A>()` and `AddOptions<A>().Bind(section)`."""
    written = next(iter(call.type_arguments or call.receiver.type_arguments), call.absent)
    owner = (written or type_of(call.argument(-1))).class_of()
    if not owner:
        return
    named = call.argument(0).string()
    for source in (call.receiver, call.argument(-1)):
        if _is_configuration(source) or call.name == "BindConfiguration":
            prefix = _section(source) + (f"{named}:" if named and "Bind" in call.name else "")
            yield from _bound(owner, prefix, ())
            return


def _bound(owner: Code, prefix: str, outer: tuple[Code, ...]) -> Iterator[SettingUse]:
    for holder in (each for each in owner.lineage() if not is_interface(each)):
        for field in holder.fields:
            if field.child("accessors") and not has_modifier(field, "static"):
                inner = field.declared_type.class_of()
                if inner.type != "class_declaration":
                    yield _use(field, prefix + field.name, _literal(field.value))
                elif inner not in outer and len(outer) < _MAX_NESTING:
                    yield from _bound(inner, f"{prefix}{field.name}:", (*outer, owner))


FRAMEWORK = Framework("ASP.NET Core", [Kind.VARIABLE, Kind.SETTING], read)
