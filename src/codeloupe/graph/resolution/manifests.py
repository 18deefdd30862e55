"""What the build files of a source say about its import roots, aliases and scripts."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from posixpath import basename, dirname, join, normpath
from typing import NamedTuple

_SCRIPT = re.compile(
    r"""["']([\w.-]+)\s*=\s*([\w.]+:[\w.]+)["']|^\s*([\w.-]+)\s*=\s*([\w.]+:[\w.]+)""", re.M
)
_NOT_JSON = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])', re.DOTALL)
_TYPESCRIPT_CONFIG = re.compile(r"[jt]sconfig(?:\.[\w-]+)*\.json")


class Script(NamedTuple):
    name: str
    target: str
    """`module:function`, or the path of a file."""
    manifest: str
    line: int


class Alias(NamedTuple):
    """Below `folder`, an import that fits `pattern` means `target`. Each may hold one `*`."""

    folder: str
    pattern: str
    target: str


@dataclass
class Projects:
    python_roots: list[str] = field(default_factory=list)
    scripts: list[Script] = field(default_factory=list)
    aliases: list[Alias] = field(default_factory=list)
    node_entries: list[tuple[str, str]] = field(default_factory=list)
    """The folder of each package, with each file that it offers."""
    go_modules: dict[str, str] = field(default_factory=dict)
    crates: dict[str, str] = field(default_factory=dict)
    """The root file of each library, by the name that code uses."""


def is_manifest(path: str) -> bool:
    return _reader(path) is not None


def read_manifests(manifests: Mapping[str, str]) -> Projects:
    projects = Projects()
    for path in sorted(manifests):
        # Without a broken manifest, the conventions of its language still apply.
        with suppress(ValueError, RecursionError):
            if reader := _reader(path):
                reader(projects, path, manifests[path])
    return projects


def within(folder: str, relative: str) -> str:
    path = normpath(join(folder, relative))
    return "" if path == "." else path


def _reader(path: str) -> Callable[[Projects, str, str], None] | None:
    name = basename(path)
    return _tsconfig if _TYPESCRIPT_CONFIG.fullmatch(name) else _READERS.get(name)


def _table(data: object, *keys: str) -> dict[str, object]:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def _strings(data: object) -> Iterator[str]:
    pending = [data]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            pending += reversed(value.values() if isinstance(value, dict) else value)


def _script(name: str, target: str, path: str, text: str, written: str) -> Script:
    return Script(name, target, path, text.count("\n", 0, max(text.find(written), 0)) + 1)


def _pyproject(projects: Projects, path: str, text: str) -> None:
    data = tomllib.loads(text)
    setuptools = _table(data, "tool", "setuptools")
    roots = [
        *(".", "src"),
        *_strings(_table(setuptools, "packages", "find").get("where")),
        *_strings(_table(setuptools, "package-dir").get("")),
        *_strings(_table(data, "tool", "pytest", "ini_options").get("pythonpath")),
    ]
    projects.python_roots += (within(dirname(path), root) for root in roots)
    for keys in (("project", "scripts"), ("project", "gui-scripts"), ("tool", "poetry", "scripts")):
        for name, target in _table(data, *keys).items():
            if isinstance(target, str):
                projects.scripts.append(_script(name, target, path, text, target))


def _setup(projects: Projects, path: str, text: str) -> None:
    """setup.cfg and setup.py write a script alike, as `name = module:function`."""
    projects.python_roots += (within(dirname(path), root) for root in (".", "src"))
    listed = re.split(r"\]|\n\[|\n[\w.]+ *=", text.partition("console_scripts")[2].lstrip("]"))[0]
    for found in _SCRIPT.finditer(listed):
        name, target = found[1] or found[3], found[2] or found[4]
        projects.scripts.append(_script(name, target, path, text, target))


def _package_json(projects: Projects, path: str, text: str) -> None:
    data, folder = _table(json.loads(text)), dirname(path)
    name = next(_strings(data.get("name")), "")
    exports = data.get("exports")
    subpaths = {key: value for key, value in _table(exports).items() if key.startswith(".")}
    main = [data.get("source"), subpaths.pop(".", None if subpaths else exports)]
    subpaths["."] = [*main, data.get("module"), data.get("main"), "index", "src/index"]
    for subpath, targets in subpaths.items():
        for target in _strings(targets):
            projects.aliases.append(Alias("", name + subpath[1:], within(folder, target)))
            projects.node_entries.append((folder + subpath, within(folder, target)))
    projects.aliases.append(Alias("", f"{name}/*", within(folder, "*")))
    for pattern, targets in _table(data, "imports").items():
        projects.aliases += (Alias(folder, pattern, within(folder, t)) for t in _strings(targets))
    scripts = _table(data, "bin") or {basename(name): data.get("bin")}
    for script, file in scripts.items():
        if isinstance(file, str):
            projects.scripts.append(_script(script, within(folder, file), path, text, '"bin"'))


def _tsconfig(projects: Projects, path: str, text: str) -> None:
    # Twice, because a comment may stand between a trailing comma and its bracket.
    for _ in range(2):
        text = _NOT_JSON.sub(lambda found: found[1] or "", text)
    options, folder = _table(json.loads(text), "compilerOptions"), dirname(path)
    base = within(folder, next(_strings(options.get("baseUrl")), "."))
    for pattern, targets in _table(options, "paths").items():
        projects.aliases += (Alias(folder, pattern, within(base, t)) for t in _strings(targets))
    if "baseUrl" in options:
        projects.aliases.append(Alias(folder, "*", within(base, "*")))


def _go_mod(projects: Projects, path: str, text: str) -> None:
    if module := re.search(r'^module\s+"?([^\s"]+)', text, re.MULTILINE):
        projects.go_modules[module[1]] = dirname(path)


def _cargo(projects: Projects, path: str, text: str) -> None:
    data = tomllib.loads(text)
    library = _table(data, "lib")
    for name in _strings(library.get("name") or _table(data, "package").get("name")):
        root = next(_strings(library.get("path")), "src/lib.rs")
        projects.crates[name.replace("-", "_")] = within(dirname(path), root)


_READERS = {
    "pyproject.toml": _pyproject,
    "setup.cfg": _setup,
    "setup.py": _setup,
    "package.json": _package_json,
    "go.mod": _go_mod,
    "Cargo.toml": _cargo,
}
