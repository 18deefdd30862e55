"""The variables and properties that Java and Kotlin read."""

import re
from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.code.types import has_modifier, is_interface, properties, type_of
from codeloupe.inventory.findings import Finding, Framework, SettingUse, gap
from codeloupe.inventory.formats.placeholders import spring_placeholders
from codeloupe.inventory.frameworks.jvm.annotations import value, values
from codeloupe.inventory.frameworks.jvm.configuration import spelling
from codeloupe.inventory.model import Kind
from codeloupe.text.tokens import pieces

_PLACEHOLDER = re.compile(rb"\$\{[\w.-]+[:}]")
_VARIABLE = re.compile(r"[A-Z][A-Z\d_]*")
_GETTERS = ("getProperty", "getRequiredProperty", "getValue", "getOptionalValue")
_SOURCES = ("Environment", "PropertyResolver", "Config")
_LITERALS = ("true", "false")
# Their placeholders are parameters of a query, or of a message.
_OTHER_TEMPLATES = ("Select", "Insert", "Update", "Delete", "Query", "Generated", "Mapping")
_MAX_NESTING = 5


def read(project: Project) -> Iterator[Finding]:
    for file in project.files("jvm", "getenv"):
        for call in file.calls("getenv"):
            yield from _variable(call)
    for file in project.files("jvm", "${"):
        if any(module.startswith("org.springframework") for module in file.modules):
            yield from _placeholders(file)
    for file in project.files("jvm", "Environment", "PropertyResolver", "ConfigProvider"):
        for call in file.calls(*_GETTERS):
            source = type_of(call.receiver).name or call.receiver.name
            if source.endswith(_SOURCES) and (name := call.argument(0).string()):
                yield _use(call, name, _literal(call.argument(-1)) if call.arguments[1:] else None)
    for file in project.files("jvm", "@ConfigProperty", "@ConditionalOnProperty"):
        yield from _named(file)
    for file in project.files("jvm", "@ConfigurationProperties", "@ConfigMapping"):
        for written in file.decorators("ConfigurationProperties", "ConfigMapping"):
            holder = written.decorated
            owner = holder if holder.is_class else holder.declared_type.class_of()
            yield from _bound(owner, value(written, "prefix").template(), ())


def _use(at: Code, name: str, default: str | None = None) -> SettingUse:
    """A name in capitals can only come from the environment."""
    if _VARIABLE.fullmatch(name):
        return SettingUse(at=at, name=name, default=default)
    name = spelling(at.file.project, name)
    return SettingUse(at=at, name=name, kind=Kind.SETTING, default=default)


def _literal(code: Code) -> str | None:
    is_plain = code.text in _LITERALS or code.text[:1].isdecimal()
    return code.text if is_plain else code.string()


def _variable(call: Code) -> Iterator[Finding]:
    look_up = call if call.arguments else call.chained or call.parent
    given = look_up.argument(0) or look_up.child(1)
    if look_up != call and look_up.name not in ("get", "getOrDefault", "containsKey", "getenv"):
        return
    default = look_up.argument(1)
    if call.parent.child("operator").text == "?:":
        default = call.parent.child("right")
    if name := given.string():
        yield SettingUse(at=call, name=name, default=_literal(default))
    elif passed := given.definition().is_parameter and given.definition().passed():
        for each in passed:  # a function of the source looks it up
            if name := each.string():
                yield SettingUse(at=each, name=name)
    elif look_up.arguments:
        yield gap(Kind.VARIABLE, "This variable's name is computed when the program runs.", call)


def _placeholders(file: File) -> Iterator[SettingUse]:
    for text in file.strings(_PLACEHOLDER):
        written = next((each for each in text.ancestors() if each.decorated), file.absent)
        if written and written.name not in _OTHER_TEMPLATES:
            for name, default in spring_placeholders(text.template()):
                yield _use(text, name, default)


def _named(file: File) -> Iterator[SettingUse]:
    for written in file.decorators("ConfigProperty"):
        if name := written.keyword("name").string():
            yield _use(written, name, written.keyword("defaultValue").string())
    for written in file.decorators("ConditionalOnProperty"):
        prefix = written.keyword("prefix").template().rstrip(".")
        for each in values(written, "name"):
            yield _use(written, f"{prefix}.{each.template()}".lstrip("."))


def _bound(owner: Code, prefix: str, outer: tuple[Code, ...]) -> Iterator[SettingUse]:
    """The keys of a class that properties are bound to, and the calls of their getters."""
    for holder in owner.lineage():
        for member in holder.methods if is_interface(holder) else properties(holder):
            if has_modifier(member, "static"):
                continue
            name = f"{prefix}.{'-'.join(_words(member.name))}".lstrip(".")
            inner = member.declared_type.class_of()
            if inner and inner.type != "enum_declaration" and not inner.child("(enum_class_body)"):
                if inner not in outer and len(outer) < _MAX_NESTING:
                    yield from _bound(inner, name, (*outer, owner))
                continue
            given = member.value or value(member.decorator("DefaultValue", "WithDefault"))
            yield _use(member, name, _literal(given))
            yield from (_use(call, name) for call in _getter_calls(holder, member))


def _words(name: str) -> list[str]:
    """A number stays with the word before it, as in `oauth2`."""
    return re.sub(r"-(?=\d)", "", "-".join(pieces(name))).split("-")


def _getter_calls(owner: Code, member: Code) -> Iterator[Code]:
    capital = member.name[:1].upper() + member.name[1:]
    names = (f"get{capital}", f"is{capital}", member.name)
    outermost = [owner, *(each for each in owner.ancestors() if each.is_class)][-1]
    for file in owner.file.project.files("jvm", outermost.name):
        if not file.is_test and file is not owner.file:
            for mention in file.mentions(*names):
                use = mention if mention.receiver else mention.parent
                if use.receiver and type_of(use.receiver).class_of() == owner:
                    yield use


FRAMEWORK = Framework("Spring", [Kind.VARIABLE, Kind.SETTING], read)
