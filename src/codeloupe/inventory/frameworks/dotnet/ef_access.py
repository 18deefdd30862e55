"""The code that reads and writes Entity Framework's entities."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.code.types import chain, element_type, supertypes, type_of
from codeloupe.inventory.findings import Framework, TableUse
from codeloupe.inventory.frameworks.dotnet.common import application_files, member_named
from codeloupe.inventory.frameworks.dotnet.ef_entities import (
    SETS,
    Entities,
    entities,
    is_collection,
    target,
)
from codeloupe.inventory.model import Kind

_CHANGES = tuple(
    verb + many + later
    for verb in ("Add", "Update", "Remove")
    for many in ("", "Range")
    for later in ("", "Async")
)
_WRITING = ("Add", "Update", "Remove", "Delete", "Insert", "ExecuteUpdate", "ExecuteDelete")
_READING = ("Get", "Find", "List", "First", "Single", "Count", "Any", "Query", "Where")
_MAX_STEPS = 24


def read(project: Project) -> Iterator[TableUse]:
    known = entities(project)
    if not known.classes:
        return
    names = sorted({each.name for each in known.sets.values()})
    for file in application_files(project, *(f".{name}" for name in names), "Set<"):
        for mention in file.mentions(*names, "Set"):
            written = (
                mention.parent if mention.name == "Set" and mention.parent.is_call else mention
            )
            is_declared = written.assignment.type == "property_declaration"
            if not is_declared and (entity := _of_set(known, written)):
                yield from _query(known, written, entity)
    for file in application_files(project, "SaveChanges", "Context"):
        yield from _changes(known, file)
    for file in application_files(project, "Repository<"):
        yield from _repository_calls(known, file)
    for file in application_files(project, "Specification<"):
        for call in file.calls("Include"):
            for _, given in supertypes(call.enclosing_class):
                if given and given[0].class_of() in known.classes:
                    field = given[0].class_of().member(member_named(call.argument(0)))
                    yield TableUse(at=call, table=target(field))


def _of_set(known: Entities, code: Code) -> Code:
    """The entity of `db.Orders` or `db.Set<Order>()`."""
    if code.is_call:
        written = code if code.name == "Set" else code.absent
    else:
        written = type_of(code) if code.parent.target != code else code.absent
        written = written if written.name in SETS else code.absent
    entity = element_type(written).class_of() if written.type_arguments else code.absent
    return entity if entity in known.classes else code.absent


def _query(known: Entities, start: Code, entity: Code) -> Iterator[TableUse]:
    links = chain(start.chained)
    writes = any(call.name.startswith(_WRITING) for call in links)
    yield from _uses(known, start, entity, writes)
    included = entity
    for call in links:
        if call.name in ("Include", "ThenInclude"):
            holder = entity if call.name == "Include" else included
            included = target(holder.member(member_named(call.argument(0))))
            yield TableUse(at=call, table=included)


def _entity_of(known: Entities, code: Code) -> Code:
    """Of a row or of rows: by the type, or by the set that they were queried from."""
    for _ in range(_MAX_STEPS):
        declared = element_type(type_of(code)).class_of()
        if entity := _of_set(known, code) or (declared in known.classes and declared):
            return entity
        if code.is_member or code.name == "Select":
            break
        found = code.definition() if code.is_name else code.absent
        code = found.value or found.parent.child("right") or code.receiver or code.child("left")
    return code.absent


def _changes(known: Entities, file: File) -> Iterator[TableUse]:
    """What is given to the context itself, and what is changed in a method that saves."""
    for call in file.calls(*_CHANGES):
        context = type_of(call.receiver)
        if context.name.endswith("DbContext") or context.class_of().extends("DbContext"):
            yield TableUse(at=call, table=_entity_of(known, call.argument(0)), writes=True)
    saving = (call.enclosing_function for call in file.calls("SaveChanges", "SaveChangesAsync"))
    for method in dict.fromkeys(saving):
        for change in method.descendants("assignment_expression"):
            if change.target.is_member:
                entity = _entity_of(known, change.target.receiver)
                yield TableUse(at=change, table=entity, writes=True)
        for call in method.calls(*_CHANGES):
            field = _entity_of(known, call.receiver.receiver).member(call.receiver.name)
            if is_collection(field):
                yield TableUse(at=call, table=target(field), writes=True)


def _repository_calls(known: Entities, file: File) -> Iterator[TableUse]:
    """A generic repository's own code does not say which entity it works on."""
    names = (name for name in file.called if name.startswith((*_WRITING, *_READING)))
    for call in file.calls(*sorted(names)):
        for name, given in supertypes(type_of(call.receiver)):
            if "Repository" in name and given and given[0].class_of() in known.classes:
                writes = call.name.startswith(_WRITING)
                yield from _uses(known, call, given[0].class_of(), writes)
                break


def _uses(known: Entities, at: Code, entity: Code, writes: bool) -> Iterator[TableUse]:
    """What a read-only collection holds can only be saved with its owner."""
    yield TableUse(at=at, table=entity, writes=writes)
    for field in known.properties(entity) if writes else ():
        if is_collection(field) and not field.child("accessors"):
            yield TableUse(at=at, table=target(field), writes=True)


FRAMEWORK = Framework("Entity Framework", [Kind.TABLE], read)
