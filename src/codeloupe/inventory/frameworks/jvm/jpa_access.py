"""The code that reads and writes JPA's entities: repositories, entity managers and JPQL."""

import re
from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.code.types import type_of
from codeloupe.inventory.findings import Finding, Framework, TableUse
from codeloupe.inventory.frameworks.jvm.annotations import class_literal, value
from codeloupe.inventory.frameworks.jvm.common import application_files
from codeloupe.inventory.frameworks.jvm.jpa_entities import (
    Entity,
    attributes,
    entities,
    join_table,
)
from codeloupe.inventory.frameworks.jvm.repositories import (
    COUNTING,
    REMOVING,
    repository_calls,
    writes_by_name,
)
from codeloupe.inventory.frameworks.jvm.sql import sql_uses
from codeloupe.inventory.model import Kind

_MANAGERS = ("EntityManager", "Session", "StatelessSession", "HibernateTemplate")
_MANAGER_METHODS = (
    *("persist", "merge", "remove", "save", "saveOrUpdate", "update", "delete"),
    *("find", "getReference", "get", "load"),
)
_JPQL_CALLS = ("createQuery", "createSelectionQuery", "createMutationQuery")
_PANACHE_CALLS = (
    *("persist", "persistAndFlush", "delete", "deleteAll", "deleteById", "update", "count"),
    *("find", "findAll", "findById", "findByIdOptional", "list", "listAll", "stream", "streamAll"),
)
_TOKEN = re.compile(r"'[^']*'|[\w.]+|\S")


def read(project: Project) -> Iterator[Finding]:
    known = entities(project)
    if not known:
        return
    for call, owner, query in repository_calls(project, known):
        yield from _query(call, query) if query else _by_name(call, known[owner])
    for file in application_files(project, "Query(", "Query\n"):
        yield from _queries(file)
    for file in application_files(project, *_MANAGERS):
        if any("persistence" in module or "hibernate" in module for module in file.modules):
            yield from _manager_calls(file, known)
    active = [owner.name for owner in known if owner.extends("PanacheEntity", "PanacheEntityBase")]
    for file in application_files(project, *active):
        for call in file.calls(*_PANACHE_CALLS):
            owner = type_of(call.receiver).class_of() if call.receiver else call.enclosing_class
            if owner in known:
                yield from _by_name(call, known[owner])


def _by_name(call: Code, entity: Entity) -> Iterator[Finding]:
    if call.name.startswith(COUNTING):
        yield TableUse(at=call, table=entity.table)
        return
    writes = writes_by_name(call)
    cascaded = ("REMOVE",) if call.name.startswith(REMOVING) else ("PERSIST", "MERGE")
    for table in _reached(entity, cascaded if writes else ()):
        yield TableUse(at=call, table=table, writes=writes)


def _reached(start: Entity, operations: tuple[str, ...]) -> list[str]:
    """The tables that a write cascades to. With no operations, those that a load fetches."""
    return start.owner.file.project.remembered(_tables_from, (start, operations), [])


def _tables_from(key: tuple[Entity, tuple[str, ...]]) -> list[str]:
    start, operations = key
    known = entities(start.owner.file.project)
    reached, tables = [start], []
    for entity in reached:
        tables.append(entity.table)
        for attribute in attributes(entity.owner):
            if not attribute.association:
                continue
            follows = attribute.cascades(operations) if operations else attribute.is_eager
            if (follows or operations) and (table := join_table(entity, attribute)):
                tables.append(table)
            if follows and (other := known.get(attribute.target)) and other not in reached:
                reached.append(other)
    return tables


def _manager_calls(file: File, known: dict[Code, Entity]) -> Iterator[Finding]:
    for call in file.calls(*_MANAGER_METHODS):
        receiver = call.receiver
        if (type_of(receiver).name or receiver.name).endswith(_MANAGERS):
            given = class_literal(call.argument(0))
            given = given.argument(0) if given.name == "merge" else given
            if entity := known.get(type_of(given).class_of() or given.class_of()):
                yield from _by_name(call, entity)
    for call in file.calls("from"):  # the criteria API
        if entity := known.get(class_literal(call.argument(0)).class_of()):
            yield TableUse(at=call, table=entity.table)


def _queries(file: File) -> Iterator[Finding]:
    for written in file.decorators("Query", "NativeQuery"):
        yield from _query(written, written)
    for call in file.calls(*_JPQL_CALLS):
        yield from _jpql(call, call.argument(0).template())
    for call in file.calls("createNamedQuery", "getNamedQuery", "namedQuery"):
        named = file.project.shared(_named_queries)
        yield from _jpql(call, named.get(call.argument(0).template(), ""))


def _named_queries(project: Project) -> dict[str, str]:
    return {
        written.keyword("name").template(): written.keyword("query").template()
        for file in project.files("jvm", "NamedQuery(")
        for written in file.calls("NamedQuery")
    }


def _query(at: Code, written: Code) -> Iterator[Finding]:
    text = value(written).template()
    if not (written.name == "NativeQuery" or written.keyword("nativeQuery").is_true):
        yield from _jpql(at, text)
    else:
        yield from sql_uses(at, text)


def _jpql(at: Code, query: str) -> Iterator[Finding]:
    """JPQL names entities after `from`, `update` and commas, and their fields after `join`."""
    known = entities(at.file.project)
    by_name = {entity.name: entity for entity in known.values()}
    tokens = [token for token in _TOKEN.findall(query) if token.lower() not in ("as", "fetch")]
    writes = bool(tokens) and tokens[0].lower() in ("update", "delete", "insert")
    aliases: dict[str, Entity] = {}
    for before, token, alias in zip(tokens, tokens[1:], [*tokens[2:], ""], strict=False):
        if before.lower() not in ("from", "join", "update", "delete", "into", ","):
            continue
        start, _, last = token.rpartition(".")
        entity = by_name.get(last)
        if before.lower() == "join" and (outer := aliases.get(start)):
            for attribute in attributes(outer.owner):
                if attribute.name == last:
                    entity = known.get(attribute.target)
                    if table := join_table(outer, attribute):
                        yield TableUse(at=at, table=table)
        if entity:
            aliases[alias] = entity
            yield TableUse(at=at, table=entity.table, writes=writes)
            writes = False


FRAMEWORK = Framework("JPA", [Kind.TABLE], read)
