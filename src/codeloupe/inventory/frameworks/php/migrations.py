"""The schema that Laravel's migrations leave."""

from inflection import pluralize, underscore

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import chain
from codeloupe.inventory.frameworks.php.classes import listed
from codeloupe.inventory.model import Column
from codeloupe.inventory.schema import Schema, migration_order
from codeloupe.languages.dialect import words

_TIMESTAMPS = {"created_at": "timestamp", "updated_at": "timestamp"}
_UNNAMED = {
    "id": {"id": "bigint"},
    "uuid": {"uuid": "uuid"},
    "rememberToken": {"remember_token": "string"},
    **dict.fromkeys(("timestamps", "timestampsTz", "nullableTimestamps"), _TIMESTAMPS),
    **{name: {"deleted_at": "timestamp"} for name in ("softDeletes", "softDeletesTz")},
}
"""The columns that a method adds when it is given no name."""
_NO_COLUMNS = words(
    "index unique fullText spatialIndex renameIndex comment engine charset collation"
)


def schema_of(project: Project) -> Schema:
    schema = Schema("Laravel")
    files = [file for file in project.files("php", "Schema::") if not file.is_test]
    for file in sorted(files, key=lambda file: migration_order(file.path.rpartition("/")[2])):
        for call in file.calls("create", "table", "drop", "dropIfExists", "rename"):
            is_on_schema = "Schema" in (call.receiver.name, call.receiver.receiver.name)
            if is_on_schema and not any(outer.name == "down" for outer in call.ancestors()):
                for named in call.argument(0).alternatives():
                    _apply(schema, call, named.string())
    return schema


def _apply(schema: Schema, call: Code, table: str | None) -> None:
    if table is None:
        schema.not_read("The name of a table in this migration is computed.", call.path, call.line)
    elif call.name == "rename":
        schema.rename_table(table, call.argument(1).template())
    elif call.name.startswith("drop"):
        schema.drop_table(table)
    else:
        if call.name == "create":
            schema.create_table(table, call.path, call.line, call.end_line)
        function = call.argument(1)
        for blueprint in function.parameters[:1] if table in schema else ():
            for mention in function.mentions(blueprint.name):
                if mention.chained:
                    _change(schema, table, mention.chained)


def _change(schema: Schema, table: str, call: Code) -> None:
    names = [each.template() for each in listed(call) if each.string()]
    first = next(iter(names), "")
    if call.name == "dropForeign":
        key = first.removeprefix(f"{table}_").removesuffix("_foreign")
        schema.drop_foreign_key(table, column=key)
    elif call.name.startswith("drop"):
        is_named = call.name in ("dropColumn", "dropConstrainedForeignId")
        for name in names if is_named else _UNNAMED.get(call.name[4:5].lower() + call.name[5:], {}):
            schema.drop_column(table, name)
    elif call.name == "renameColumn":
        schema.rename_column(table, first, call.argument(1).template())
    elif call.name == "primary":
        for name in call.argument(0).strings():
            schema.change_column(table, name, is_primary=True)
    elif call.name not in _NO_COLUMNS:
        _add(schema, table, call, first)


def _add(schema: Schema, table: str, call: Code, first: str) -> None:
    steps = {step.name: step for step in chain(call)}
    refers = steps.get("on") or steps.get("constrained") or call.absent
    other = refers.argument(0, "table").string() or ""
    if call.name == "foreign":
        if other:
            schema.add_foreign_key(table, first, other)
        return
    is_key = call.name == "id" or call.name.lower().endswith("increments") or "primary" in steps
    for name, type in _columns(call, first).items():
        if not other and (refers or call.name == "foreignIdFor"):
            other = pluralize(name.rpartition("_")[0])
        column = Column(name=name, type=type, is_primary=is_key, path=call.path, line=call.line)
        schema.add_column(table, column, other)


def _columns(call: Code, name: str) -> dict[str, str]:
    if call.name == "foreignIdFor":
        return {name or f"{underscore(call.argument(0).receiver.name)}_id": "bigint"}
    if call.name.lower().endswith("morphs"):
        return {f"{name}_type": "string", f"{name}_id": "bigint"}
    return {name: call.name} if call.argument(0).is_string else _UNNAMED.get(call.name, {})
