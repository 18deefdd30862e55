"""JPA and Hibernate: the tables of entities, and their join tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, Link, Model, gap
from codeloupe.inventory.frameworks.jvm.jpa_entities import (
    TO_ONE,
    Attribute,
    Entity,
    attributes,
    entities,
    join_table,
)
from codeloupe.inventory.model import Column, Context, Gap, Kind

_Key = tuple[Column, Code]
"""A foreign key, and the entity that it refers to."""


def read(project: Project) -> Iterator[Finding]:
    known = entities(project)
    keys: dict[Code, list[_Key]] = defaultdict(list)
    for entity in known.values():
        for holder, key in _foreign_keys(entity, known):
            keys[holder].append(key)
    for entity in sorted(known.values(), key=lambda each: each.stored_in != each.owner):
        if entity.strategy and not entity.is_snake and "Standard" not in entity.strategy:
            reason = f"The naming strategy `{entity.strategy}` may give this table another name."
            yield gap(Kind.TABLE, reason, entity.owner)
        own = keys[entity.owner]
        many = [a.target for a in entity.attributes if a.association.name == "ManyToMany"]
        yield Model(
            at=entity.owner,
            table=entity.table,
            columns=[*_columns(entity), *(column for column, _ in own)],
            links=[*(Link(to=to, column=c.name) for c, to in own), *(Link(to=to) for to in many)],
        )
        for attribute in entity.attributes:
            is_inherited = known.get(attribute.field.enclosing_class, entity) is not entity
            if not is_inherited and (table := join_table(entity, attribute)):
                yield _join_model(entity, attribute, table, known)
    for path in project.texts:
        if path.endswith((".hbm.xml", "/orm.xml")):
            yield Gap(kind=Kind.TABLE, reason="Mappings in XML are not read.", path=path)


def _columns(entity: Entity) -> Iterator[Column]:
    if entity.owner.extends("PanacheEntity", "AbstractPersistable"):
        yield Column(name="id", is_primary=True, path=entity.owner.path, line=entity.owner.line)
    yield from _basic_columns(entity, entity.attributes, ())


def _basic_columns(
    entity: Entity, stored: Iterable[Attribute], outer: tuple[Attribute, ...]
) -> Iterator[Column]:
    for attribute in stored:
        if attribute.association or attribute in outer:
            continue
        path = (*outer, attribute)
        embedded = attribute.field.declared_type.class_of()
        if embedded.decorator("Embeddable"):
            yield from _basic_columns(entity, attributes(embedded), path)
            continue
        written = _override(entity, path) or attribute.annotation("Column")
        is_primary = any(each.annotation("Id", "EmbeddedId") for each in path)
        name = entity.physical(written.keyword("name").string() or attribute.name)
        yield _column(name, attribute, attribute.field.declared_type.text, is_primary)


def _override(entity: Entity, path: tuple[Attribute, ...]) -> Code:
    names = ("AttributeOverride", "AttributeOverrides")
    holder = path[0].annotation(*names) if len(path) > 1 else entity.owner.decorator(*names)
    for override in holder.parent.calls("AttributeOverride"):
        if override.keyword("name").string() == path[-1].name:
            return override.keyword("column")
    return holder.absent


def _column(name: str, attribute: Attribute, kind: str = "", is_primary: bool = False) -> Column:
    field = attribute.field
    return Column(
        name=name,
        type=kind,
        field=field.name,
        is_primary=is_primary,
        path=field.path,
        line=field.line,
    )


def _foreign_keys(entity: Entity, known: dict[Code, Entity]) -> Iterator[tuple[Code, _Key]]:
    """Each with the entity in whose table it is."""
    embedded = (each.field.declared_type.class_of() for each in entity.attributes)
    inner = [
        each for owner in embedded if owner.decorator("Embeddable") for each in attributes(owner)
    ]
    for attribute in (*entity.attributes, *inner):
        association = attribute.association
        if not association or association.keyword("mappedBy") or join_table(entity, attribute):
            continue
        written = attribute.annotation("JoinColumn").keyword("name").string()
        if association.name in TO_ONE:
            other = known.get(attribute.target)
            name = entity.physical(written or f"{attribute.name}_{other.key if other else 'id'}")
            is_primary = bool(attribute.annotation("Id", "MapsId"))
            yield entity.owner, (_column(name, attribute, "", is_primary), attribute.target)
        else:
            name = entity.physical(written or f"{attribute.name}_{entity.key}")
            yield attribute.target, (_column(name, attribute), entity.owner)


def _join_model(
    entity: Entity, attribute: Attribute, table: str, known: dict[Code, Entity]
) -> Model:
    written = attribute.annotation("JoinTable", "CollectionTable")
    other = known.get(attribute.target)
    inverse = (
        each.name
        for each in (attributes(other.owner) if other else ())
        if each.association.keyword("mappedBy").string() == attribute.name
    )
    own_side = next(inverse, entity.name)
    ends = {_join_column(written, "joinColumns") or f"{own_side}_{entity.key}": entity}
    if other:
        ends[_join_column(written, "inverseJoinColumns") or f"{attribute.name}_{other.key}"] = other
    columns = [_column(entity.physical(name), attribute) for name in ends]
    if attribute.target.decorator("Embeddable"):
        columns += _basic_columns(entity, attributes(attribute.target), ())
    elif not other:
        name = attribute.annotation("Column").keyword("name").string() or attribute.name
        columns.append(_column(entity.physical(name), attribute))
    is_implicit = not written and not entity.owner.file.is_test
    return Model(
        at=attribute.field,
        table=table,
        name=table,
        columns=columns,
        links=[Link(to=end.owner, column=entity.physical(name)) for name, end in ends.items()],
        context=Context.IMPLICIT if is_implicit else None,
    )


def _join_column(written: Code, side: str) -> str | None:
    given = written.keyword(side)
    return (given.items or [given])[0].keyword("name").string()


FRAMEWORK = Framework("JPA", [Kind.TABLE], read)
