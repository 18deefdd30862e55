"""Python's imports, and the import roots and scripts that its build files declare."""

import re
import sys
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from posixpath import basename, dirname, join, splitext

from codeloupe.languages.facts import FileFacts
from codeloupe.languages.modules import (
    Module,
    ModuleFinder,
    Script,
    closest,
    folders_above,
    line_of,
    read_manifests,
    specifiers,
    strings_in,
    table_at,
    within,
)

_SCRIPT = re.compile(
    r"""["']([\w.-]+)\s*=\s*([\w.]+:[\w.]+)["']|^\s*([\w.-]+)\s*=\s*([\w.]+:[\w.]+)""", re.M
)


class PythonFinder(ModuleFinder):
    """A module is known by its location: its path without `.py` or `/__init__.py`."""

    manifest_name = re.compile(r"pyproject\.toml|setup\.cfg|setup\.py")

    def __init__(self, files: Mapping[str, FileFacts], manifests: Mapping[str, str]) -> None:
        self._roots: list[str] = []
        self._scripts: list[tuple[str, str, str, int]] = []
        """The name, `module:function`, manifest and line of each."""
        read_manifests(manifests, self._read_manifest)
        self._modules: dict[str, Module] = {}
        self._packages: dict[str, Module] = {}
        for path in files:
            location = splitext(path)[0]
            if basename(location) == "__init__":
                location = dirname(location)
                self._modules[location] = self._packages.setdefault(location, Module(path))
            self._modules.setdefault(location, Module(path))
        self._tops: dict[str, list[str]] = defaultdict(list)
        for location in self._packages:
            if dirname(location) not in self._packages:
                self._tops[basename(location)].append(location)
        self._locations = {module: location for location, module in self._packages.items()}
        for folder in sorted({above for path in files for above in folders_above(path)}):
            if folder not in self._modules:
                self._modules[folder] = namespace = Module(folder, is_folder=True)
                self._locations[namespace] = folder
        if "" in self._packages:
            self._name_root(files.values())

    def find(self, importer: str, specifier: str) -> Module | None:
        relative = specifier.lstrip(".")
        if dots := len(specifier) - len(relative):
            folder = within(dirname(importer), "../" * (dots - 1) + relative.replace(".", "/"))
            return self._modules.get(folder)
        top, *rest = specifier.split(".")
        found = [
            module
            for location in self._places_of(top, importer)
            if (module := self._modules.get(within(location, "/".join(rest))))
        ]
        # A folder without `__init__.py` is a package only if nothing else has its name.
        fallback = found[0] if found and top not in sys.stdlib_module_names else None
        return next((module for module in found if not module.is_folder), fallback)

    def submodule(self, module: Module, name: str) -> Module | None:
        location = self._locations.get(module)
        return None if location is None else self._modules.get(join(location, name))

    def scripts(self) -> Iterator[Script]:
        for name, target, manifest, line in self._scripts:
            specifier, colon, qualified = target.partition(":")
            if colon and (module := self.find(manifest, specifier)):
                yield Script(name, manifest, line, module, qualified.partition(" ")[0])

    def public_files(self) -> Iterator[str]:
        for location, package in self._packages.items():
            if not location or dirname(location) not in self._packages:
                yield package.path

    def _places_of(self, top: str, importer: str) -> Iterator[str]:
        folders = [folder for folder in folders_above(importer) if folder not in self._packages]
        if top in sys.stdlib_module_names:
            yield from (join(folder, top) for folder in folders if folder == dirname(importer))
            return
        yield from (join(folder, top) for folder in (*folders, *self._roots, "src"))
        if top in self._tops:
            yield from closest(self._tops[top], importer)

    def _name_root(self, files: Iterable[FileFacts]) -> None:
        """The source is itself a package, and only its absolute imports tell its name."""
        split = (specifier.partition(".") for facts in files for specifier in specifiers(facts))
        votes = Counter(
            top
            for top, _, rest in split
            if top and rest and top not in sys.stdlib_module_names
            if rest.replace(".", "/") in self._modules
        )
        for name, _ in votes.most_common(1):
            self._tops[name].append("")

    def _read_manifest(self, path: str, text: str) -> None:
        roots, scripts = _pyproject(text) if path.endswith(".toml") else ([], _setup_scripts(text))
        self._roots += (within(dirname(path), root) for root in (".", "src", *roots))
        self._scripts += ((name, target, path, line_of(target, text)) for name, target in scripts)


def _pyproject(text: str) -> tuple[list[str], list[tuple[str, str]]]:
    """The import roots, and each script's name and target."""
    data = tomllib.loads(text)
    setuptools = table_at(data, "tool", "setuptools")
    roots = [
        *strings_in(table_at(setuptools, "packages", "find").get("where")),
        *strings_in(table_at(setuptools, "package-dir").get("")),
        *strings_in(table_at(data, "tool", "pytest", "ini_options").get("pythonpath")),
    ]
    tables = (("project", "scripts"), ("project", "gui-scripts"), ("tool", "poetry", "scripts"))
    return roots, [
        (name, target)
        for keys in tables
        for name, target in table_at(data, *keys).items()
        if isinstance(target, str)
    ]


def _setup_scripts(text: str) -> list[tuple[str, str]]:
    """setup.cfg and setup.py write a script alike, as `name = module:function`."""
    listed = re.split(r"\]|\n\[|\n[\w.]+ *=", text.partition("console_scripts")[2].lstrip("]"))[0]
    return [(found[1] or found[3], found[2] or found[4]) for found in _SCRIPT.finditer(listed)]
