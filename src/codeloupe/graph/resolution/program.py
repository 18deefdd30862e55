"""The symbol table of a source: its entities and the names bound in each, not yet evaluated."""

from collections import defaultdict
from collections.abc import Mapping
from posixpath import basename, dirname, splitext

from codeloupe.graph.model import symbol_id
from codeloupe.graph.resolution.values import CompilationUnit, Entity, ExpressionRef
from codeloupe.languages import dialect_for
from codeloupe.languages.dialect import Visibility
from codeloupe.languages.facts import (
    ALIAS,
    ANONYMOUS,
    EXPORTS,
    EXTENSION,
    FUNCTIONS,
    MODULE,
    PACKAGE,
    PROPERTY,
    STRUCTURE,
    UNKNOWN,
    UNNAMED,
    VARIABLES,
    Binding,
    BindingKind,
    Declaration,
    FileFacts,
    Op,
)

FILE = "file"


class Program:
    def __init__(self, facts: Mapping[str, FileFacts]) -> None:
        self.units: dict[str, CompilationUnit] = {}
        """In order of path, which makes every result independent of the order of the input."""
        self.entities: list[Entity] = []
        self.functions: dict[tuple[str, str], list[Entity]] = defaultdict(list)
        """By family and name."""
        self.roots: dict[str, Entity] = defaultdict(lambda: Entity(PACKAGE))
        """The outermost package of each family."""
        self.folders: dict[tuple[str, str], Entity] = defaultdict(lambda: Entity(PACKAGE))
        """By family and path: the packages of the languages in which a folder is one."""
        self._merged: dict[tuple[Entity, str, str], Entity] = {}
        for path in sorted(facts):
            self._add(path, facts[path])

    def _add(self, path: str, facts: FileFacts) -> None:
        dialect = dialect_for(facts.language)
        unit = CompilationUnit(
            path, facts, dialect, Entity(FILE, id=symbol_id(path), line=1), Entity(FILE)
        )
        self.units[path] = unit.module.unit = unit.exports.unit = unit
        if dialect.visibility is Visibility.FOLDER:
            unit.package = self.folders[dialect.family, dirname(path)]
        elif dialect.visibility is Visibility.PACKAGE:
            unit.package = self.roots[dialect.family]
        if dialect.is_component:
            # A component may be registered for all templates, under the name of its file.
            words = splitext(basename(path))[0].split("-")
            name = "".join(word[:1].upper() + word[1:] for word in words)
            self.functions[dialect.family, name].append(unit.module)
        packages: dict[int, Entity] = {}
        for number, declaration in enumerate(facts.declarations):
            package = self._package(
                unit, number if declaration.kind == PACKAGE else declaration.parent, packages
            )
            is_package = declaration.kind == PACKAGE
            unit.entities.append(
                package if is_package else self._entity(unit, declaration, package)
            )
        for binding in facts.bindings:
            entries = self._holder(unit, binding).members.setdefault(binding.name, [])
            entries.append(ExpressionRef(unit, binding.value, binding.kind))

    def _package(self, unit: CompilationUnit, number: int, known: dict[int, Entity]) -> Entity:
        """The package that a declaration is, or lies in."""
        declarations = unit.facts.declarations
        around = []
        while number != MODULE and number not in known:
            around.append(number)
            number = declarations[number].parent
        package = known.get(number) or unit.package or unit.module
        for inner in reversed(around):
            if declarations[inner].kind == PACKAGE:
                for name in filter(None, declarations[inner].name.split(".")):
                    child = Entity(PACKAGE, name, owner=package)
                    package = package.packages.setdefault(name, child)
            known[inner] = package
        return package

    def _entity(self, unit: CompilationUnit, declaration: Declaration, package: Entity) -> Entity:
        name, qualified, kind, line, *_ = declaration
        if kind in (ANONYMOUS, STRUCTURE, EXTENSION):
            self.entities.append(
                Entity(
                    kind, name, unit=unit, line=line, type_parameters=declaration.type_parameters
                )
            )
            return self.entities[-1]
        sort = "function" if kind in FUNCTIONS else "variable" if kind in VARIABLES else "type"
        is_shared = sort == "type" and unit.dialect.open_types
        key = (package if is_shared else unit.module, qualified, sort)
        entity = self._merged.get(key)
        if entity is None:
            symbol = "" if kind in UNNAMED else symbol_id(unit.path, qualified)
            entity = Entity(kind, name, symbol, unit, line, declaration.is_public)
            self._merged[key] = entity
            self.entities.append(entity)
            if sort == "function":
                self.functions[unit.dialect.family, name].append(entity)
        elif is_shared and entity.id and splitext(basename(unit.path))[0].lower() == name.lower():
            # Of a type's parts, the one in the file of its name stands for it.
            entity.id, entity.unit, entity.line = symbol_id(unit.path, qualified), unit, line
        if kind == PROPERTY:
            entity.kind = kind
        if declaration.value != UNKNOWN:
            entity.results.append(ExpressionRef(unit, declaration.value))
        entity.type_parameters = entity.type_parameters or declaration.type_parameters
        return entity

    @staticmethod
    def _holder(unit: CompilationUnit, binding: Binding) -> Entity:
        if binding.holder == EXPORTS:
            return unit.exports
        is_top = binding.holder == MODULE
        holder = (unit.package or unit.module) if is_top else unit.entities[binding.holder]
        op, _, operands = unit.facts.expressions[binding.value]
        defined = unit.entities[operands[0]] if op == Op.DECLARATION else None
        if holder.kind == PACKAGE:
            is_private = defined and unit.dialect.file_private and not defined.is_public
            is_header = unit.path.endswith(unit.dialect.header_endings)
            if binding.kind == BindingKind.IMPORTED or (is_private and not is_header):
                return unit.module
        elif (
            defined and defined.kind in FUNCTIONS and holder.kind != FILE and binding.name != ALIAS
        ):
            defined.owner = defined.owner or holder
        return holder


def is_component(entity: Entity) -> bool:
    unit = entity.unit
    return unit is not None and entity is unit.module and unit.dialect.is_component


def caller_id(unit: CompilationUnit, declaration: int) -> str:
    """The symbol id of a declaration in this file. A partial type has another in each file."""
    if declaration == MODULE:
        return unit.module.id
    entity = unit.entities[declaration]
    if entity.unit is unit:
        return entity.id
    return symbol_id(unit.path, unit.facts.declarations[declaration].qualified)
