"""Sequelize: models from `define`, `init` and decorators, their associations and their use."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from inflection import pluralize, underscore

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import Finding, Framework, Link, Model, TableUse, gap
from codeloupe.inventory.frameworks.javascript.functions import declared
from codeloupe.inventory.frameworks.javascript.models import (
    column,
    inherited_fields,
    options_of,
    target_of,
)
from codeloupe.inventory.model import Column, Context, Kind

_FINDS = ("findAll", "findOne", "findByPk", "findById", "findAndCountAll", "findOrCreate", "create")
_READS = (*_FINDS, "count", "max", "min", "sum", "reload")
_WRITES = (
    *("create", "bulkCreate", "update", "upsert", "destroy", "findOrCreate", "increment"),
    *("decrement", "restore", "truncate", "save"),
)
_ASSOCIATIONS = ("belongsTo", "hasOne", "hasMany", "belongsToMany")


def read(project: Project) -> Iterator[Finding]:
    importers = project.importing("sequelize", "sequelize-typescript", "@sequelize/core")
    if not importers:
        return
    defaults = _defaults(project)
    models: dict[str, Model] = {}
    for file in project.files("javascript", "equelize", "DataTypes"):
        for model in _models(file, defaults):
            if "{" in model.table:
                yield gap(Kind.TABLE, "The name of this model is not known.", model.at)
            else:
                models.setdefault(model.name.lower(), model)
    links = defaultdict(list)
    for file in project.files("javascript", *_ASSOCIATIONS):
        for call in file.calls(*_ASSOCIATIONS):
            for holder, link in _association(call, models):
                links[holder].append(link)
    for name, model in models.items():
        own = links.pop(name, [])
        known = {each.name for each in model.columns} | {""}
        keys = [column(_code(model), link.column) for link in own if link.column not in known]
        yield replace(model, links=[*model.links, *own], columns=[*model.columns, *keys])
    for file in project.files("javascript", *(f".{name}(" for name in (*_READS, *_WRITES))):
        for call in file.calls(*_READS, *_WRITES) if models else ():
            yield from _uses(call, models)
    yield from _join_tables(project, models)


def _code(model: Model) -> Code:
    assert isinstance(model.at, Code)
    return model.at


def _defaults(project: Project) -> dict[str, Code]:
    """The `define` options of the connection."""
    files = project.files("javascript", "define:")
    entries = (name.parent.child("value") for file in files for name in file.mentions("define"))
    known = (e for e in entries if e.keyword("freezeTableName", "underscored", "timestamps"))
    return next((entry.keywords for entry in known), {})


def _models(file: File, defaults: dict[str, Code]) -> Iterator[Model]:
    for call in file.calls("define", "init"):
        owner = call.enclosing_class if call.receiver.text == "super" else call.receiver.class_of()
        is_class = call.name == "init"
        attributes, options = (call.argument(n + (not is_class)).resolve() for n in (0, 1))
        if call.receiver and (owner.extends("Model") if is_class else attributes.is_record):
            settings = defaults | options.keywords
            stated = options.keyword("modelName") if is_class else call.argument(0)
            name = stated.template() or owner.name
            columns = [_column(key, rule, settings) for key, rule in attributes.keywords.items()]
            links = [
                Link(to=target_of(target), column=_stored(key, settings))
                for key, rule in attributes.keywords.items()
                if (target := rule.keyword("references").keyword("model"))
            ]
            yield _model(owner if is_class else call, name, settings, columns, links)
    for table in file.decorators("Table"):
        yield _decorated(table.decorated, defaults | options_of(table).keywords)


def _decorated(owner: Code, settings: dict[str, Code]) -> Model:
    columns, links = [], []
    for field in inherited_fields(owner):
        if stated := field.decorator("Column", "Attribute", "CreatedAt", "UpdatedAt", "DeletedAt"):
            found = _column(field.name, options_of(stated) or field, settings)
            is_primary = found.is_primary or bool(field.decorator("PrimaryKey"))
            kind = found.type if options_of(stated) else field.declared_type.text
            columns.append(replace(found, is_primary=is_primary, type=kind))
        if key := field.decorator("ForeignKey"):
            name = columns[-1].name if stated else field.name
            links.append(Link(to=target_of(key.argument(0)), column=name))
        if many := field.decorator("BelongsToMany"):
            links.append(Link(to=target_of(many.argument(0))))
    name = settings["modelName"].template() if "modelName" in settings else owner.name
    return _model(owner, name, settings, columns, links)


def _is_on(settings: dict[str, Code], option: str, default: bool = False) -> bool:
    return settings[option].is_true if option in settings else default


def _stored(name: str, settings: dict[str, Code]) -> str:
    return underscore(name) if _is_on(settings, "underscored") else name


def _column(key: str, rule: Code, settings: dict[str, Code]) -> Column:
    kind = (rule.keyword("type") or rule).name
    name = rule.keyword("field").string() or _stored(key, settings)
    return column(rule, name, kind, key, rule.keyword("primaryKey").is_true)


def _model(
    at: Code, name: str, settings: dict[str, Code], columns: list[Column], links: list[Link]
) -> Model:
    table = name if _is_on(settings, "freezeTableName") else _stored(pluralize(name), settings)
    if not any(each.is_primary or each.name == "id" for each in columns):
        columns = [column(at, "id", "INTEGER", is_primary=True), *columns]
    stamps = ["createdAt", "updatedAt"] if _is_on(settings, "timestamps", True) else []
    for stamp in stamps + ["deletedAt"] * _is_on(settings, "paranoid"):
        stated = settings.get(stamp, at.absent)
        if stated.text != "false" and all(each.field != stamp for each in columns):
            columns.append(column(at, stated.string() or _stored(stamp, settings), "DATE", stamp))
    table = settings["tableName"].template() if "tableName" in settings else table
    return Model(at=at, name=name, table=table, columns=columns, links=links)


def _model_of(code: Code, models: dict[str, Model]) -> Model | None:
    """Models are mostly handed around in an object that is filled in a loop, so names count."""
    while code.is_call and code.name in ("scope", "unscoped", "schema"):
        code = code.receiver
    if code.is_call and code.name == "model":
        return models.get(code.argument(0).template().lower())
    places = (code.resolve(), code.class_of(), code.definition().declared_type.class_of())
    known = next((model for model in models.values() if model.at in places), None)
    if known or code.is_call:
        return known
    value = declared(code)
    if value.is_call and value.name in (*_FINDS, "build"):
        return _model_of(value.receiver, models)
    names = (name.lower() for name in (value.name, code.name))
    spellings = (each for n in names for each in (n, n.removesuffix("model"), n.removesuffix("s")))
    return next((models[name] for name in spellings if name in models), None)


def _association(call: Code, models: dict[str, Model]) -> Iterator[tuple[str, Link]]:
    source, target = _model_of(call.receiver, models), _model_of(call.argument(0), models)
    if not (source and target):
        return
    if call.name == "belongsToMany":
        yield source.name.lower(), Link(to=target.name)
        return
    holder, other = (source, target) if call.name == "belongsTo" else (target, source)
    options = options_of(call)
    stated = options.keyword("foreignKey")
    alias = options.keyword("as").string() if call.name == "belongsTo" else None
    key = (stated.keyword("name") or stated).string() or f"{alias or other.name}Id"
    is_snake = any(each.name == underscore(each.field) != each.field for each in holder.columns)
    yield holder.name.lower(), Link(to=other.name, column=underscore(key) if is_snake else key)


def _join_tables(project: Project, models: dict[str, Model]) -> Iterator[Model]:
    tables = {model.table.lower() for model in models.values()}
    for file in project.files("javascript", "belongsToMany"):
        for call in file.calls("belongsToMany"):
            through = options_of(call).keyword("through").string()
            sides = (_model_of(side, models) for side in (call.receiver, call.argument(0)))
            if through and through.lower() not in {*models, *tables}:
                links = [Link(to=side.name) for side in sides if side]
                yield Model(at=call, table=through, links=links, context=Context.IMPLICIT)


def _uses(call: Code, models: dict[str, Model]) -> Iterator[TableUse]:
    if model := _model_of(call.receiver, models):
        yield TableUse(at=call, table=model.name, writes=call.name in _WRITES)
        included = options_of(call).keyword("include")
        for each in included.items or [included] if included else ():
            if other := _model_of(each.resolve().keyword("model") or each, models):
                yield TableUse(at=each, table=other.name)


FRAMEWORK = Framework("Sequelize", [Kind.TABLE], read)
