"""The properties that a module runs with when no profile is chosen."""

import re
from collections.abc import Iterable

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.frameworks.files.spring_settings import FILE_NAMES, PROFILE_KEYS, documents

PLACEHOLDER = re.compile(r"\$\{([\w.\[\]-]+)(?::((?:[^{}]|\{[^{}]*\})*))?\}")
_DEFAULT_NAMES = "(?:application|bootstrap|microprofile-config)"
_SUFFIX = r"\.(?:properties|ya?ml)"
_MAX_NESTING = 8


def module_of(path: str) -> str:
    """The folder that holds `src`."""
    return f"/{path}".rpartition("/src/")[0]


def canonical(key: str) -> str:
    """Spring takes `jwt-secret`, `jwtSecret` and `jwt_secret` for the same key."""
    return re.sub(r"[-_]", "", key).lower()


class Configuration:
    def __init__(self, entries: Iterable[tuple[str, str]] = ()) -> None:
        self._values = {canonical(key): text for key, text in entries}

    def get(self, *keys: str) -> str:
        found = (self._values.get(canonical(key)) for key in keys)
        return self.expand(next(filter(None, found), ""))

    def expand(self, text: str) -> str:
        """With each `${key:default}` filled in. One that has no value stays."""
        for _ in range(_MAX_NESTING):
            text = PLACEHOLDER.sub(self._value, text[:2000])
        return text

    def _value(self, placeholder: re.Match[str]) -> str:
        default = placeholder[0] if placeholder[2] is None else placeholder[2]
        return self._values.get(canonical(placeholder[1]), default)


def as_template(text: str) -> str:
    """With `{key}` for each placeholder that is left."""
    return PLACEHOLDER.sub(lambda found: "{" + re.sub(r"\W", "_", found[1]) + "}", text)


def configured_text(code: Code) -> str:
    """The text of an expression, in which a field with `@Value` has its property's value."""
    configuration = configuration_of(code.file)
    parts = []
    for piece in code.pieces():
        if isinstance(piece, str):
            parts.append(piece)
        else:
            parts.append(piece.definition().decorator("Value").argument(0).string() or piece.label)
    return as_template(configuration.expand("".join(parts)))


def configuration_of(file: File) -> Configuration:
    key = (file.project, module_of(file.path))
    return file.project.remembered(_configuration, key, Configuration())


def _configuration(key: tuple[Project, str]) -> Configuration:
    project, module = key
    files = files_of(project)
    paths = [path for path in files.named(_DEFAULT_NAMES + _SUFFIX) if "src/test/" not in path]
    own = [path for path in paths if module_of(path) == module]
    if not own and len({module_of(path) for path in paths}) == 1:
        own = paths  # a library of the only application
    entries = _entries(files, own)
    # A configuration server keeps a file for each application, under its name.
    name = Configuration(entries).get("spring.application.name")
    return Configuration([*entries, *_entries(files, files.named(re.escape(name) + _SUFFIX))])


def _entries(files: Files, paths: list[str]) -> list[tuple[str, str]]:
    return [
        (key, entry.text)
        for path in sorted(paths, key=lambda path: path.endswith(".properties"))
        for entries in documents(files, path)
        if entries.keys().isdisjoint(PROFILE_KEYS)
        for key, entry in entries.items()
    ]


def spelling(project: Project, key: str) -> str:
    """A key as the configuration files spell it, if they have it."""
    return project.shared(_spellings).get(canonical(key), key)


def _spellings(project: Project) -> dict[str, str]:
    files = files_of(project)
    found = (each for path in files.named(FILE_NAMES) for each in documents(files, path))
    return {canonical(key): key for entries in found for key in entries}


def files_of(project: Project) -> Files:
    return project.shared(_files)


def _files(project: Project) -> Files:
    return Files(project.texts)
