"""Entity Framework: the tables of entities, and the join tables between them."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, Link, Model, gap
from codeloupe.inventory.frameworks.dotnet.common import application_files, attribute, member_named
from codeloupe.inventory.frameworks.dotnet.ef_entities import (
    Entities,
    entities,
    is_collection,
    target,
)
from codeloupe.inventory.model import Column, Context, Kind


def read(project: Project) -> Iterator[Finding]:
    known = entities(project)
    for owner in known.classes:
        if known.calls(owner, "ToView", "HasNoKey") or attribute(owner, "Keyless"):
            continue
        links = list(_links(known, owner))
        columns = {column.name: column for column in _columns(known, owner, owner, ())}
        for link in links:
            if link.column:  # a key that no property holds is a column too
                hidden = Column(name=link.column, path=owner.path, line=owner.line)
                columns.setdefault(link.column, hidden)
        is_frameworks = not columns and owner.extends("IdentityUser", "IdentityRole")
        yield Model(
            at=owner,
            table=known.table(owner),
            columns=[*columns.values()],
            links=links,
            context=Context.IMPLICIT if is_frameworks else None,
        )
        yield from _own_tables(known, owner)
    if not known.snapshot:
        yield from _unknown_names(project)


def _unknown_names(project: Project) -> Iterator[Finding]:
    for file in application_files(project, "SetTableName", "ToTable", "System.Data.Entity;"):
        for call in file.calls("SetTableName", "ToTable"):
            given = call.argument(0)
            if given.string() is None and not given.is_function:
                yield gap(Kind.TABLE, "Tables are named here when the program runs.", call)
        if "System.Data.Entity" in file.modules:
            for mention in list(file.mentions("DbSet"))[:1]:
                reason = "Entity Framework 6 names tables after their classes, not their sets."
                yield gap(Kind.TABLE, reason, mention)


def _columns(
    known: Entities, entity: Code, owner: Code, outer: tuple[Code, ...]
) -> Iterator[Column]:
    keys = _keys(known, entity) if not outer else []
    for field in known.properties(owner):
        if known.is_owned(owner, field):
            if not (is_collection(field) or field in outer or _owned_table(known, owner, field)):
                yield from _columns(known, entity, target(field), (*outer, field))
        elif target(field) not in known.classes and not (is_collection(field) and target(field)):
            yield Column(
                name=_column_name(known, owner, field, outer),
                type=field.declared_type.text,
                field=field.name,
                is_primary=field.name in keys,
                path=field.path,
                line=field.line,
            )


def _column_name(known: Entities, owner: Code, field: Code, outer: tuple[Code, ...] = ()) -> str:
    configured = (c for links in known.calls(owner, "Property", member=field.name) for c in links)
    renaming = (call for call in configured if call.name == "HasColumnName")
    explicit = next(renaming, attribute(field, "Column")).argument(0).string()
    return explicit or known.physical("_".join(each.name for each in (*outer, field)))


def _keys(known: Entities, owner: Code) -> list[str]:
    for links in known.calls(owner, "HasKey"):
        given = links[0].arguments
        parts = given[0].child("body").children if given and "new" in given[0].text else []
        return [each.name for each in parts] or [member_named(each) for each in given]
    fields = known.properties(owner)
    usual = (each.name for each in fields if each.name.lower() in ("id", f"{owner.name}id".lower()))
    return [each.name for each in fields if attribute(each, "Key")] or list(usual)[:1]


def _links(known: Entities, owner: Code) -> Iterator[Link]:
    fields = {field.name: field for field in known.properties(owner)}

    def link(other: Code, key: str) -> Link:
        column = _column_name(known, owner, fields[key]) if key in fields else known.physical(key)
        return Link(to=other, column=column)

    for field in fields.values():
        other = target(field)
        if other not in known.classes:
            continue
        if is_collection(field):
            if _is_many_to_many(known, owner, field):
                yield Link(to=other)
        elif key := _foreign_key(known, owner, field, fields):
            yield link(other, key)
    for links in known.calls(owner, "HasOne"):
        if links[0].type_arguments and not links[0].arguments and (key := _stated_key(links)):
            yield link(links[0].type_arguments[0].class_of(), key)
    for other, key in _keys_of_collections(known, owner):
        yield link(other, key)


def _keys_of_collections(known: Entities, owner: Code) -> Iterator[tuple[Code, str]]:
    """The entities that hold a collection of this one, which has no navigation back."""
    for other, field in known.collections.get(owner, ()):
        if not (_back(known, other, field) or _is_many_to_many(known, other, field)):
            stated = map(_stated_key, known.calls(other, "HasMany", member=field.name))
            yield other, next(filter(None, stated), f"{other.name}Id")


def _stated_key(links: list[Code]) -> str:
    return next((member_named(c.argument(0)) for c in links if c.name == "HasForeignKey"), "")


def _foreign_key(known: Entities, owner: Code, field: Code, fields: dict[str, Code]) -> str:
    """Empty if the key of a one-to-one relation is on the other side."""
    other = target(field)
    chains = known.calls(owner, "HasOne", member=field.name)
    chains += known.calls(other, "WithOne", member=field.name)
    stated = [_stated_key(links) for links in chains]
    stated.append(attribute(field, "ForeignKey").argument(0).template())
    stated += (
        name
        for name, each in fields.items()
        if attribute(each, "ForeignKey").argument(0).string() == field.name
    )
    by_lower = {name.lower(): name for name in fields}
    other_key = next(iter(_keys(known, other)), "Id")
    usual = [start + end for start in (field.name, other.name) for end in (other_key, "Id")]
    for name in (*stated, *usual):
        if name.lower() in by_lower:
            return by_lower[name.lower()]
    back = _back(known, owner, field)
    is_one_to_one = bool(back) and not any(map(is_collection, back))
    return "" if is_one_to_one else next(filter(None, stated), field.name + other_key)


def _back(known: Entities, owner: Code, field: Code) -> list[Code]:
    """The navigations that lead from a property's target back to its class."""
    return [f for f in known.properties(target(field)) if target(f) == owner and f != field]


