"""ASP.NET Core's appsettings.json, and the variables of its launch profiles."""

from collections.abc import Iterator

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, SettingUse
from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.frameworks.files.common import sets_variables
from codeloupe.inventory.model import Kind, Use


def read(project: Project) -> Iterator[Finding]:
    files = Files(project.texts)
    for path in files.named(r"(?i)appsettings(?:\.[\w.-]+)?\.json"):
        is_default = path.lower().endswith("appsettings.json")  # and not one environment's
        for keys, entry in files.tree(path).leaves():
            value = ", ".join(filter(None, entry.texts))
            yield SettingUse(
                at=Use(path=path, line=entry.line),
                name=":".join(keys),
                kind=Kind.SETTING,
                default=value if is_default and (value or not entry.children) else None,
                sets=True,
            )
    for path in files.named(r"launchSettings\.json"):
        for listed in files.tree(path).descendants("environmentVariables"):
            yield from sets_variables(path, listed)
    yield from files.gaps(Kind.SETTING)


FRAMEWORK = Framework("ASP.NET Core", [Kind.SETTING, Kind.VARIABLE], read)
