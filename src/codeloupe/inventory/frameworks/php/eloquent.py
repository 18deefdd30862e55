"""Eloquent's models and Laravel's tables, and the code that reads and writes them."""

from collections.abc import Iterator
from dataclasses import replace

from inflection import pluralize, underscore

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.code.types import chain
from codeloupe.inventory.findings import Finding, Framework, Link, Model, TableUse
from codeloupe.inventory.frameworks.common import unread
from codeloupe.inventory.frameworks.php.classes import class_named, property_of
from codeloupe.inventory.frameworks.php.migrations import schema_of
from codeloupe.inventory.frameworks.records import Records, Related, Vocabulary
from codeloupe.inventory.model import Context, Kind
from codeloupe.languages.dialect import words

_PIVOTS = ("Pivot", "MorphPivot")
_BASES = ("Model", "Authenticatable", "Eloquent", *_PIVOTS)
_RELATIONS = words(
    "belongsTo belongsToMany hasOne hasMany hasOneThrough hasManyThrough morphOne morphMany "
    "morphToMany morphedByMany"
)
_OF_THE_FRAMEWORK = words(
    "migrations cache cache_locks jobs job_batches failed_jobs sessions password_resets "
    "password_reset_tokens personal_access_tokens"
)
_VOCABULARY = Vocabulary(
    reads=words(
        "all get find findOrFail findMany first firstOrFail firstWhere firstOrNew sole where "
        "whereIn whereHas whereNull whereNotNull with withCount withTrashed select orderBy "
        "orderByDesc latest oldest paginate simplePaginate cursorPaginate pluck count sum max "
        "exists chunk limit take fresh refresh load"
    ),
    writes=words(
        "save saveQuietly saveMany create createMany forceCreate update updateOrCreate "
        "updateOrInsert firstOrCreate insert insertGetId upsert delete forceDelete destroy "
        "restore increment decrement touch truncate"
    ),
    makes=words("query newQuery make fill forceFill when"),
    links=words("attach detach sync syncWithoutDetaching toggle updateExistingPivot"),
)


def read(project: Project) -> Iterator[Finding]:
    yield from unread(project.files("php"), {Kind.TABLE: ("Doctrine\\ORM",)})
    schema = schema_of(project)
    files = [file for file in project.files("php") if not file.is_test]
    models = _models(project)
    relations = {model: dict(_relations(model)) for model in models}
    for model, own in relations.items():
        links = [
            Link(to=other, column=_foreign_key(call))
            for call, other in own.items()
            if call.name.startswith("belongsTo")
        ]
        table = property_of(model, "table").string() or pluralize(underscore(model.name))
        # A pivot's table is named by the relation that uses it.
        if table in schema or property_of(model, "table") or not model.extends(*_PIVOTS):
            yield Model(at=model, table=table, links=links)
    for each in schema.tables():
        yield replace(each, context=Context.IMPLICIT) if each.name in _OF_THE_FRAMEWORK else each
    yield from schema.gaps
    named = {
        model: {call.enclosing_function.name: _related(model, call, to) for call, to in own.items()}
        for model, own in relations.items()
    }
    methods = (method.name for model in models for method in model.methods)
    scopes = {name[5:6].lower() + name[6:] for name in methods if name.startswith("scope")}
    user = next((model for model in models if model.name == "User"), None)
    records = Records(_VOCABULARY, named, scopes, lambda code: _source_of(code, user))
    for file in files:
        if "migrations/" not in file.path:
            yield from records.uses(file) if models else ()
            yield from _built_queries(file)


def _models(project: Project) -> list[Code]:
    """A base that others extend, and that names no table, has none."""
    files = project.files("php", "Eloquent", "Foundation\\Auth\\User")
    direct = [c for f in files if not f.is_test for c in f.classes if c.extends(*_BASES)]
    found = list(dict.fromkeys(m for c in direct for m in (c, *project.subclasses(c))))
    found = [each for each in found if not each.child("(abstract_modifier)")]
    bases = {base for each in found for base in each.lineage()[1:]}
    own = [each for each in found if each not in bases or not each.name.endswith("Model")]
    return sorted(own, key=lambda each: len(each.lineage()))


def _relations(model: Code) -> Iterator[tuple[Code, Code]]:
    for call in (call for holder in model.lineage() for call in holder.calls(*_RELATIONS)):
        if other := class_named(call.argument(0, "related")):
            yield call, other


def _related(model: Code, call: Code, other: Code) -> Related:
    if call.name != "belongsToMany":
        return Related(other)
    usual = "_".join(sorted(underscore(each.name) for each in (model, other)))
    return Related(other, call.argument(1, "table").string() or usual)


def _foreign_key(call: Code) -> str:
    if call.name != "belongsTo":
        return ""
    stated = call.argument(1, "foreignKey").string()
    return stated or f"{underscore(call.enclosing_function.name)}_id"


def _source_of(code: Code, user: Code | None) -> Code:
    if code.is_call and code.name == "user" and code.receiver.name in ("Auth", "auth", "$request"):
        return user or code.absent
    if code.type == "object_creation_expression":
        return code.callee.class_of()
    if code.is_call or code.is_member:
        return code.absent
    found = code.definition()
    return found.value if found.value and not found.is_parameter else code.class_of()


def _built_queries(file: File) -> Iterator[TableUse]:
    for call in file.calls("table") if "DB::" in file.text else ():
        if "DB" in (call.receiver.name, call.receiver.receiver.name):
            writes = any(step.name in _VOCABULARY.writes for step in chain(call))
            yield TableUse(at=call, table=call.argument(0).template().split(" ")[0], writes=writes)


FRAMEWORK = Framework("Eloquent", [Kind.TABLE], read)
