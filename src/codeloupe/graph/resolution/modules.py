"""Which module an import names. A language's `ModuleFinder` is asked, if it has one."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from posixpath import basename, dirname, splitext

from codeloupe.graph.resolution.program import FILE, Program
from codeloupe.graph.resolution.values import CompilationUnit, Entity, ExpressionRef
from codeloupe.languages import LANGUAGES, dialect_for
from codeloupe.languages.facts import Op
from codeloupe.languages.modules import Module, ModuleFinder, closest, within


@cache
def finder_classes() -> dict[str, type[ModuleFinder]]:
    """By family, for the families that have one."""
    dialects = map(dialect_for, sorted(LANGUAGES))
    return {dialect.family: dialect.module_finder for dialect in dialects if dialect.module_finder}


class Modules:
    def __init__(self, program: Program, manifests: Mapping[str, str]) -> None:
        self._program = program
        self.finders: dict[str, ModuleFinder] = {}
        """By family."""
        for family, finder in finder_classes().items():
            units = (unit for unit in program.units.values() if unit.dialect.family == family)
            own = (path for path in manifests if finder.manifest_name.fullmatch(basename(path)))
            self.finders[family] = finder(
                {unit.path: unit.facts for unit in units},
                {path: manifests[path] for path in sorted(own)},
            )
        self._namespaces: dict[tuple[str, Module], Entity] = {}
        """The folders that can be imported and hold no names of their own, by family."""
        self._namespace_keys: dict[Entity, tuple[str, Module]] = {}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in program.units:
            self._by_name[basename(path)].append(path)
        self._included: dict[CompilationUnit, set[str]] = {}
        self._files: dict[Entity, set[str]] = {}

    def find(self, unit: CompilationUnit, specifier: str) -> Entity | None:
        """None if the module is outside the source."""
        family = unit.dialect.family
        if finder := self.finders.get(family):
            return self._entity(family, finder.find(unit.path, specifier))
        return self._file(unit.path, specifier) if specifier else unit.package

    def submodule(self, module: Entity, name: str) -> Entity | None:
        if module in self._namespace_keys:
            family, parent = self._namespace_keys[module]
        elif module.unit and module is module.unit.module:
            family, parent = module.unit.dialect.family, Module(module.unit.path)
        else:
            return None
        finder = self.finders.get(family)
        return self._entity(family, finder.submodule(parent, name)) if finder else None

    def global_module(self, unit: CompilationUnit, name: str) -> Entity | None:
        """A module that every file can name without importing it."""
        finder = self.finders.get(unit.dialect.family)
        return self._entity(unit.dialect.family, finder.global_module(name)) if finder else None

    def macros(self, from_unit: CompilationUnit, name: str) -> list[Entity]:
        namesakes = self._program.functions.get((from_unit.dialect.family, name), ())
        by_path = {e.unit.path: e for e in namesakes if e.unit and e.kind == "macro"}
        return [by_path[path] for path in closest(list(by_path), from_unit.path)] if by_path else []

    def files_of(self, package: Entity) -> set[str]:
        if package not in self._files:
            entries = package.members.values()
            self._files[package] = {entry.unit.path for group in entries for entry in group}
        return self._files[package]

    def nearest(
        self, entries: list[ExpressionRef], from_unit: CompilationUnit
    ) -> list[ExpressionRef]:
        """Of a shared name's definitions: those in the file, else in its includes, else nearby."""
        if own := [entry for entry in entries if entry.unit is from_unit]:
            return own
        included = self._stems_included_by(from_unit)
        entries = [entry for entry in entries if _stem(entry.unit.path) in included] or entries
        paths = set(closest([entry.unit.path for entry in entries], from_unit.path))
        return [entry for entry in entries if entry.unit.path in paths]

    def _entity(self, family: str, module: Module | None) -> Entity | None:
        if module is None:
            return None
        if not module.is_folder:
            return self._program.units[module.path].module
        if package := self._program.folders.get((family, module.path)):
            return package
        if (key := (family, module)) not in self._namespaces:
            self._namespaces[key] = namespace = Entity(FILE)
            self._namespace_keys[namespace] = key
        return self._namespaces[key]

    def _stems_included_by(self, unit: CompilationUnit) -> set[str]:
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
