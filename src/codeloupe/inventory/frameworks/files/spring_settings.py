"""The application.properties and application.yml of Spring, Quarkus and Micronaut."""

import re
from collections.abc import Iterator
from posixpath import basename

from codeloupe.inventory.assembly.settings import is_secret
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, SettingUse
from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.formats.lines import properties
from codeloupe.inventory.formats.placeholders import spring_placeholders
from codeloupe.inventory.formats.tree import Node
from codeloupe.inventory.model import Kind, Use

FILE_NAMES = r"(?:application|bootstrap)(?:-[\w.-]+)?\.(?:properties|ya?ml)"
PROFILE_KEYS = ("spring.config.activate.on-profile", "spring.profiles")
_NEXT_DOCUMENT = re.compile(r"(?m)^[#!]---$")
_VARIABLE = re.compile(r"[A-Z][A-Z\d_]*")
_JVM = {"java", "kotlin", "scala"}


def read(project: Project) -> Iterator[Finding]:
    files = Files(project.texts)
    for path in files.named(FILE_NAMES):
        if "resources/" in path or _JVM.intersection(project.languages):
            for entries in documents(files, path):
                is_default = "-" not in basename(path) and entries.keys().isdisjoint(PROFILE_KEYS)
                for key, entry in entries.items():
                    if key not in PROFILE_KEYS:
                        yield from _entry(path, key, entry, is_default)
    yield from files.gaps(Kind.SETTING, Kind.VARIABLE)


def documents(files: Files, path: str) -> Iterator[dict[str, Node]]:
    """The entries of each document in a file, by their dotted keys."""
    if not path.endswith(".properties"):
        for document in files.documents(path):
            yield {".".join(keys): entry for keys, entry in document.leaves()}
        return
    lines_before = 0
    for part in _NEXT_DOCUMENT.split(files.text(path)):
        yield {entry.key: entry for entry in properties("\n" * lines_before + part)}
        lines_before += part.count("\n")


def _entry(path: str, key: str, entry: Node, is_default: bool) -> Iterator[SettingUse]:
    """A value that only a profile gives is no default."""
    if key.startswith("%"):  # a profile of Quarkus
        key, is_default = key.partition(".")[2], False
    value = ", ".join(filter(None, entry.texts))
    is_secret_key = is_secret(key, "")
    yield SettingUse(
        at=Use(path=path, line=entry.line),
        name=key,
        kind=Kind.SETTING,
        default=value if is_default and (value or not entry.children) else None,
        sets=True,
        is_secret=any(is_secret(p.name, p.default or "") for p in spring_placeholders(value)),
    )
    for part in (entry, *entry.descendants()):
        for name, default in spring_placeholders(part.text):
            is_variable = bool(_VARIABLE.fullmatch(name))
            yield SettingUse(
                at=Use(path=path, line=part.line),
                name=name,
                kind=Kind.VARIABLE if is_variable else Kind.SETTING,
                default=default,
                only_if_known=not is_variable and default is None,
                is_secret=is_secret_key or (bool(part.key) and is_secret(part.key, "")),
            )


FRAMEWORK = Framework("Spring", [Kind.SETTING, Kind.VARIABLE], read)
