"""Active Record's models and tables, and the code that reads and writes them."""

from collections.abc import Iterator
from dataclasses import replace

from inflection import camelize, pluralize, singularize, underscore

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, Link, Model
from codeloupe.inventory.frameworks.records import Records, Related, Vocabulary
from codeloupe.inventory.frameworks.ruby import classes
from codeloupe.inventory.frameworks.ruby.migrations import schema_of
from codeloupe.inventory.model import Context, Kind
from codeloupe.languages.dialect import words

_ASSOCIATIONS = ("belongs_to", "has_one", "has_many", "has_and_belongs_to_many")
_OF_THE_FRAMEWORK = (
    *("active_storage_", "action_text_", "action_mailbox_", "solid_queue_", "solid_cache_"),
    *("solid_cable_", "good_job", "delayed_jobs", "schema_migrations", "ar_internal_metadata"),
)
_VOCABULARY = Vocabulary(
    reads=words(
        "all where find find_by find_by! find_each find_in_batches find_or_initialize_by first "
        "last take order joins left_joins includes preload eager_load select pluck count sum "
        "exists? limit group distinct paginate page maximum minimum average find_by_sql reload"
    ),
    writes=words(
        "save save! create create! update update! update_all update_attribute update_attributes "
        "update_column update_columns destroy destroy! destroy_all destroy_by delete delete_all "
        "delete_by insert insert_all upsert upsert_all increment! decrement! toggle! touch "
        "find_or_create_by find_or_create_by! create_or_find_by first_or_create first_or_create!"
    ),
    makes=words("new build unscoped not or lock"),
    links=words("push delete destroy delete_all destroy_all clear"),
    finders=("find_by_",),
)


def read(project: Project) -> Iterator[Finding]:
    schema = schema_of(project)
    files = [file for file in project.files("ruby") if not file.is_test]
    defined = (classes.defined_in(file) for file in files if "models/" in file.path)
    tables = {each: table for each in defined if (table := _table_of(each))}
    relations = {model: dict(_relations(model)) for model in tables}
    # A subclass shares its parent's table, and the parent is that table's model.
    for model in sorted(tables, key=lambda each: len(classes.lineage(each))):
        links = [
            Link(to=other, column=_foreign_key(call))
            for call, other in relations[model].items()
            if call.name in ("belongs_to", "has_and_belongs_to_many")
        ]
        yield Model(at=model, table=tables[model], links=links)
    for made in schema.tables():
        is_implicit = made.name.startswith(_OF_THE_FRAMEWORK)
        yield replace(made, context=Context.IMPLICIT) if is_implicit else made
    yield from schema.gaps
    named = {model: dict(_by_name(model, own, tables)) for model, own in relations.items()}
    declared = (each for model in tables for each in classes.declarations(model))
    scopes = {each.argument(0).template() for each in declared if each.name == "scope"}
    records = Records(_VOCABULARY, named, scopes, _source_of)
    for file in files if tables else ():
        if "migrate/" not in file.path:
            yield from records.uses(file)


def _table_of(definition: Code) -> str:
    lineage = classes.lineage(definition)
    if not (
        lineage and classes.base_name(lineage[-1]).endswith(("Record::Base", "ApplicationRecord"))
    ):
        return ""
    concrete = [each for each in lineage if not _is_abstract(each)]
    if definition not in concrete:
        return ""
    stated = (classes.assigned(each, "table_name").string() for each in lineage)
    *modules, name = classes.full_name(concrete[-1]).split("::")
    return next(filter(None, stated), "") or _prefix(modules, definition) + pluralize(
        underscore(name)
    )


def _is_abstract(definition: Code) -> bool:
    is_marked = any(e.name == "primary_abstract_class" for e in classes.statements(definition))
    return is_marked or classes.assigned(definition, "abstract_class").is_true


def _prefix(modules: list[str], near: Code) -> str:
    """That of the module around a model, or the name of the model around it."""
    holder = classes.class_named("::" + "::".join(modules), near)
    if holder.is_class and (table := _table_of(holder)):
        return f"{singularize(table)}_"
    body = classes.statements(classes.method_named(holder, "table_name_prefix"))
    return (body[-1].string() or "") if body else ""


def _relations(model: Code) -> Iterator[tuple[Code, Code]]:
    for holder in classes.lineage(model):
        for call in classes.declarations(holder):
            if call.name in _ASSOCIATIONS and not call.keyword("polymorphic"):
                name = (call.keyword("source") or call.argument(0)).template()
                name = name if call.name in ("belongs_to", "has_one") else singularize(name)
                name = call.keyword("class_name").string() or camelize(name)
                is_own = name == model.child("name").name
                other = model if is_own else classes.class_named(name, model)
                if other or call.keyword("through"):
                    yield call, other


def _by_name(
    model: Code, relations: dict[Code, Code], tables: dict[Code, str]
) -> Iterator[tuple[str, Related]]:
    models = {call.argument(0).template(): other for call, other in relations.items()}
    for call, other in relations.items():
        join: Code | str = models.get(call.keyword("through").template(), "")
        if call.name == "has_and_belongs_to_many":
            ends = sorted([tables[model], tables.get(other, "")])
            join = call.keyword("join_table").string() or "_".join(ends)
        yield call.argument(0).template(), Related(other, join)


def _foreign_key(call: Code) -> str:
    if call.name != "belongs_to":
        return ""
    return call.keyword("foreign_key").string() or f"{call.argument(0).template()}_id"


def _source_of(code: Code) -> Code:
    if code.type in ("constant", "scope_resolution"):
        return classes.class_named(code.text, code)
    if code.type == "self":
        return code.enclosing_class
    if code.text == "current_user":
        return classes.class_named("::User", code)
    if code.type == "instance_variable":
        for scope in (code.enclosing_function, code.enclosing_class):
            for mention in scope.mentions(code.text):
                if mention.parent.target == mention:
                    return mention.parent.value
    if code.type != "identifier":
        return code.absent
    found = code.definition()
    loop = found.enclosing_function.parent if found.is_parameter else code.absent
    return loop.receiver if loop.name in ("each", "find_each") else found.value


FRAMEWORK = Framework("Active Record", [Kind.TABLE], read)
