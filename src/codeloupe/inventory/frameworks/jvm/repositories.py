"""Repositories whose methods a framework implements, as those of Spring Data and Panache."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.code.types import is_interface, supertypes, type_of
from codeloupe.inventory.frameworks.jvm.common import application_files

# A method's first word says what it does.
SAVING = ("save", "persist", "merge", "update", "insert", "create")
REMOVING = ("delete", "remove")
LOADING = ("find", "read", "get", "query", "search", "stream", "list", "load")
COUNTING = ("count", "exists")
_PREFIXES = (*SAVING, *REMOVING, *LOADING, *COUNTING)
_BASES = ("Repository", "RepositoryBase", "AbstractDAO")
_GENERIC_CLASS = re.compile(r"\bclass \w+\s*<")


class RepositoryCall(NamedTuple):
    at: Code
    entity: Code
    query: Code
    """The method's `@Query`, if it has one."""


def writes_by_name(call: Code) -> bool:
    return call.name.startswith((*SAVING, *REMOVING))


def repository_calls(project: Project, entities: Collection[Code]) -> Iterator[RepositoryCall]:
    repositories = {}
    derived = set()  # the framework implements what these declare
    if not entities:
        return
    generic = {each.name for each in _generic_stores(project)}
    bases = ("Repository", "RepositoryBase", "Dao", "DAO", *generic)
    for file in application_files(project, *(f"{name}<" for name in bases)):
        for owner in file.classes:
            for name, given in supertypes(owner):
                stored = [each.class_of() for each in given if each.class_of() in entities]
                if stored and (name.endswith(_BASES) or name in generic):
                    repositories[owner] = stored[0]
                    if is_interface(owner) and name.endswith(_BASES):
                        derived.add(owner)
    for file in application_files(project, *(each.name for each in repositories)):
        yield from _calls(file, repositories, derived)


def _generic_stores(project: Project) -> Iterator[Code]:
    """The source's own `Base<T>` around a repository or an entity manager, and its interfaces."""
    for file in application_files(project, "Repository<", "EntityManager "):
        for owner in file.classes if _GENERIC_CLASS.search(file.text) else ():
            if owner.child("(type_parameters)"):
                yield from owner.lineage()


def _calls(
    file: File, repositories: dict[Code, Code], derived: set[Code]
) -> Iterator[RepositoryCall]:
    for call in _candidates(file, repositories):
        is_own = call.receiver.text in ("", "super")
        owner = call.enclosing_class if is_own else type_of(call.receiver).class_of()
        if owner not in repositories:
            continue
        holders = owner.lineage()[call.receiver.text == "super" :]
        method = next(filter(None, (each.member(call.name) for each in holders)), call.absent)
        query = method.decorator("Query", "NativeQuery")
        is_derived = owner in derived and not method.child("body", "(function_body)")
        is_general = not method or method.enclosing_class.child("(type_parameters)")
        if query or (call.name.startswith(_PREFIXES) and (is_derived or is_general)):
            yield RepositoryCall(call, repositories[owner], query)


def _candidates(file: File, repositories: Collection[Code]) -> Iterator[Code]:
    """The calls on what a file declares as a repository, and those in a repository itself."""
    written = file.mentions(*(each.name for each in repositories if each.name in file.text))
    declared = (each.parent.child("declarator") or each.parent for each in written)
    for mention in file.mentions(*{each.name for each in declared if each.declared_type}):
        holder = (
            mention.parent
            if mention.parent.is_call and mention.parent.name == mention.name
            else mention
        )
        if holder.parent.receiver == holder:
            yield holder.parent
    for owner in repositories:
        if owner.file is file:
            calls = owner.calls(*(name for name in file.called if name.startswith(_PREFIXES)))
            yield from (call for call in calls if call.receiver.text in ("", "super", "this"))
