"""The variables that an application's own configuration files read.

Rails writes `<%= ENV["NAME"] %>`, Symfony `%env(NAME)%`, and many others `${NAME}`.
"""

import re
from collections.abc import Iterator

from codeloupe.inventory.assembly.settings import is_secret
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, SettingUse
from codeloupe.inventory.formats.lines import logical_lines
from codeloupe.inventory.formats.placeholders import spring_placeholders
from codeloupe.inventory.model import Kind, Use

_PATHS = re.compile(
    r"(?:^|/)(?:config|configs|conf|resources)/.*\.(?:ya?ml(?:\.erb)?|toml|properties)$"
    r"|(?:^|/)(?:(?:config|settings)[\w.-]*\.(?:ya?ml|toml)|(?:application|reference)\.conf)$"
)
_READ_ELSEWHERE = re.compile(r"(?:application|bootstrap|messages)[\w.-]*\.(?:properties|ya?ml)$")
_LOOK_UP = re.compile(
    r"""\bENV(?:\[|\.fetch[( ])\s*["'](?P<ruby>\w+)["']"""
    r"""(?:(?:\s*,|\)\s*\{|\]\s*\|\|)\s*(?P<default>\d+|"[^"#]*"|'[^']*'))?"""
    r"|%env\((?:[\w.]*:)*(?P<symfony>\w+)\)%"
)
_VARIABLE = re.compile(r"[A-Z][A-Z\d_]+")


def read(project: Project) -> Iterator[Finding]:
    for path in filter(_PATHS.search, project.texts):
        # In a Rails project, such a placeholder is part of a shell command.
        has_placeholders = not (_READ_ELSEWHERE.search(path) or "ruby" in project.languages)
        for number, line in logical_lines(project.texts[path]):
            found = [
                (each["ruby"] or each["symfony"], each["default"] and each["default"].strip("\"'"))
                for each in _LOOK_UP.finditer(line)
            ]
            found += spring_placeholders(line.replace(":-", ":")) if has_placeholders else []
            for name, default in (each for each in found if _VARIABLE.fullmatch(each[0])):
                key = re.split("[:=]", line)[0].strip()
                at = Use(path=path, line=number)
                yield SettingUse(at=at, name=name, default=default, is_secret=is_secret(key, ""))


FRAMEWORK = Framework("configuration files", [Kind.VARIABLE], read)
