"""Knex: the schema that its migrations leave, and its queries."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import Finding, Framework, TableUse
from codeloupe.inventory.frameworks.javascript.functions import chain, function_in
from codeloupe.inventory.frameworks.javascript.models import column
from codeloupe.inventory.model import Kind
from codeloupe.inventory.schema import Schema, migration_order

_CREATES = ("createTable", "createTableIfNotExists")
_CHANGES = (*_CREATES, "table", "alterTable", "renameTable", "dropTable", "dropTableIfExists")
_TYPES = (
    *("increments", "bigIncrements", "integer", "bigInteger", "bigint", "tinyint", "smallint"),
    *("text", "string", "float", "double", "decimal", "boolean", "date", "datetime", "dateTime"),
    *("time", "timestamp", "binary", "enu", "enum", "json", "jsonb", "uuid", "specificType"),
)
_CONNECTIONS = ("knex", "db", "trx")
_TARGETS = ("from", "into", "table")
_JOINS = ("join", "innerJoin", "leftJoin", "leftOuterJoin", "rightJoin")
_WRITES = ("insert", "update", "del", "delete", "increment", "decrement", "truncate", "upsert")


def read(project: Project) -> Iterator[Finding]:
    if not project.importing("knex"):
        return
    schema = Schema("Knex")
    files = project.files("javascript", ".schema")
    for file in sorted(files, key=lambda each: migration_order(each.path)):
        _migrate(schema, file)
    yield from schema.tables()
    yield from schema.gaps
    for file in project.files("javascript", "knex", "db(", "trx", "db."):
        for call in file.calls(*_CONNECTIONS, *_TARGETS, *_JOINS):
            if (name := call.argument(0).string()) and len(call.arguments) != 2:
                writes = call.name == "into" or any(step.name in _WRITES for step in chain(call))
                table = name.partition(" ")[0]
                yield TableUse(at=call, table=table, writes=writes and call.name not in _JOINS)


def _migrate(schema: Schema, file: File) -> None:
    undo = function_in(file.root.member("down"))
    for call in file.calls(*_CHANGES):
        if undo.contains(call) or file.is_test or not any(call.receiver.mentions("schema")):
            continue
        table = call.argument(0).string()
        if table is None:
            schema.not_read("The name of this table is not known.", call.path, call.line)
        elif call.name.startswith("drop"):
            schema.drop_table(table)
        elif call.name == "renameTable":
            schema.rename_table(table, call.argument(1).template())
        else:
            if call.name in _CREATES:
                schema.create_table(table, call.path, call.line, call.end_line)
            _change(schema, table, call.argument(1).resolve())


def _change(schema: Schema, table: str, builder: Code) -> None:
    names = [parameter.name for parameter in builder.parameters[:1]]
    for call in filter(None, (mention.chained for mention in builder.mentions(*names))):
        name = call.argument(0).string() or "id"
        steps = {step.name: step.argument(0).template() for step in chain(call)}
        if call.name in _TYPES:
            is_primary = "primary" in steps or call.name.lower().endswith("increments")
            schema.add_column(table, column(call, name, call.name, is_primary=is_primary))
        elif call.name == "timestamps":
            for stamp in ("created_at", "updated_at"):
                schema.add_column(table, column(call, stamp, "timestamp"))
        elif call.name in ("dropColumn", "dropColumns"):
            for dropped in (text for each in call.arguments for text in each.strings()):
                schema.drop_column(table, dropped)
        elif call.name == "renameColumn":
            schema.rename_column(table, name, call.argument(1).template())
        if other := steps.get("inTable") or steps.get("references", "").rpartition(".")[0]:
            schema.add_foreign_key(table, name, other)


FRAMEWORK = Framework("Knex", [Kind.TABLE], read)
