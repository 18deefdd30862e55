"""SQLAlchemy, Flask-SQLAlchemy and SQLModel: models, tables, and the code that uses them."""

import re
from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import Finding, Framework, Link, Model, TableUse, gap
from codeloupe.inventory.frameworks.python.orm import Models, chain, inherited_fields, own_field
from codeloupe.inventory.model import Column, Kind

_SIGNS = ("__tablename__", "Column(", "mapped_column(", "table=True", "db.Model", "Mapped[")
_COLUMNS = ("Column", "mapped_column", "Field")
_READS = frozenset(
    {
        "select",
        "query",
        "get",
        "get_one",
        "get_or_404",
        "select_from",
        "join",
        "outerjoin",
        "exists",
    }
)
_WRITES = frozenset(
    {"insert", "update", "delete", "create", "bulk_insert_mappings", "bulk_update_mappings"}
)
_ROW_WRITES = ("add", "add_all", "delete", "merge", "bulk_save_objects", "save")
_SPLITS_WORDS = re.compile(r"snake|underscore|A-Z|isupper")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])")


def read(project: Project) -> Iterator[Finding]:
    if not project.importing("sqlalchemy", "sqlmodel", "flask_sqlalchemy"):
        return
    found: list[Code] = []
    for file in project.files("python", *_SIGNS):
        if "down_revision" not in file.text:
            for model in (*_classes(file), *_tables(file)):
                yield model
                found += (
                    [model.at] if isinstance(model, Model) and isinstance(model.at, Code) else []
                )
    models = Models(project, found)
    for file in models.files("commit"):
        yield from _uses(file, models)


def _classes(file: File) -> Iterator[Finding]:
    for model in file.classes:
        if table := _table_name(model):
            above = [each for each in model.lineage()[1:] if _table_name(each) not in ("", table)]
            stored_above = {each for parent in above for each in parent.lineage()}
            owners = [each for each in model.lineage() if each not in stored_above]
            computed = [m for each in owners for m in each.methods if m.decorator("declared_attr")]
            yield _model(model, table, [*inherited_fields(owners), *computed])
        elif own_field(model, "__tablename__") and not own_field(model, "__abstract__"):
            yield gap(Kind.TABLE, f"The name of the table of {model.name} is computed.", model)


def _table_name(model: Code) -> str:
    """Empty for a class that has no table."""
    return model.file.project.remembered(_find_table_name, model, "")


def _find_table_name(model: Code) -> str:
    if own_field(model, "__abstract__").is_true:
        return ""
    parent = next(filter(None, map(_table_name, model.lineage()[1:])), "")
    has_key = any(_column_call(field).keyword("primary_key") for field in model.fields)
    if parent and not has_key and "SQLModel" not in _bases(model):
        return parent  # single-table inheritance
    if named := own_field(model, "__tablename__"):
        return named.string() or ""
    if table := own_field(model, "__table__"):
        return table.resolve().argument(0).string() or ""
    if model.keyword("table").is_true:
        return model.name.lower()
    rule = model.member("__tablename__")
    if rule.is_function and rule.enclosing_class != model:
        return _by_rule(model, rule)
    return _snake(model.name) if _extends_flask_model(model) else ""


def _bases(model: Code) -> list[str]:
    return [base.name for each in model.lineage() for base in each.bases]


def _extends_flask_model(model: Code) -> bool:
    bases = (base.resolve() for each in model.lineage() for base in each.bases)
    return any(
        base.name == "Model"
        and "SQLAlchemy" in (base.receiver.resolve().name, *_bases(base.receiver.class_of()))
        for base in bases
    )


def _by_rule(model: Code, rule: Code) -> str:
    """A base class that names each table for its class."""
    result = next(iter(rule.returns), rule.absent)
    text = rule.text + "".join(call.definition().text for call in rule.descendants("call"))
    named = _snake(model.name) if _SPLITS_WORDS.search(text) else model.name.lower()
    return "".join(piece if isinstance(piece, str) else named for piece in result.pieces())


def _snake(name: str) -> str:
    return _WORD_START.sub("_", name).lower()


