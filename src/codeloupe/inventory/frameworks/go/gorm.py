"""GORM's models, and the code that reads and writes them."""

from collections.abc import Iterator

from inflection import pluralize, underscore

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import Finding, Framework, Link, Model, TableUse, gap
from codeloupe.inventory.frameworks.common import unread
from codeloupe.inventory.frameworks.go.configuration import configured
from codeloupe.inventory.frameworks.go.values import (
    Field,
    elements,
    fields,
    given_to,
    is_list_type,
    made_by,
    method_of,
    struct_of,
)
from codeloupe.inventory.model import Column, Context, Kind

_MODULES = ("gorm.io/gorm", "github.com/jinzhu/gorm")
_UNREAD = (
    *("entgo.io/ent", "xorm.io/xorm", "github.com/go-xorm/xorm", "github.com/uptrace/bun"),
    *("github.com/go-pg/pg", "go.mongodb.org/mongo-driver", "github.com/gobuffalo/pop"),
)
_READS = ("First", "Last", "Take", "Find", "FindInBatches", "FirstOrInit", "Related")
_READS_OF_CHAIN = ("Count", "Pluck", "Scan", "Rows", "Row")
_WRITES = ("Create", "CreateInBatches", "Save", "Delete", "FirstOrCreate", "Updates")
_WRITES_OF_CHAIN = ("Update", "UpdateColumn", "UpdateColumns")
_BASE_COLUMNS = {"ID": "uint", "CreatedAt": "Time", "UpdatedAt": "Time", "DeletedAt": "Time"}
_MAX_EMBEDDING = 5


def read(project: Project) -> Iterator[Finding]:
    yield from unread(project.files("go"), {Kind.TABLE: _UNREAD})
    importers = project.importing(*_MODULES)
    if not importers:
        return
    files = [file for file in project.files("go") if not file.is_test]
    uses = [use for file in files for use in _uses(file)]
    used = [use.table for use in uses if isinstance(use.table, Code)]
    migrated = list(_migrated(files))
    models = list(dict.fromkeys([*migrated, *_declared(files, by_tag=not migrated), *used]))
    naming = _Naming(importers)
    for place in naming.computed[:1]:
        yield gap(Kind.TABLE, "The prefix of the tables' names is computed.", place)
    for model in models:
        related = [struct_of(f.type) for f, _ in _own_fields(model) if _is_relation(f)]
        models += [each for each in dict.fromkeys(related) if each not in models]
        yield from _model(model, naming)
    yield from uses


class _Naming:
    def __init__(self, files: list[File]) -> None:
        self._prefix, self._is_singular = "", False
        self.computed: list[Code] = []
        """Where a prefix is set that the code does not spell out."""
        for file in (file for file in files if not file.is_test):
            for strategy in file.calls("NamingStrategy"):
                prefix = configured(strategy.keyword("TablePrefix"))
                self._prefix = prefix if isinstance(prefix, str) else ""
                self.computed += [prefix] if prefix and isinstance(prefix, Code) else []
                self._is_singular = strategy.keyword("SingularTable").is_true
            self.computed += file.mentions("DefaultTableNameHandler")
            self._is_singular |= any(c.argument(0).is_true for c in file.calls("SingularTable"))

    def model(self, struct: Code, columns: list[Column], links: list[Link]) -> Model:
        return Model(
            at=struct,
            table=self._table(struct),
            columns=columns,
            links=links,
            may_have_prefix=bool(self.computed) and not _stated_name(struct),
        )

    def _table(self, model: Code) -> str:
        if stated := _stated_name(model):
            return stated.template()
        name = underscore(model.name)
        return self._prefix + (name if self._is_singular else pluralize(name))


def _stated_name(model: Code) -> Code:
    return next(iter(method_of(model, "TableName").returns), model.absent)


def _migrated(files: list[File]) -> Iterator[Code]:
    for file in files:
        for call in file.calls("AutoMigrate", "CreateTable"):
            given = [each for a in call.arguments for each in elements(a) if not struct_of(a)]
            yield from filter(None, map(struct_of, [*call.arguments, *given]))


def _declared(files: list[File], *, by_tag: bool) -> list[Code]:
    """The structs that say that they are models, without those that only lend their fields."""
    signs = ("gorm", "TableName")
    structs = [c for file in files if any(s in file.text for s in signs) for c in file.classes]
    lending = {struct_of(f.type) for struct in structs for f in fields(struct) if _is_embedded(f)}
    return [
        struct
        for struct in structs
        if method_of(struct, "TableName") or (struct not in lending and _has_key(struct, by_tag))
    ]


def _has_key(struct: Code, by_tag: bool) -> bool:
    """Forms copy a model's tags, so a tag counts only if the source lists no models itself."""
    if any(not f.name and method_of(struct_of(f.type), "TableName") for f in fields(struct)):
        return False  # it adds to a model what a query joins to it
    own = [field for field, _ in _own_fields(struct)]
    return any(_is_base(field) or (by_tag and "primarykey" in _settings(field)) for field in own)


