"""Entity Framework's entities, and the calls that configure each."""

import re
from collections import defaultdict
from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import chain, element_type, has_modifier, is_interface
from codeloupe.inventory.frameworks.dotnet.common import application_files, attribute, member_named
from codeloupe.inventory.frameworks.dotnet.ef_snapshot import snapshot_tables

SETS = ("DbSet", "IDbSet")
_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


class Entities:
    def __init__(self, project: Project) -> None:
        self.sets: dict[Code, Code] = {}
        """The property of a context that holds each entity."""
        self.statements: dict[Code, list[list[Code]]] = defaultdict(list)
        """For each entity, the chains of calls on its builder."""
        self.is_snake = bool(project.files("csharp", "UseSnakeCaseNamingConvention"))
        for file in application_files(project, "DbSet<"):
            for mention in file.mentions(*SETS):
                owner = element_type(mention).class_of()
                is_second = owner in self.sets and is_interface(mention.enclosing_class)
                if owner and mention.parent.type == "property_declaration" and not is_second:
                    self.sets[owner] = mention.parent
        for file in application_files(project, ".Entity<", "EntityTypeBuilder<"):
            for call in file.calls("Entity"):
                self._configure(call, [chain(call)[1:], *_chains_on(call.argument(0).parameters)])
            for mention in file.mentions("EntityTypeBuilder"):
                if mention.parent.is_parameter:
                    self._configure(mention, list(_chains_on([mention.parent])))
        self.snapshot = snapshot_tables(project)
        declared = [*self.sets, *self.statements, *_identities(project), *self.snapshot]
        self.classes = list(dict.fromkeys(declared))
        self.collections: dict[Code, list[tuple[Code, Code]]] = defaultdict(list)
        """For each entity, the others' properties that hold many of it."""
        self._properties: dict[Code, list[Code]] = {}
        self._follow_navigations()

    def _follow_navigations(self) -> None:
        for owner in self.classes:  # a navigation makes an entity of what it leads to
            for field in self.properties(owner):
                other = target(field)
                if other and other not in self.classes and self._is_related(owner, field, other):
                    self.classes.append(other)
                if is_collection(field):
                    self.collections[other].append((owner, field))

    def _configure(self, generic: Code, chains: list[list[Code]]) -> None:
        if generic.type_arguments and (owner := generic.type_arguments[0].class_of()):
            self.statements[owner] += filter(None, chains)

    def _is_related(self, owner: Code, field: Code, other: Code) -> bool:
        keys = ("id", f"{other.name.lower()}id")
        fields = self.properties(other)
        has_key = any(each.name.lower() in keys or attribute(each, "Key") for each in fields)
        return has_key and not self.is_owned(owner, field)

    def calls(self, owner: Code, *names: str, member: str = "") -> list[list[Code]]:
        """The chains that begin with one of some calls, and are about a member if one is given."""
        return [
            links[start:]
            for holder in owner.lineage()
            for links in self.statements.get(holder, ())
            for start, call in enumerate(links)
            if call.name in names and (not member or member_named(call.argument(0)) == member)
        ]

    def is_owned(self, owner: Code, field: Code) -> bool:
        owning = self.calls(owner, "OwnsOne", "OwnsMany", "ComplexProperty", member=field.name)
        return bool(owning or attribute(target(field), "Owned", "ComplexType"))

    def properties(self, owner: Code) -> list[Code]:
        """The mapped ones, with those of its ancestors first."""
        if owner not in self._properties:
            self._properties[owner] = self._mapped(owner)
        return self._properties[owner]

    def _mapped(self, owner: Code) -> list[Code]:
        holders = [each for each in reversed(owner.lineage()) if not is_interface(each)]
        found = {
            field.name: field
            for holder in holders
            for field in (*(holder.parameters if "record" in holder.type else ()), *holder.fields)
            if field.type != "variable_declarator"
        }
        return [field for field in found.values() if self._is_mapped(owner, field)]

    def _is_mapped(self, owner: Code, field: Code) -> bool:
        if attribute(field, "NotMapped") or self.calls(owner, "Ignore", member=field.name):
            return False
        if field.is_parameter or self.calls(owner, "Property", member=field.name):
            return True
        is_settable = re.search(r"\b(?:set|init)\b", field.child("accessors").text)
        is_public = has_modifier(field, "public") and not has_modifier(field, "static")
        return is_public and bool(is_settable or (is_collection(field) and target(field)))

    def physical(self, name: str) -> str:
        """For a name that a convention gives. An explicit one stays as it is."""
        return _HUMP.sub("_", name).lower() if self.is_snake else name

    def explicit_table(self, owner: Code) -> str:
        own = (call for links in self.statements.get(owner, ()) for call in links)
        given = [call.argument(0, "name").string() for call in own if call.name == "ToTable"]
        return next(filter(None, given), attribute(owner, "Table").argument(0).string() or "")

    def table(self, owner: Code) -> str:
        """By default a hierarchy shares the table of its root."""
        hierarchy = [each for each in owner.lineage() if each in self.classes] or [owner]
        root = hierarchy[-1]
        is_apart = self.calls(root, "UseTptMappingStrategy", "UseTpcMappingStrategy")
        holder = owner if is_apart else root
        explicit = self.explicit_table(owner) or self.explicit_table(holder)
        explicit = explicit or self.snapshot.get(holder, "")
        if not explicit and holder.extends("IdentityUser", "IdentityRole"):
            return "AspNetUsers" if holder.extends("IdentityUser") else "AspNetRoles"
        return explicit or self.physical(self.sets.get(holder, holder).name)


def _identities(project: Project) -> Iterator[Code]:
    """The application's own users and roles, in `IdentityDbContext<User, Role, Key>`."""
    for file in application_files(project, "IdentityDbContext<"):
        for mention in file.mentions("IdentityDbContext"):
            yield from filter(None, (each.class_of() for each in mention.type_arguments[:2]))


def _chains_on(parameters: list[Code]) -> Iterator[list[Code]]:
    for parameter in parameters[:1]:
        for mention in parameter.enclosing_function.mentions(parameter.name):
            if mention.definition() == parameter:
                yield chain(mention.chained)


def is_collection(field: Code) -> bool:
    return bool(field.declared_type.type_arguments)


def target(field: Code) -> Code:
    """The class that a property holds, or holds a collection of."""
    found = element_type(field.declared_type).class_of()
    return found if found.type in ("class_declaration", "record_declaration") else field.absent


def entities(project: Project) -> Entities:
    return project.shared(Entities)
