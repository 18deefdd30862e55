"""JPA's entities: their tables, their persistent fields and their associations."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import element_type, has_modifier, properties
from codeloupe.inventory.frameworks.jvm.annotations import (
    annotated_classes,
    class_literal,
    constants,
)
from codeloupe.inventory.frameworks.jvm.configuration import configuration_of

TO_ONE = ("ManyToOne", "OneToOne")
_ASSOCIATIONS = (*TO_ONE, "OneToMany", "ManyToMany", "ElementCollection")
_STRATEGY_KEYS = (
    "spring.jpa.hibernate.naming.physical-strategy",
    "spring.jpa.properties.hibernate.physical_naming_strategy",
    "quarkus.hibernate-orm.physical-naming-strategy",
)
# Hibernate's rule: `lastName` is split, and `homeURL` is not.
_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z][a-z\d])")


class Attribute(NamedTuple):
    """A persistent field. Its annotations may be on its getter."""

    field: Code
    getter: Code

    @property
    def name(self) -> str:
        return self.field.name

    def annotation(self, *names: str) -> Code:
        return self.field.decorator(*names) or self.getter.decorator(*names)

    @property
    def association(self) -> Code:
        return self.annotation(*_ASSOCIATIONS)

    @property
    def target(self) -> Code:
        """The class at the other end."""
        written = class_literal(self.association.keyword("targetEntity"))
        return (written or element_type(self.field.declared_type)).class_of()

    @property
    def is_eager(self) -> bool:
        fetch = self.association.keyword("fetch").name
        return fetch == "EAGER" or (not fetch and self.association.name in TO_ONE)

    def cascades(self, operations: tuple[str, ...]) -> bool:
        given = constants(self.association.keyword("cascade"))
        removes_orphans = self.association.keyword("orphanRemoval").is_true
        return removes_orphans or any(name in given for name in ("ALL", *operations))


def attributes(owner: Code) -> list[Attribute]:
    """With those of its mapped ancestors first."""
    return owner.file.project.remembered(_attributes, owner, [])


def _attributes(owner: Code) -> list[Attribute]:
    mapped = [c for c in owner.lineage() if c == owner or c.decorator("MappedSuperclass", "Entity")]
    found: dict[str, Attribute] = {}
    for holder in reversed(mapped):
        getters = {method.name.lower(): method for method in holder.methods}
        for field in properties(holder):
            name = field.name.lower()
            getter = getters.get(f"get{name}") or getters.get(f"is{name}") or field.absent
            attribute = Attribute(field, getter)
            if _is_stored(field) and not attribute.annotation("Transient", "Formula"):
                found[field.name] = attribute
    return list(found.values())


def _is_stored(field: Code) -> bool:
    if field.type == "class_parameter" and field.node:
        return any(token.type in ("val", "var") for token in field.node.children)
    is_shared = field.parent.parent.type == "companion_object"
    return not (is_shared or field.child("(getter)") or has_modifier(field, "static", "transient"))


class Entity:
    def __init__(self, owner: Code, is_boot: bool) -> None:
        self.owner = owner
        self.name = owner.decorator("Entity").keyword("name").string() or owner.name
        self.strategy = configuration_of(owner.file).get(*_STRATEGY_KEYS).rpartition(".")[2]
        """The naming strategy's class, if one is set."""
        is_default = is_boot and not self.strategy
        self.is_snake = is_default or bool(re.search("Underscores|Snake|^Spring", self.strategy))

    def physical(self, name: str) -> str:
        """The name in the database. Hibernate converts explicit names too, unless quoted."""
        bare = name.strip('`"[]')
        return _HUMP.sub("_", bare).lower() if self.is_snake and bare == name else bare

    @cached_property
    def stored_in(self) -> Code:
        """The entity whose table it has. By default a hierarchy shares that of its root."""
        hierarchy = [each for each in self.owner.lineage() if each.decorator("Entity")]
        strategy = hierarchy[-1].decorator("Inheritance").keyword("strategy").name
        return self.owner if strategy in ("JOINED", "TABLE_PER_CLASS") else hierarchy[-1]

    @cached_property
    def table(self) -> str:
        holder = self.stored_in
        written = holder.decorator("Table").keyword("name").template()
        named = holder.decorator("Entity").keyword("name").string()
        return self.physical(written or named or holder.name)

    @property
    def attributes(self) -> Iterator[Attribute]:
        """Those in its own table: in a joined hierarchy, a parent keeps its own."""
        parents = [each for each in self.owner.lineage()[1:] if each.decorator("Entity")]
        strategies = {each.decorator("Inheritance").keyword("strategy").name for each in parents}
        above = attributes(parents[0]) if "JOINED" in strategies else []
        return (a for a in attributes(self.owner) if a not in above or a.annotation("Id"))

    @property
    def key(self) -> str:
        keys = [each for each in attributes(self.owner) if each.annotation("Id")]
        written = keys[0].annotation("Column").keyword("name").string() if keys else None
        return written or (keys[0].name if keys else "id")


def entities(project: Project) -> dict[Code, Entity]:
    return project.shared(_entities)


def _entities(project: Project) -> dict[Code, Entity]:
    files = project.importing("javax.persistence", "jakarta.persistence")
    is_boot = bool(project.importing("org.springframework.boot"))
    return {owner: Entity(owner, is_boot) for owner in annotated_classes(files, "Entity")}


def join_table(entity: Entity, attribute: Attribute) -> str:
    """The table that an association or a collection of values is kept in, if it has its own."""
    association = attribute.association
    written = attribute.annotation("JoinTable", "CollectionTable")
    if name := written.keyword("name").string():
        return entity.physical(name)
    if association.name == "ElementCollection":
        return entity.physical(f"{entity.name}_{attribute.name}")
    is_inverse = association.keyword("mappedBy") or attribute.annotation(
        "JoinColumn", "JoinColumns"
    )
    if not written and (association.name not in ("ManyToMany", "OneToMany") or is_inverse):
        return ""
    # Spring names it after the field, and JPA after the other table.
    other = entities(entity.owner.file.project).get(attribute.target)
    end = other.table if other and not entity.is_snake else attribute.name
    return entity.physical(f"{entity.table}_{end}")