def _tables(file: File) -> Iterator[Model]:
    for call in file.calls("Table"):
        columns = [each for each in call.arguments if each.name == "Column"]
        if columns and (name := call.argument(0).string()):
            yield _model(call, name, columns)


def _model(at: Code, table: str, fields: list[Code]) -> Model:
    columns, links = [], []
    is_sqlmodel = "SQLModel" in _bases(at)
    for field in fields:
        call = _column_call(field)
        annotation = field.declared_type
        if call.name in ("relationship", "Relationship"):
            if call.keyword("secondary", "link_model"):
                links.append(Link(to=_named_in(call.argument(0) or annotation)))
            continue
        is_mapped = annotation.name == "Mapped" and not field.value
        is_plain = is_sqlmodel and annotation and annotation.name != "ClassVar"
        if field.name.startswith("__") or not (call.name in _COLUMNS or is_mapped or is_plain):
            continue
        column, other = column_of(call, field)
        columns.append(column)
        links += [Link(to=other, column=column.name)] if other else []
    return Model(at=at, table=table, name=at.assignment.name, columns=columns, links=links)


def _column_call(field: Code) -> Code:
    """It may be made by a helper of the source."""
    if field.is_function:
        return next(iter(field.returns), field.absent)
    call = field.value.keyword("sa_column") or field.value or field
    return call if call.name in _COLUMNS or not call.is_call else call.resolve()


def column_of(call: Code, field: Code) -> tuple[Column, Code | str]:
    """A column, and the table or the model that it refers to."""
    given = call.arguments if call.name != "Field" and call.is_call else []
    name = (given[0].string() if given else None) or call.keyword("name").string() or field.name
    kinds = [each for each in given if each.string() is None and each.name != "ForeignKey"]
    annotation = field.declared_type
    declared = (
        annotation.type_arguments[0]
        if annotation.name == "Mapped" and annotation.type_arguments
        else annotation
    )
    key = next(
        (each.argument(0) for each in given if each.name == "ForeignKey"),
        call.keyword("foreign_key"),
    )
    column = Column(
        name=name,
        type=kinds[0].name if kinds else declared.text,
        field=field.name if field != call else "",
        is_primary=call.keyword("primary_key").is_true,
        path=field.path,
        line=field.line,
    )
    return column, key.receiver.class_of() or referenced_table(key)


def referenced_table(key: Code) -> str:
    """`user` in `"public.user.id"`."""
    return (key.string() or "").rpartition(".")[0].rpartition(".")[2]


def _named_in(written: Code) -> str:
    """`Tag` in `"Tag"` and `Mapped[list["Tag"]]`."""
    while written.type_arguments:
        written = written.type_arguments[0]
    return written.string() or written.name


def _uses(file: File, models: Models) -> Iterator[TableUse]:
    for mention, model in models.mentions(file):
        members, passed = chain(mention), mention
        while passed.parent.receiver == passed:
            passed = passed.parent
        call = passed.parent.parent if passed.parent.type == "argument_list" else mention.absent
        if members[:1] in (["query"], ["select"]) or call.name in _READS:
            later = [*members, *chain(call)] if call else members
            yield TableUse(at=mention, table=model, writes=not _WRITES.isdisjoint(later))
        elif not _WRITES.isdisjoint(members[:1]) or (
            call.name in _WRITES and call.argument(0) == mention
        ):
            yield TableUse(at=mention, table=model, writes=True)
    for call in file.calls(*_ROW_WRITES):
        row = call.receiver if call.name == "save" else call.argument(0)
        is_session = re.search(r"(?i)session|db|^s$", call.receiver.text) or call.name == "save"
        if is_session and (model := models.of_row(row)):
            yield TableUse(at=call, table=model, writes=True)
    # A session also saves what was assigned to its rows.
    for function in {call.enclosing_function for call in file.calls("commit")}:
        for assignment in function.descendants("assignment", "augmented_assignment"):
            if model := models.of_row(assignment.child("left").receiver):
                yield TableUse(at=assignment, table=model, writes=True)


FRAMEWORK = Framework("SQLAlchemy", [Kind.TABLE], read)
