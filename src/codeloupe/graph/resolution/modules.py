"""Which module an import names."""

from collections import defaultdict
from collections.abc import Callable
from posixpath import basename, dirname, splitext

from codeloupe.graph.facts import Op
from codeloupe.graph.resolution.finders import (
    GoFinder,
    NodeFinder,
    PythonFinder,
    RustFinder,
    closest,
)
from codeloupe.graph.resolution.manifests import Projects, within
from codeloupe.graph.resolution.program import Program
from codeloupe.graph.resolution.values import Entity, Entry, Unit


class Modules:
    def __init__(self, program: Program, projects: Projects) -> None:
        self._program = program
        self.python = PythonFinder(program, projects)
        self.node = NodeFinder(program, projects)
        self._rust = RustFinder(program, projects)
        self._finders: dict[str, Callable[[str, str], Entity | None]] = {
            "python": self.python.find,
            "javascript": self.node.find,
            "go": GoFinder(program, projects).find,
            "rust": self._rust.find,
        }
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in program.units:
            self._by_name[basename(path)].append(path)
        self._included: dict[Unit, set[str]] = {}
        self._files: dict[Entity, set[str]] = {}

    def find(self, unit: Unit, specifier: str) -> Entity | None:
        """None if the module is outside the source."""
        if finder := self._finders.get(unit.dialect.family):
            return finder(unit.path, specifier)
        return self._file(unit.path, specifier) if specifier else unit.package

    def submodule(self, module: Entity, name: str) -> Entity | None:
        return self.python.submodule(module, name)

    def ambient(self, unit: Unit, name: str) -> Entity | None:
        """A module that every file can name without importing it."""
        return self._rust.crate(name) if unit.dialect.family == "rust" else None

    def macros(self, asker: Unit, name: str) -> list[Entity]:
        namesakes = self._program.functions.get((asker.dialect.family, name), ())
        by_path = {e.unit.path: e for e in namesakes if e.unit and e.kind == "macro"}
        return [by_path[path] for path in closest(list(by_path), asker.path)] if by_path else []

    def files_of(self, package: Entity) -> set[str]:
        if package not in self._files:
            entries = package.members.values()
            self._files[package] = {entry.unit.path for group in entries for entry in group}
        return self._files[package]

    def nearest(self, entries: list[Entry], asker: Unit) -> list[Entry]:
        """Of a shared name's definitions: those in the file, else in its includes, else nearby."""
        if own := [entry for entry in entries if entry.unit is asker]:
            return own
        included = self._stems_included_by(asker)
        entries = [entry for entry in entries if _stem(entry.unit.path) in included] or entries
        paths = set(closest([entry.unit.path for entry in entries], asker.path))
        return [entry for entry in entries if entry.unit.path in paths]

    def _stems_included_by(self, unit: Unit) -> set[str]:
        """By stem, because including `a.h` is how a file asks for what `a.c` defines."""
        if unit not in self._included:
            seen, pending = {unit}, [unit]
            while pending:
                current = pending.pop()
                for site in current.facts.imports:
                    op, specifier, _ = current.facts.expressions[site.expression]
                    module = self.find(current, specifier) if op == Op.IMPORT else None
                    if module and module.unit and module.unit not in seen:
                        seen.add(module.unit)
                        pending.append(module.unit)
            self._included[unit] = {_stem(other.path) for other in seen}
        return self._included[unit]

    def _file(self, importer: str, specifier: str) -> Entity | None:
        """Beside the importer, or else under an include path, which is not known."""
        units = self._program.units
        if beside := units.get(within(dirname(importer), specifier)):
            return beside.module
        tail = "/" + specifier.lstrip("./")
        fitting = [
            path
            for path in self._by_name.get(basename(specifier), ())
            if ("/" + path).endswith(tail) or tail.endswith("/" + path)
        ]
        return units[closest(fitting, importer)[0]].module if fitting else None


def _stem(path: str) -> str:
    return splitext(basename(path))[0]
