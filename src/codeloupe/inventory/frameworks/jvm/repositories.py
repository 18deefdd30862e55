"""Repositories whose methods a framework implements, as those of Spring Data and Panache."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.code.types import is_interface, supertypes, type_of

# A method's first word says what it does.
SAVING = ("save", "persist", "merge", "update", "insert")
REMOVING = ("delete", "remove")
LOADING = ("find", "read", "get", "query", "search", "stream", "list", "load")
COUNTING = ("count", "exists")
_PREFIXES = (*SAVING, *REMOVING, *LOADING, *COUNTING)
_BASES = ("Repository", "RepositoryBase", "AbstractDAO")


class RepositoryCall(NamedTuple):
    at: Code
    entity: Code
    query: Code
    """The method's `@Query`, if it has one."""


def writes_by_name(call: Code) -> bool:
    return call.name.startswith((*SAVING, *REMOVING))


def application_files(project: Project, *mentioning: str) -> list[File]:
    files = project.files("jvm", *mentioning) if mentioning else []
    return [file for file in files if not file.is_test]


def repository_calls(project: Project, entities: Collection[Code]) -> Iterator[RepositoryCall]:
    repositories = {}
    for file in application_files(project, "Repository<", "RepositoryBase<", "Dao<", "DAO<"):
        for owner in file.classes if entities else ():
            for name, given in supertypes(owner):
                if name.endswith(_BASES) and given and given[0].class_of() in entities:
                    repositories[owner] = given[0].class_of()
    for file in application_files(project, *(each.name for each in repositories)):
        yield from _calls(file, repositories)


def _calls(file: File, repositories: dict[Code, Code]) -> Iterator[RepositoryCall]:
    declared = {m.name for each in repositories if each.name in file.text for m in each.methods}
    names = [
        name for name in file.names | file.called if name in declared or name.startswith(_PREFIXES)
    ]
    for mention in file.mentions(*sorted(names)):
        call = mention.parent if mention.parent.is_call and not mention.receiver else mention
        if not (call.is_call or call.receiver) or call.name != mention.name:
            continue
        owner = type_of(call.receiver).class_of() if call.receiver else call.enclosing_class
        if owner not in repositories:
            continue
        method = owner.member(call.name)
        query = method.decorator("Query", "NativeQuery")
        is_derived = is_interface(owner) and not method.child("body", "(function_body)")
        if query or (call.name.startswith(_PREFIXES) and (is_derived or not method)):
            yield RepositoryCall(call, repositories[owner], query)