def _settings(field: Field) -> dict[str, str]:
    pairs = (each.partition(":") for each in field.tags.get("gorm", "").split(";"))
    return {key.strip().lower().replace("_", ""): value.strip() for key, _, value in pairs}


def _is_base(field: Field) -> bool:
    return not field.name and field.type.origin.endswith("gorm.Model")


def _is_embedded(field: Field) -> bool:
    return not field.name or "embedded" in _settings(field)


def _own_fields(struct: Code, prefix: str = "", depth: int = 0) -> Iterator[tuple[Field, str]]:
    """The stored fields, with those of embedded structs, and the prefix of each one's column."""
    for field in fields(struct):
        settings = _settings(field)
        if "-" in settings or field.tags.get("sql") == "-" or field.name[:1].islower():
            continue
        if not _is_embedded(field) or _is_base(field):
            yield field, prefix
        elif depth < _MAX_EMBEDDING:
            inner = prefix + settings.get("embeddedprefix", "")
            yield from _own_fields(struct_of(field.type), inner, depth + 1)


def _is_relation(field: Field) -> bool:
    other = struct_of(field.type)
    is_value = _settings(field).keys() & {"serializer", "type"}
    return bool(other) and not (is_value or method_of(field.type.class_of() or other, "Scan"))


def _model(model: Code, naming: _Naming) -> Iterator[Finding]:
    stated = _stated_name(model)
    if stated and stated.string() is None:
        yield gap(Kind.TABLE, "The name of this table is computed when the program runs.", stated)
    own = list(_own_fields(model))
    columns = [
        c for field, prefix in own if not _is_relation(field) for c in _columns(field, prefix)
    ]
    by_field = {column.field: column.name for column in columns}
    links = []
    for field in (field for field, _ in own if _is_relation(field)):
        other, settings = struct_of(field.type), _settings(field)
        key = by_field.get(settings.get("foreignkey") or f"{field.name}ID", "")
        if joining := settings.get("many2many"):
            links.append(Link(to=other))
            ends = [Link(to=end, column=f"{underscore(end.name)}_id") for end in (model, other)]
            yield Model(at=field.at, table=joining, links=ends, context=Context.IMPLICIT)
        elif key and not is_list_type(field.type):
            links.append(Link(to=other, column=key))
        else:
            foreign = settings.get("foreignkey") or f"{model.name}ID"
            if any(each.name == foreign for each, _ in _own_fields(other)):
                back = Link(to=model, column=underscore(foreign))
                yield naming.model(other, [], [back])
    yield naming.model(model, columns, links)


def _columns(field: Field, prefix: str) -> Iterator[Column]:
    settings = _settings(field)
    own = {field.name: settings.get("type") or field.type.name or field.type.text}
    for name, type in (_BASE_COLUMNS if _is_base(field) else own).items():
        yield Column(
            name=prefix + (settings.get("column") or underscore(name)),
            type=type,
            field=name,
            is_primary=name == "ID" or "primarykey" in settings,
            path=field.at.path,
            line=field.at.line,
        )


def _uses(file: File) -> Iterator[TableUse]:
    names = (*_READS, *_READS_OF_CHAIN, *_WRITES, *_WRITES_OF_CHAIN)
    for call in file.calls(*file.called.intersection(names)):
        if not made_by(call.receiver).startswith(_MODULES):
            continue
        writes = call.name in (*_WRITES, *_WRITES_OF_CHAIN)
        subject = _subject(call)
        if subject.is_string or subject.string():
            yield TableUse(at=call, table=subject.template().partition(" ")[0], writes=writes)
        elif model := struct_of(subject):
            yield TableUse(at=call, table=model, writes=writes)
        elif subject.resolve().is_parameter:
            for given in filter(struct_of, given_to(subject.resolve())):
                yield TableUse(at=given, table=struct_of(given), writes=writes)


def _subject(call: Code) -> Code:
    """What names the table: `Table` or `Model` earlier in the chain, or else the argument."""
    steps: dict[str, Code] = {}
    step = call.receiver.resolve()
    while step.is_call and step not in steps.values():
        steps[f"{step.name}{len(steps)}" if step.name in steps else step.name] = step
        step = step.receiver.resolve()
    if "Raw" in steps:
        return call.absent
    is_related = call.name == "Related" or "Association" in steps
    named = None if is_related else steps.get("Table") or steps.get("Model")
    if named or call.name in (*_READS_OF_CHAIN, *_WRITES_OF_CHAIN):
        return (named or call.absent).argument(0)
    return call.argument(0)


FRAMEWORK = Framework("GORM", [Kind.TABLE], read)
