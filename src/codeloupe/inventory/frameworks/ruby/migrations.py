"""The schema of a Rails application: that of `schema.rb`, or else what its migrations leave."""

from inflection import pluralize, singularize

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.model import Column
from codeloupe.inventory.schema import Schema, migration_order
from codeloupe.languages.dialect import words

_ON_TABLES = words(
    "create_table create_join_table create_virtual_table change_table drop_table rename_table"
)
_ON_COLUMNS = {
    "add_column": "column",
    "add_reference": "references",
    "add_belongs_to": "references",
    "add_timestamps": "timestamps",
    "add_foreign_key": "foreign_key",
    "remove_column": "remove",
    "remove_columns": "remove",
    "remove_reference": "remove_references",
    "rename_column": "rename",
    "change_column": "change",
}
"""Each does what a method of a table's block does."""
_NO_COLUMNS = words(
    "index remove_index rename_index check_constraint unique_constraint exclusion_constraint "
    "change_default change_null remove_foreign_key remove_timestamps"
)


def schema_of(project: Project) -> Schema:
    schema = Schema("Active Record")
    files = [file for file in project.files("ruby", "ActiveRecord::Schema") if not file.is_test]
    files = [file for file in files if file.path.endswith("schema.rb")]
    if not (files or any(path.endswith("db/structure.sql") for path in project.texts)):
        files = project.files("ruby", "ActiveRecord::Migration")
    for file in sorted(files, key=lambda file: migration_order(file.path.rpartition("/")[2])):
        for call in file.calls(*_ON_TABLES, *_ON_COLUMNS):
            if not any(outer.name == "down" for outer in call.ancestors()):
                _apply(schema, call)
    return schema


def _apply(schema: Schema, call: Code) -> None:
    table = call.argument(0).string()
    if table is None:
        schema.not_read("The name of a table in this migration is computed.", call.path, call.line)
    elif call.name == "drop_table":
        schema.drop_table(table)
    elif call.name == "rename_table":
        schema.rename_table(table, call.argument(1).template())
    elif call.name in _ON_COLUMNS:
        if table in schema:
            _change(schema, table, _ON_COLUMNS[call.name], call, call.arguments[1:])
    else:
        table = _create(schema, table, call)
        variable = call.child("block").child("parameters").child(0).text
        for each in call.child("block").descendants("call", "identifier"):
            if each.is_call and variable and each.receiver.text == variable and table in schema:
                _change(schema, table, each.name, each, each.arguments)


def _create(schema: Schema, table: str, call: Code) -> str:
    if call.name == "create_join_table":
        ends = [each.template() for each in call.arguments]
        table = call.keyword("table_name").string() or "_".join(sorted(ends))
        schema.create_table(table, call.path, call.line, call.end_line)
        for end in ends:
            schema.add_column(table, _column(call, f"{singularize(end)}_id", "bigint"), end)
    elif call.name == "create_virtual_table":
        schema.create_table(table, call.path, call.line, call.end_line)
    elif call.name == "create_table":
        schema.create_table(table, call.path, call.line, call.end_line)
        if call.keyword("id").text != "false":
            for name in call.keyword("primary_key").strings() or ["id"]:
                type = call.keyword("id").string() or "bigint"
                schema.add_column(table, _column(call, name, type, is_primary=True))
    return table


def _change(schema: Schema, table: str, change: str, call: Code, given: list[Code]) -> None:
    names = [name for each in given if (name := each.string())]
    first, second = [*names, "", ""][:2]
    if change == "timestamps":
        change, names = "datetime", ["created_at", "updated_at"]
    if change in ("references", "belongs_to"):
        for name in names:
            _add_reference(schema, table, name, call)
    elif change == "foreign_key":
        key = call.keyword("column").string() or f"{singularize(first)}_id"
        schema.add_foreign_key(table, key, first)
    elif change in ("remove", "remove_references"):
        for name in names[:1] if call.name == "remove_column" else names:
            schema.drop_column(table, name if change == "remove" else f"{name}_id")
    elif change == "rename":
        schema.rename_column(table, first, second)
    elif change == "change":
        schema.change_column(table, first, type=second)
    elif change == "column":
        schema.add_column(table, _column(call, first, second))
    elif change not in _NO_COLUMNS:
        for name in names:
            is_primary = any(c.name == name and c.is_primary for c in schema.columns(table))
            schema.add_column(table, _column(call, name, change, is_primary))


def _add_reference(schema: Schema, table: str, name: str, call: Code) -> None:
    other = call.keyword("foreign_key").keyword("to_table").string() or pluralize(name)
    is_polymorphic = bool(call.keyword("polymorphic"))
    if is_polymorphic:
        schema.add_column(table, _column(call, f"{name}_type", "string"))
    column = _column(call, f"{name}_id", call.keyword("type").string() or "bigint")
    schema.add_column(table, column, other if other in schema and not is_polymorphic else "")


def _column(at: Code, name: str, type: str, is_primary: bool = False) -> Column:
    return Column(name=name, type=type, is_primary=is_primary, path=at.path, line=at.line)