def _is_many_to_many(known: Entities, owner: Code, field: Code) -> bool:
    for links in known.calls(owner, "HasMany", member=field.name):
        return any(call.name == "WithMany" for call in links)
    back = _back(known, owner, field)
    return bool(back) and all(map(is_collection, back))


def _owned_table(known: Entities, owner: Code, field: Code) -> str:
    for links in known.calls(owner, "OwnsOne", "OwnsMany", member=field.name):
        inside = (
            call for link in links for each in link.arguments for call in each.calls("ToTable")
        )
        for call in (*inside, *(link for link in links if link.name == "ToTable")):
            return call.argument(0).template()
        if links[0].name == "OwnsMany" and "ToJson" not in links[-1].text:
            return known.physical(target(field).name)
    return ""


def _own_tables(known: Entities, owner: Code) -> Iterator[Model]:
    """Those of owned collections, and of many-to-many relations with no entity between."""
    for field in known.properties(owner):
        other = target(field)
        if table := _owned_table(known, owner, field):
            link = Link(to=owner, column=known.physical(f"{owner.name}Id"))
            columns = list(_columns(known, other, other, ()))
            yield Model(at=other or field, table=table, columns=columns, links=[link])
        elif (
            other in known.classes
            and is_collection(field)
            and _is_many_to_many(known, owner, field)
        ):
            yield from _join_table(known, owner, field)


def _join_table(known: Entities, owner: Code, field: Code) -> Iterator[Model]:
    other = target(field)
    chains = known.calls(owner, "HasMany", member=field.name)
    chains += known.calls(other, "WithMany", member=field.name)
    using = next((c for links in chains for c in links if c.name == "UsingEntity"), field.absent)
    between = next((each.class_of() for each in using.type_arguments), field.absent)
    if between in known.classes:
        return
    renaming = (call for each in using.arguments for call in each.calls("ToTable"))
    named = next(renaming, using).argument(0).string() or between.name
    back = next((each.name for each in _back(known, owner, field)), owner.name)
    ends = {known.physical(f"{back}Id"): owner, known.physical(f"{field.name}Id"): other}
    table = named or known.physical("".join(sorted([owner.name, other.name])))
    yield Model(
        at=field,
        table=table,
        name=table,
        columns=[Column(name=n, is_primary=True, path=field.path, line=field.line) for n in ends],
        links=[Link(to=end, column=name) for name, end in ends.items()],
        context=None if named else Context.IMPLICIT,
    )


FRAMEWORK = Framework("Entity Framework", [Kind.TABLE], read)
