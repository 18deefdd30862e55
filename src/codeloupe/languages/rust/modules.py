"""Rust's tree of modules, and the crates that Cargo.toml declares."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from posixpath import basename, dirname, join, splitext

from codeloupe.languages.facts import FileFacts
from codeloupe.languages.modules import (
    Module,
    ModuleFinder,
    read_manifests,
    specifiers,
    strings_in,
    table_at,
    within,
)


class RustFinder(ModuleFinder):
    """Specifiers are `crate`, `self` with any number of `::super`, and `mod a/b`."""

    manifest_name = re.compile(r"Cargo\.toml")

    def __init__(self, files: Mapping[str, FileFacts], manifests: Mapping[str, str]) -> None:
        self._files = files
        self._crates: dict[str, str] = {}
        """The root file of each library, by the name that code uses."""
        read_manifests(manifests, self._read_manifest)
        self._parents: dict[str, str] = {}
        for path, facts in files.items():
            for specifier in specifiers(facts):
                if specifier.startswith("mod ") and (found := self._child(path, specifier[4:])):
                    self._parents.setdefault(found, path)

    def find(self, importer: str, specifier: str) -> Module | None:
        path: str | None = importer
        if specifier == "crate":
            seen = [importer]
            while (parent := self._parent(seen[-1])) and parent not in seen:
                seen.append(parent)
            path = seen[-1]
        elif specifier.startswith("mod "):
            path = self._child(importer, specifier[4:])
        else:
            for _ in range(specifier.count("super")):
                path = self._parent(path) if path else None
        return Module(path) if path else None

    def global_module(self, name: str) -> Module | None:
        root = self._crates.get(name, "")
        return Module(root) if root in self._files else None

    def public_files(self) -> Iterator[str]:
        return (path for path in self._files if basename(path) == "lib.rs")

    def _child(self, parent: str, name: str) -> str | None:
        folders = (splitext(parent)[0], dirname(parent))
        paths = (within(folder, name + end) for folder in folders for end in (".rs", "/mod.rs"))
        return next((path for path in paths if path in self._files and path != parent), None)

    def _parent(self, path: str) -> str | None:
        """The file that declares a module. If a macro hides that, the layout tells."""
        if path in self._parents or basename(path) in ("lib.rs", "main.rs"):
            return self._parents.get(path)
        folder = dirname(path.removesuffix("/mod.rs"))
        paths = (f"{folder}.rs", *(join(folder, f"{name}.rs") for name in ("mod", "lib", "main")))
        return next((other for other in paths if other in self._files and other != path), None)

    def _read_manifest(self, path: str, text: str) -> None:
        data = tomllib.loads(text)
        library = table_at(data, "lib")
        for name in strings_in(library.get("name") or table_at(data, "package").get("name")):
            root = next(strings_in(library.get("path")), "src/lib.rs")
            self._crates[name.replace("-", "_")] = within(dirname(path), root)
