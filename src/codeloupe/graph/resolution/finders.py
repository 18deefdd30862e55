"""How each module system maps a specifier to a file or a folder."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from posixpath import basename, commonprefix, dirname, join, splitext

from codeloupe.graph.facts import Op
from codeloupe.graph.resolution.manifests import Projects, within
from codeloupe.graph.resolution.program import FILE, Program
from codeloupe.graph.resolution.values import Entity, Unit

_NODE_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts")
_NODE_ENDING = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_BUILD_FOLDER = re.compile(r"(?<![^/])(?:dist|build|lib|out)/(?:(?:esm|cjs|types)/)?")


def closest(paths: list[str], to: str) -> list[str]:
    """The paths that share the most leading folders with another."""
    shared = [commonprefix([path, to]).count("/") for path in paths]
    most = max(shared)
    return [path for path, count in zip(paths, shared, strict=True) if count == most]


def _folders_above(path: str) -> Iterator[str]:
    while path:
        path = dirname(path)
        yield path


def _of_family(program: Program, family: str) -> list[Unit]:
    return [unit for unit in program.units.values() if unit.dialect.family == family]


def _specifiers(unit: Unit) -> Iterator[str]:
    return (text for op, text, _ in unit.facts.expressions if op == Op.IMPORT)


class PythonFinder:
    """A module is known by its location: its path without `.py` or `/__init__.py`."""

    def __init__(self, program: Program, projects: Projects) -> None:
        units = _of_family(program, "python")
        self._roots = projects.python_roots
        self._modules: dict[str, Entity] = {}
        self.packages: dict[str, Unit] = {}
        for unit in units:
            location = splitext(unit.path)[0]
            if basename(location) == "__init__":
                location = dirname(location)
                self._modules[location] = self.packages.setdefault(location, unit).module
            self._modules.setdefault(location, unit.module)
        self._tops: dict[str, list[str]] = defaultdict(list)
        for location in self.packages:
            if dirname(location) not in self.packages:
                self._tops[basename(location)].append(location)
        self._locations: dict[Entity, str] = {self._modules[at]: at for at in self.packages}
        for folder in sorted({above for unit in units for above in _folders_above(unit.path)}):
            if folder not in self._modules:
                self._modules[folder] = namespace = Entity(FILE)
                self._locations[namespace] = folder
        if "" in self.packages:
            self._name_root(units)

    def find(self, importer: str, specifier: str) -> Entity | None:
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
        return next((module for module in found if module.unit), fallback)

    def submodule(self, module: Entity, name: str) -> Entity | None:
        location = self._locations.get(module)
        return None if location is None else self._modules.get(join(location, name))

    def _places_of(self, top: str, importer: str) -> Iterator[str]:
        folders = [folder for folder in _folders_above(importer) if folder not in self.packages]
        if top in sys.stdlib_module_names:
            yield from (join(folder, top) for folder in folders if folder == dirname(importer))
            return
        yield from (join(folder, top) for folder in (*folders, *self._roots, "src"))
        if top in self._tops:
            yield from closest(self._tops[top], importer)

    def _name_root(self, units: list[Unit]) -> None:
        """The source is itself a package, and only its absolute imports tell its name."""
        split = (specifier.partition(".") for unit in units for specifier in _specifiers(unit))
        votes = Counter(
            top
            for top, _, rest in split
            if top and rest and top not in sys.stdlib_module_names
            if rest.replace(".", "/") in self._modules
        )
        for name, _ in votes.most_common(1):
            self._tops[name].append("")


class NodeFinder:
    def __init__(self, program: Program, projects: Projects) -> None:
        self._units = {unit.path: unit for unit in _of_family(program, "javascript")}
        self._aliases = sorted(projects.aliases, key=lambda alias: -len(alias.folder))
        self._entries = projects.node_entries
        self._found: dict[tuple[str, str], Entity | None] = {}

    def find(self, importer: str, specifier: str) -> Entity | None:
        if not specifier:
            return self._units[importer].module
        key = (dirname(importer), specifier)
        if key not in self._found:
            if specifier.startswith("."):
                path = within(*key)
                mains = (self.built_from(file) for at, file in self._entries if at == f"{path}.")
                self._found[key] = self.file(path) or next(filter(None, mains), None)
            else:
                modules = map(self.built_from, self._aliased(importer, specifier))
                self._found[key] = next(filter(None, modules), None)
        return self._found[key]

    def file(self, path: str) -> Entity | None:
        """TypeScript is imported under the name of the JavaScript that it becomes."""
        stems = (_NODE_ENDING.sub("", path), join(path, "index"))
        paths = (path, *(stem + ending for stem in stems for ending in _NODE_ENDINGS))
        return next((self._units[p].module for p in paths if p in self._units), None)

    def built_from(self, path: str) -> Entity | None:
        """A manifest names the built file, and the source may hold only what it is built from."""
        return self.file(path) or self.file(_BUILD_FOLDER.sub("src/", path, count=1))

    def _aliased(self, importer: str, specifier: str) -> Iterator[str]:
        for folder, pattern, target in self._aliases:
            start, star, end = pattern.partition("*")
            fits = specifier.startswith(start) and specifier.endswith(end)
            if (fits if star else specifier == pattern) and importer.startswith(join(folder, "")):
                yield target.replace("*", specifier[len(start) :].removesuffix(end))
        if specifier.startswith(("@/", "~/")):
            yield from (join(above, "src", specifier[2:]) for above in _folders_above(importer))


class GoFinder:
    def __init__(self, program: Program, projects: Projects) -> None:
        self._folders = dict(program.folders)
        self._modules = sorted(projects.go_modules.items(), key=lambda item: -len(item[0]))

    def find(self, importer: str, specifier: str) -> Entity | None:
        for name, folder in self._modules:
            if (specifier + "/").startswith(name + "/"):
                return self._folders.get(within(folder, "." + specifier[len(name) :]))
        if self._modules:
            return self._folders.get(f"vendor/{specifier}")
        # With no go.mod, the path must end in a folder of the source.
        names = specifier.split("/")
        tails = ("/".join(names[skipped:]) for skipped in range(len(names) == 1, len(names)))
        return next(filter(None, map(self._folders.get, tails)), None)


class RustFinder:
    """Specifiers are `crate`, `self` with any number of `::super`, and `mod a/b`."""

    def __init__(self, program: Program, projects: Projects) -> None:
        self._units = {unit.path: unit for unit in _of_family(program, "rust")}
        self._crates = projects.crates
        self._parents: dict[str, str] = {}
        for path, unit in self._units.items():
            for specifier in _specifiers(unit):
                if specifier.startswith("mod ") and (found := self._child(path, specifier[4:])):
                    self._parents.setdefault(found, path)

    def find(self, importer: str, specifier: str) -> Entity | None:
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
        return self._units[path].module if path else None

    def crate(self, name: str) -> Entity | None:
        unit = self._units.get(self._crates.get(name, ""))
        return unit.module if unit else None

    def _child(self, parent: str, name: str) -> str | None:
        folders = (splitext(parent)[0], dirname(parent))
        paths = (within(folder, name + end) for folder in folders for end in (".rs", "/mod.rs"))
        return next((path for path in paths if path in self._units and path != parent), None)

    def _parent(self, path: str) -> str | None:
        """The file that declares a module. If a macro hides that, the layout tells."""
        if path in self._parents or basename(path) in ("lib.rs", "main.rs"):
            return self._parents.get(path)
        folder = dirname(path.removesuffix("/mod.rs"))
        paths = (f"{folder}.rs", *(join(folder, f"{name}.rs") for name in ("mod", "lib", "main")))
        return next((other for other in paths if other in self._units and other != path), None)
