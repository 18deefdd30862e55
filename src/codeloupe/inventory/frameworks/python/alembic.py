"""The schema that Alembic's migrations leave."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import Finding, Framework
from codeloupe.inventory.frameworks.python.sqlalchemy import column_of, referenced_table
from codeloupe.inventory.frameworks.sql_strings import CHANGES_SCHEMA
from codeloupe.inventory.model import Kind
from codeloupe.inventory.schema import Schema

_TABLE_CHANGES = ("create_table", "drop_table", "rename_table")
_COLUMN_CHANGES = ("add_column", "drop_column", "alter_column")


def read(project: Project) -> Iterator[Finding]:
    schema = Schema("Alembic")
    files = [file for file in project.importing("alembic") if "down_revision" in file.text]
    for file in _in_order([file for file in files if not file.is_test]):
        for call in file.calls(*_TABLE_CHANGES, *_COLUMN_CHANGES, "execute"):
            if "downgrade" in call.enclosing_function.name:
                continue
            if call.name == "execute":
                _run_sql(schema, call.argument(0))
            else:
                change = _change_table if call.name in _TABLE_CHANGES else _change_column
                change(schema, call)
    yield from schema.tables()
    yield from schema.gaps


def _in_order(files: list[File]) -> list[File]:
    by_revision = {file.root.member("revision").string() or file.path: file for file in files}
    after = {key: file.root.member("down_revision").strings() for key, file in by_revision.items()}
    try:
        order = list(TopologicalSorter(after).static_order())
    except CycleError:
        return files
    return [by_revision[revision] for revision in order if revision in by_revision]


def _run_sql(schema: Schema, given: Code) -> None:
    sql = (given.argument(0) if given.name == "text" else given).string()
    if sql and CHANGES_SCHEMA.search(sql):
        from codeloupe.inventory.sql.ddl import apply_sql  # sqlglot takes long to import

        apply_sql(schema, sql, given.path, given.start_line)


def _change_table(schema: Schema, call: Code) -> None:
    table = call.argument(0, "table_name", "old_table_name").string()
    if table is None:
        schema.not_read("The name of a table in this migration is computed.", call.path, call.line)
    elif call.name == "drop_table":
        schema.drop_table(table)
    elif call.name == "rename_table":
        schema.rename_table(table, call.argument(1, "new_table_name").template())
    else:
        schema.create_table(table, call.path, call.line, call.end_line)
        for part in call.arguments[1:]:
            for each in part.child(0).items if part.type == "list_splat" else [part]:
                _add(schema, table, each)


def _add(schema: Schema, table: str, part: Code) -> None:
    if part.name == "Column":
        column, other = column_of(part, part)
        schema.add_column(table, column, other if isinstance(other, str) else "")
    elif part.name == "PrimaryKeyConstraint":
        for name in part.arguments:
            schema.change_column(table, name.template(), is_primary=True)
    elif part.name == "ForeignKeyConstraint":
        for own, other in zip(part.argument(0).items, part.argument(1).items, strict=False):
            schema.add_foreign_key(table, own.template(), referenced_table(other))


def _change_column(schema: Schema, call: Code) -> None:
    batch = call.receiver.resolve()
    is_batch = batch.name == "batch_alter_table"
    column = call.argument(0 if is_batch else 1, "column", "column_name")
    for named in (batch if is_batch else call).argument(0, "table_name").alternatives():
        if (table := named.string()) is None or table not in schema:
            continue
        if call.name == "add_column":
            _add(schema, table, column.resolve())
        elif call.name == "drop_column":
            schema.drop_column(table, column.template())
        else:
            schema.change_column(table, column.template(), type=call.keyword("type_").name)
            if new_name := call.keyword("new_column_name").string():
                schema.rename_column(table, column.template(), new_name)


FRAMEWORK = Framework("Alembic", [Kind.TABLE], read)
