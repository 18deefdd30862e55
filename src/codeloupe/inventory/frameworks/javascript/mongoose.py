"""Mongoose: each model's collection counts as a table."""

from collections.abc import Iterator

from inflection import pluralize

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, Link, Model, TableUse, gap
from codeloupe.inventory.frameworks.javascript.functions import declared
from codeloupe.inventory.frameworks.javascript.models import (
    column,
    inherited_fields,
    options_of,
    target_of,
)
from codeloupe.inventory.model import Kind

_READS = (
    *("find", "findOne", "findById", "count", "countDocuments", "estimatedDocumentCount"),
    *("exists", "distinct", "aggregate", "paginate"),
)
_WRITES = (
    *("create", "save", "insertMany", "update", "updateOne", "updateMany", "replaceOne", "remove"),
    *("deleteOne", "deleteMany", "findByIdAndUpdate", "findByIdAndDelete", "findByIdAndRemove"),
    *("findOneAndUpdate", "findOneAndDelete", "findOneAndRemove", "findOneAndReplace", "bulkWrite"),
)


def read(project: Project) -> Iterator[Finding]:
    files = project.importing("mongoose", "@nestjs/mongoose")
    for file in files:
        for call in file.calls("model"):
            if len(call.arguments) > 1:
                yield _model(call)
        for call in file.calls("forFeature"):
            yield from filter(None, (_decorated(each.resolve()) for each in call.argument(0).items))
    calls = (f".{name}(" for name in (*_READS, *_WRITES))
    for file in project.files("javascript", *calls) if files else ():
        for call in file.calls(*_READS, *_WRITES):
            if model := _model_of(call.receiver):
                yield TableUse(at=call, table=model, writes=call.name in _WRITES)


def _model(call: Code) -> Finding:
    name, schema = call.argument(0).string(), call.argument(1).resolve()
    if name is None:
        return gap(Kind.TABLE, "The name of this model is not known.", call)
    fields = schema.argument(0).resolve().keywords if schema.is_call else schema.keywords
    stated = call.argument(2) or schema.argument(1).resolve().keyword("collection")
    return _collection(call, name, stated, {key: (rule, rule) for key, rule in fields.items()})


def _decorated(entry: Code) -> Model | None:
    """An entry of `MongooseModule.forFeature`."""
    owner = entry.keyword("schema").resolve().argument(0).class_of()
    if not owner:
        return None
    written = entry.keyword("name")
    stated = entry.keyword("collection") or options_of(owner.decorator("Schema")).keyword(
        "collection"
    )
    props = ((field, field.decorator("Prop")) for field in inherited_fields(owner))
    fields = {field.name: (field, prop.argument(0)) for field, prop in props if prop}
    return _collection(owner, written.string() or owner.name, stated, fields)


def _collection(at: Code, name: str, stated: Code, fields: dict[str, tuple[Code, Code]]) -> Model:
    columns, links = [column(at, "_id", "ObjectId", is_primary=True)], []
    for key, (place, written) in fields.items():
        rule = next(iter(written.items), written)
        kind = (rule.keyword("type") or rule).name or place.declared_type.text
        columns.append(column(place, key, kind + "[]" * written.is_list))
        if other := rule.keyword("ref"):
            links.append(Link(to=target_of(other), column=key))
    table = stated.string() or pluralize(name.lower())
    return Model(at=at, name=name, table=table, columns=columns, links=links)


def _model_of(code: Code, depth: int = 0) -> Code | str:
    """The model that an expression is, or is a document of."""
    if injected := code.definition().decorator("InjectModel").argument(0):
        return injected.string() or injected.receiver.class_of()
    value = code.resolve()
    if value.type == "binary_expression":  # `models.User || model("User", schema)`
        value = value.child("right")
    if value.is_call and value.name == "model":
        return value.argument(0).string() or ""
    if not value.is_call or depth > 4:
        return ""
    if value.type == "new_expression":
        return _model_of(value.callee, depth + 1)
    is_document = declared(code) != code and bool(value.receiver)
    return _model_of(value.receiver, depth + 1) if is_document or depth else ""


FRAMEWORK = Framework("Mongoose", [Kind.TABLE], read)
