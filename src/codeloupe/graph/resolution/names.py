"""Name resolution: look a name up through scopes, imports, packages and wildcard exports."""

from collections.abc import Iterator

from codeloupe.graph.resolution.members import Members
from codeloupe.graph.resolution.modules import Modules
from codeloupe.graph.resolution.program import FILE, is_component
from codeloupe.graph.resolution.values import (
    OPAQUE,
    CompilationUnit,
    Entity,
    Origin,
    Value,
    ValueKind,
    Values,
    union,
)
from codeloupe.languages.facts import MODULE, NAMESPACE, PACKAGE, WILDCARD

_MAX_DETOURS = 24


def is_namespace(entity: Entity) -> bool:
    """A namespace that can be reopened is also mixed into classes, so it counts as one."""
    if entity.kind == NAMESPACE:
        return not (entity.unit and entity.unit.dialect.open_types)
    return entity.kind in (FILE, PACKAGE)


class Names:
    def __init__(self, members: Members, modules: Modules) -> None:
        self._members = members
        self._modules = modules
        self._searching: set[tuple[Entity, str]] = set()
        self._searched: set[tuple[Entity, str]] = set()

    @property
    def is_searching(self) -> bool:
        """Whether a search through wildcards is under way."""
        return bool(self._searching)

    def look_up(self, unit: CompilationUnit, context: int, name: str) -> Values:
        is_bound = False
        for holder in self._holders(unit, context):
            if not is_namespace(holder):
                found = self._members.find(
                    Value(ValueKind.INSTANCE, holder, origin=Origin.SELF), name
                )
            else:
                found = self._own(holder, name, unit)
                if not found and holder.kind == NAMESPACE:
                    found = self._through_wildcards(holder, name, unit)
            if found:
                return found
            is_bound = is_bound or name in holder.members
        for holder in filter(None, (unit.module, unit.package)):
            if found := self._through_wildcards(holder, name, unit):
                return found
        if is_bound:
            return ()
        if unit.dialect.macro_mark and name.endswith(unit.dialect.macro_mark):
            # Macros reach other files by their order in the build, so the name has to do.
            macros = self._modules.macros(unit, name.removesuffix(unit.dialect.macro_mark))
            return tuple(Value(ValueKind.FUNCTION, macro) for macro in macros) or OPAQUE
        if module := self._modules.global_module(unit, name):
            return (Value(ValueKind.MODULE, module),)
        return (Value(ValueKind.FOREIGN, name=name, origin=Origin.UNBOUND),)

    def offered(self, module: Entity, name: str, from_unit: CompilationUnit) -> Values:
        """What other files get from a module or a package."""
        if name == "default" and module.kind == FILE and is_component(module):
            return (Value(ValueKind.FUNCTION, module),)
        holders = [module.unit.exports, module] if module.unit and module.kind == FILE else [module]
        for holder in holders:
            if found := self._own(holder, name, from_unit):
                return found
        if submodule := self._modules.submodule(module, name):
            return (Value(ValueKind.MODULE, submodule),)
        for holder in holders:
            if found := self._through_wildcards(holder, name, from_unit):
                return found
        return ()

    def member(self, value: Value, name: str, from_unit: CompilationUnit) -> Values:
        if value.form is not ValueKind.MODULE:
            return self._members.member(value, name, from_unit.dialect)
        found = self.offered(value.entity, name, from_unit)
        if found or name in value.entity.members:
            return found
        if value.entity.kind == PACKAGE:
            return (Value(ValueKind.FOREIGN, name=name),)
        # Importing the default of a module that has none gives the module.
        return (value,) if name == "default" else ()

    def _holders(self, unit: CompilationUnit, context: int) -> Iterator[Entity]:
        """Types and namespaces around the place, then the file, and then its packages."""
        packages: list[Entity] = []
        sees_members = True
        while context != MODULE:
            entity = unit.entities[context]
            if entity.kind == PACKAGE:
                packages.append(entity)
            elif sees_members or is_namespace(entity):
                yield entity
            sees_members = unit.dialect.implicit_self
            context = unit.facts.declarations[context].parent
        yield unit.module
        for package in packages:
            yield package
            while unit.dialect.nested_packages and package.owner and package.owner.owner:
                package = package.owner
                yield package
        if unit.package:
            yield unit.package

    def _own(self, holder: Entity, name: str, from_unit: CompilationUnit) -> Values:
        entries = holder.members.get(name)
        if entries and holder.kind == PACKAGE and len(entries) > 1:
            entries = self._modules.nearest(entries, from_unit)
        found = self._members.of_entries(entries) if entries else ()
        inner = holder.packages.get(name)
        return (*found, Value(ValueKind.MODULE, inner)) if inner else found

    def _through_wildcards(self, holder: Entity, name: str, from_unit: CompilationUnit) -> Values:
        """Modules may re-export each other in circles, so one search enters each only once."""
        key = (holder, name)
        if WILDCARD not in holder.members or key in self._searched:
            return ()
        if len(self._searching) > _MAX_DETOURS:
            return ()
        self._searching.add(key)
        self._searched.add(key)
        found: Values = ()
        for entry in reversed(holder.members[WILDCARD]):
            sources = self._members.of_entries([entry])
            if found := union(self._within(source, name, from_unit) for source in sources):
                break
        self._searching.remove(key)
        if found:
            self._searched.discard(key)
        if not self._searching:
            self._searched.clear()
        return found

    def _within(self, source: Value, name: str, from_unit: CompilationUnit) -> Values:
        if source.form is ValueKind.MODULE:
            unit = source.entity.unit
            if unit and unit.dialect.explicit_exports and source.entity is unit.module:
                exported = self._own(unit.exports, name, from_unit)
                return exported or self._through_wildcards(unit.exports, name, from_unit)
            return self.offered(source.entity, name, from_unit)
        return () if source.is_foreign else self._members.find(source, name)
