"""The imports of JavaScript and TypeScript, with what package.json and tsconfig.json declare."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from posixpath import basename, dirname, join
from typing import NamedTuple

from codeloupe.languages.facts import FileFacts
from codeloupe.languages.modules import (
    Module,
    ModuleFinder,
    Script,
    folders_above,
    line_of,
    read_manifests,
    strings_in,
    table_at,
    within,
)

_NODE_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts")
_NODE_ENDING = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_BUILD_FOLDER = re.compile(r"(?<![^/])(?:dist|build|lib|out)/(?:(?:esm|cjs|types)/)?")
_NOT_JSON = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])', re.DOTALL)


class _Alias(NamedTuple):
    """Below `folder`, an import that fits `pattern` means `target`. Each may hold one `*`."""

    folder: str
    pattern: str
    target: str


class NodeFinder(ModuleFinder):
    manifest_name = re.compile(r"package\.json|[jt]sconfig(?:\.[\w-]+)*\.json")

    def __init__(self, files: Mapping[str, FileFacts], manifests: Mapping[str, str]) -> None:
        self._files = files
        self._aliases: list[_Alias] = []
        self._entries: list[tuple[str, str]] = []
        """The folder and subpath of each package's exports, with each file that may serve it."""
        self._scripts: list[tuple[str, str, str, int]] = []
        """The name, file, manifest and line of each."""
        read_manifests(manifests, self._read_manifest)
        self._aliases.sort(key=lambda alias: -len(alias.folder))
        self._found: dict[tuple[str, str], Module | None] = {}

    def find(self, importer: str, specifier: str) -> Module | None:
        if not specifier:
            return Module(importer)
        key = (dirname(importer), specifier)
        if key not in self._found:
            if specifier.startswith("."):
                path = within(*key)
                mains = (self._source_of(file) for at, file in self._entries if at == f"{path}.")
                self._found[key] = self._file(path) or next(filter(None, mains), None)
            else:
                modules = map(self._source_of, self._aliased(importer, specifier))
                self._found[key] = next(filter(None, modules), None)
        return self._found[key]

    def scripts(self) -> Iterator[Script]:
        for name, file, manifest, line in self._scripts:
            if module := self._source_of(file):
                yield Script(name, manifest, line, module)

    def public_files(self) -> Iterable[str]:
        by_subpath: dict[str, str] = {}
        for subpath, file in self._entries:
            if module := self._source_of(file):
                by_subpath.setdefault(subpath, module.path)
        return by_subpath.values()

    def _file(self, path: str) -> Module | None:
        """TypeScript is imported under the name of the JavaScript that it becomes."""
        stems = (_NODE_ENDING.sub("", path), join(path, "index"))
        paths = (path, *(stem + ending for stem in stems for ending in _NODE_ENDINGS))
        return next((Module(found) for found in paths if found in self._files), None)

    def _source_of(self, path: str) -> Module | None:
        """A manifest names the built file, and the source may hold only what it is built from."""
        return self._file(path) or self._file(_BUILD_FOLDER.sub("src/", path, count=1))

    def _aliased(self, importer: str, specifier: str) -> Iterator[str]:
        for folder, pattern, target in self._aliases:
            start, star, end = pattern.partition("*")
            fits = specifier.startswith(start) and specifier.endswith(end)
            if (fits if star else specifier == pattern) and importer.startswith(join(folder, "")):
                yield target.replace("*", specifier[len(start) :].removesuffix(end))
        if specifier.startswith(("@/", "~/")):
            yield from (join(above, "src", specifier[2:]) for above in folders_above(importer))

    def _read_manifest(self, path: str, text: str) -> None:
        read = self._read_package if basename(path) == "package.json" else self._read_tsconfig
        read(path, text)

    def _read_package(self, path: str, text: str) -> None:
        data, folder = table_at(json.loads(text)), dirname(path)
        name = next(strings_in(data.get("name")), "")
        exports = data.get("exports")
        subpaths = {key: value for key, value in table_at(exports).items() if key.startswith(".")}
        main = [data.get("source"), subpaths.pop(".", None if subpaths else exports)]
        subpaths["."] = [*main, data.get("module"), data.get("main"), "index", "src/index"]
        for subpath, targets in subpaths.items():
            for target in strings_in(targets):
                self._aliases.append(_Alias("", name + subpath[1:], within(folder, target)))
                self._entries.append((folder + subpath, within(folder, target)))
        self._aliases.append(_Alias("", f"{name}/*", within(folder, "*")))
        for pattern, targets in table_at(data, "imports").items():
            self._aliases += (
                _Alias(folder, pattern, within(folder, t)) for t in strings_in(targets)
            )
        scripts = table_at(data, "bin") or {basename(name): data.get("bin")}
        for script, file in scripts.items():
            if isinstance(file, str):
                self._scripts.append((script, within(folder, file), path, line_of('"bin"', text)))

    def _read_tsconfig(self, path: str, text: str) -> None:
        # Twice, because a comment may stand between a trailing comma and its bracket.
        for _ in range(2):
            text = _NOT_JSON.sub(lambda found: found[1] or "", text)
        options, folder = table_at(json.loads(text), "compilerOptions"), dirname(path)
        base = within(folder, next(strings_in(options.get("baseUrl")), "."))
        for pattern, targets in table_at(options, "paths").items():
            self._aliases += (_Alias(folder, pattern, within(base, t)) for t in strings_in(targets))
        if "baseUrl" in options:
            self._aliases.append(_Alias(folder, "*", within(base, "*")))
