"""TypeORM: entities, and the repositories, managers and query builders that use them."""

from collections.abc import Iterator

from inflection import camelize, underscore

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, Link, Model, TableUse
from codeloupe.inventory.frameworks.javascript.functions import chain, declared
from codeloupe.inventory.frameworks.javascript.models import (
    column,
    inherited_fields,
    options_of,
    target_of,
)
from codeloupe.inventory.model import Column, Context, Kind

_COLUMNS = (
    *("Column", "PrimaryColumn", "PrimaryGeneratedColumn", "ObjectIdColumn", "VersionColumn"),
    *("CreateDateColumn", "UpdateDateColumn", "DeleteDateColumn", "ViewColumn"),
)
_READS = (
    *("find", "findBy", "findOne", "findOneBy", "findOneOrFail", "findOneByOrFail", "findByIds"),
    *("findAndCount", "findAndCountBy", "count", "countBy", "exist", "exists", "existsBy", "sum"),
    *("average", "minimum", "maximum", "preload", "createQueryBuilder"),
)
_WRITES = (
    *("save", "insert", "update", "upsert", "delete", "remove", "softDelete", "softRemove"),
    *("restore", "recover", "increment", "decrement", "clear"),
)
_REPOSITORIES = ("Repository", "TreeRepository", "MongoRepository")
_MAX_HELPERS = 6
_BUILDER_TARGETS = ("from", "into", "update")


def read(project: Project) -> Iterator[Finding]:
    files = project.importing("typeorm")
    is_snake = bool(project.importing("typeorm-naming-strategies"))
    entities = [each.decorated for f in files for each in f.decorators("Entity", "ViewEntity")]
    for entity in entities:
        yield from _entity(entity, is_snake)
    for call in (call for file in files for call in file.calls("EntitySchema")):
        yield _schema(call)
    names = {entity.name for entity in entities}
    for file in project.files("javascript", "epository", "typeorm", *names) if files else ():
        for call in file.calls(*_READS, *_WRITES) if file.called & {*_READS, *_WRITES} else ():
            if call.name == "createQueryBuilder":
                yield from _built(call)
            elif entity := _entity_of(call.receiver) or _managed(call):
                yield TableUse(at=call, table=entity, writes=call.name in _WRITES)
            else:
                for given in dict.fromkeys(_given_entities(call.receiver)):
                    yield TableUse(at=given, table=given.class_of(), writes=call.name in _WRITES)


def _table(entity: Code) -> str:
    decorator = entity.decorator("Entity", "ViewEntity")
    named = decorator.argument(0).string() or options_of(decorator).keyword("name").string()
    return named or underscore(entity.name)


def _entity(entity: Code, is_snake: bool) -> Iterator[Model]:
    columns: list[Column] = []
    links = []
    for field in inherited_fields(entity):
        if decorator := field.decorator(*_COLUMNS):
            columns += _columns(field, decorator, is_snake)
        relation = field.decorator("ManyToOne", "OneToOne", "ManyToMany")
        other, join = target_of(relation.argument(0)), field.decorator("JoinColumn", "JoinTable")
        named = options_of(join).keyword("name").string()
        if relation.name == "ManyToMany":
            links.append(Link(to=other))
            if join:
                far = _table(other) if isinstance(other, Code) else underscore(other)
                table = named or f"{_table(entity)}_{underscore(field.name)}_{far}"
                sides = [Link(to=entity), Link(to=other)]
                yield Model(at=field, table=table, links=sides, context=Context.IMPLICIT)
        elif relation.name == "ManyToOne" or (relation and join):
            key = named or (f"{underscore(field.name)}_id" if is_snake else f"{field.name}Id")
            links.append(Link(to=other, column=key))
            if all(each.name != key for each in columns):
                columns.append(column(field, key, field=field.name))
    yield Model(at=entity, table=_table(entity), columns=columns, links=links)


def _columns(field: Code, decorator: Code, is_snake: bool, depth: int = 0) -> Iterator[Column]:
    options, first = options_of(decorator), decorator.argument(0)
    if first.is_function and isinstance(embedded := target_of(first), Code) and depth < 4:
        for inner in inherited_fields(embedded):
            for each in _columns(inner, inner.decorator(*_COLUMNS), False, depth + 1):
                name = field.name + camelize(each.name)
                yield column(inner, underscore(name) if is_snake else name, each.type, each.field)
    elif decorator:
        name = options.keyword("name").template()
        stated = options.keyword("type").string() or first.string()
        yield column(
            field,
            name or (underscore(field.name) if is_snake else field.name),
            stated or field.declared_type.text,
            field.name,
            decorator.name.startswith("Primary") or options.keyword("primary").is_true,
        )


def _schema(call: Code) -> Model:
    options = options_of(call)
    name = options.keyword("name").template()
    columns = [
        column(
            rule,
            rule.keyword("name").string() or key,
            rule.keyword("type").string() or rule.keyword("type").text,
            key,
            rule.keyword("primary").is_true,
        )
        for key, rule in options.keyword("columns").resolve().keywords.items()
    ]
    relations = options.keyword("relations").keywords.values()
    links = [Link(to=target_of(relation.keyword("target"))) for relation in relations]
    table = options.keyword("tableName").string() or underscore(name)
    return Model(at=call, name=name, table=table, columns=columns, links=links)


def _entity_of(repository: Code) -> Code:
    """The entity of a repository, or of an entity that saves itself."""
    value = declared(repository)
    if value.is_call and value.name == "extend":
        return _entity_of(value.receiver)
    if value.is_call and value.name.removeprefix("get") in _REPOSITORIES:
        return value.argument(0).class_of() or value.argument(0).resolve()
    definition = repository.definition()
    injected = definition.decorator("InjectRepository").argument(0)
    owner = repository.class_of() or value.argument(0).class_of()
    types = [definition.declared_type, *(base for each in owner.lineage() for base in each.bases)]
    for written in types:
        if written.name in _REPOSITORIES:
            arguments = written.type_arguments or written.parent.type_arguments
            injected = injected or next(iter(arguments), written.absent)
    if injected:
        return injected.class_of()
    return owner if owner.extends("BaseEntity") and not value.is_call else _made(repository)


def _given_entities(code: Code, depth: int = 0) -> Iterator[Code]:
    """Where a helper that works on any entity is given one, as in `findOrFail(User, id)`."""
    value = declared(code)
    if depth and value.is_class and value.extends("BaseEntity"):
        yield code
    elif depth < _MAX_HELPERS:
        sources = [value.receiver or value.argument(0)] if value.is_call else value.passed()
        for source in filter(None, sources):
            yield from _given_entities(source, depth + 1)


def _made(code: Code) -> Code:
    owner = code.class_of()
    return owner if owner.extends("BaseEntity") else code.absent


def _managed(call: Code) -> Code:
    """The entity in `manager.find(User)` and `manager.save(user)`."""
    return call.argument(0).class_of() if "manager" in call.receiver.text.lower() else call.absent


def _built(call: Code) -> Iterator[TableUse]:
    steps = chain(call)
    writes = any(step.name in _WRITES for step in steps)
    named = [s.argument(0).class_of() for s in (call, *steps) if s.name in _BUILDER_TARGETS]
    entities = [each for each in named if each] or [_entity_of(call.receiver)]
    for entity in filter(None, [*entities, call.argument(0).class_of()]):
        yield TableUse(at=call, table=entity, writes=writes)


FRAMEWORK = Framework("TypeORM", [Kind.TABLE], read)
