"""Where a Django project's settings are, and what they say."""

import re

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project

_MARK = re.compile(r"(?m)^\s*(?:INSTALLED_APPS|ROOT_URLCONF|MIDDLEWARE)\b[^=\n]*=")
_SETTINGS_PATH = re.compile(r"(?:^|/)settings(?:/\w+|_\w+)?\.py$")


def settings_files(project: Project) -> list[File]:
    """The one that lists the applications comes first, and then those that vary it."""
    return project.remembered(_settings_files, project, [])


def _settings_files(project: Project) -> list[File]:
    named = project.files("python", "INSTALLED_APPS", "ROOT_URLCONF")
    main = [file for file in named if not file.is_test and _MARK.search(file.text)]
    main.sort(key=lambda file: "ROOT_URLCONF" not in file.text)
    folders = {file.path.rpartition("/")[0] for file in main}
    beside = (file for file in project.files("python") if file.path.rpartition("/")[0] in folders)
    return list(dict.fromkeys([*main, *(f for f in beside if _SETTINGS_PATH.search(f.path))]))


def setting(asker: File, name: str) -> Code:
    files = (file for file in settings_files(asker.project) if name in file.text)
    return next(filter(None, (file.root.member(name) for file in files)), asker.absent)


def configured(code: Code) -> Code:
    """The value of `settings.NAME`, or else the code itself."""
    is_setting = code.resolve().origin.startswith("django.conf.settings.")
    return (is_setting and setting(code.file, code.resolve().name).value) or code


def imported(dotted: Code) -> Code:
    """The definition or module that a string such as `"app.middleware.Audit"` names."""
    project, name = dotted.file.project, dotted.string() or "?"
    module, _, member = name.rpartition(".")
    return project.module(dotted.file, name) or project.module(dotted.file, module or "?").member(
        member
    )
