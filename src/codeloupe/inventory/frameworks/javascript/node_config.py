"""The `config` package: the settings in its folder, and the variables that override them."""

from collections.abc import Iterator

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, SettingUse
from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.model import Kind, Use


def read(project: Project) -> Iterator[Finding]:
    if not project.importing("config"):
        return
    files = Files(project.texts)
    for path in files.named(r"(?:default|custom-environment-variables)\.(?:json|ya?ml)"):
        for keys, entry in files.tree(path).leaves() if "/config/" in f"/{path}" else ():
            at = Use(path=path, line=entry.line)
            if "/default." in path:
                name, value = ".".join(keys), ", ".join(entry.texts)
                yield SettingUse(at=at, name=name, kind=Kind.SETTING, default=value, sets=True)
            elif entry.key != "__format" and not entry.text.startswith("npm_"):
                yield SettingUse(at=at, name=entry.text)
    yield from files.gaps(Kind.SETTING)


FRAMEWORK = Framework("node-config", [Kind.VARIABLE, Kind.SETTING], read)
