"""Liquibase's changelogs in XML, YAML or JSON, followed through what they include."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from posixpath import normpath

from codeloupe.inventory.formats.files import Files, folder_of, folders_above
from codeloupe.inventory.formats.tree import Node
from codeloupe.inventory.model import Column
from codeloupe.inventory.schema import Schema, migration_order
from codeloupe.inventory.sql.ddl import apply_sql

_DEEPEST_INCLUDE = 30


def schemas(files: Files, changelogs: Sequence[str]) -> tuple[list[Schema], set[str]]:
    """The schema of each folder's top changelogs, and every file that they read."""
    included = {
        target
        for path in changelogs
        for entry in _entries(_root(files, path))
        if entry.key in ("include", "includeAll")
        for target in _targets(files, path, entry)
        if target != path
    }
    runs: dict[str, _Run] = {}
    for path in sorted(set(changelogs) - included, key=migration_order):
        runs.setdefault(folder_of(path), _Run(files)).changelog(path)
    read = {path for run in runs.values() for path in run.read}
    return [run.schema for run in runs.values()], read


def _root(files: Files, path: str) -> Node:
    root = files.tree(path)
    return root if root.key == "databaseChangeLog" else root["databaseChangeLog"]


def _entries(parent: Node) -> list[Node]:
    """XML's child elements, which YAML writes as a list of mappings with one key each."""
    return [entry for child in parent for entry in ([child] if child.key else child.children)]


def _targets(files: Files, path: str, entry: Node) -> list[str]:
    """A path is relative to the changelog, or to a class path that is some folder above it."""
    written = (entry["file"] or entry["path"]).text.rpartition(":")[2].lstrip("/")
    is_relative = entry["relativeToChangelogFile"].text == "true"
    for folder in [folder_of(path)] if is_relative else folders_above(path)[::-1]:
        target = normpath(folder + written)
        if entry.key == "includeAll":
            found = sorted(each for each in files if each.startswith(f"{target}/"))
        else:
            found = [target] if target in files else []
        if found:
            return found
    return []


@dataclass
class _Run:
    files: Files
    schema: Schema = field(default_factory=lambda: Schema("Liquibase"))
    read: set[str] = field(default_factory=set)

    def changelog(self, path: str, depth: int = 0) -> None:
        if path in self.read or depth > _DEEPEST_INCLUDE:
            return
        self.read.add(path)
        if path.lower().endswith(".sql"):
            apply_sql(self.schema, self.files.text(path), path)
        elif "databaseChangeLog" in self.files.text(path):
            for entry in _entries(_root(self.files, path)):
                changes = (
                    _entries(entry["changes"] or entry) if entry.key == "changeSet" else [entry]
                )
                for change in changes:
                    if change.key in ("include", "includeAll", "sqlFile"):
                        self._include(path, change, depth)
                    elif change.key == "rollback":
                        for script in change.descendants("sqlFile"):
                            self.read.update(_targets(self.files, path, script))
                    else:
                        self._change(path, change)

    def _include(self, path: str, entry: Node, depth: int) -> None:
        targets = _targets(self.files, path, entry)
        for target in targets:
            self.changelog(target, depth + 1)
        if not targets:
            self.schema.not_read("The file that this includes was not found.", path, entry.line)

    def _change(self, path: str, change: Node) -> None:
        schema, given = self.schema, {child.key: child.text for child in change}
        table, columns = given.get("tableName", ""), list(change.descendants("column"))
        match change.key, given:
            case ("createTable" | "addColumn", _) if table:
                if change.key == "createTable":
                    last = max(node.line for node in change.descendants())
                    schema.create_table(table, path, change.line, last)
                for column in columns:
                    self._add_column(path, table, column)
            case "dropTable", _:
                schema.drop_table(table)
            case "renameTable", {"oldTableName": old, "newTableName": new}:
                schema.rename_table(old, new)
            case "dropColumn", _:
                for name in (change["columnName"], *(column["name"] for column in columns)):
                    schema.drop_column(table, name.text)
            case "renameColumn", {"oldColumnName": old, "newColumnName": new}:
                schema.rename_column(table, old, new)
            case "modifyDataType", {"columnName": name_text, "newDataType": new}:
                schema.change_column(table, name_text, type=new)
            case "sql", _:
                sql = change["sql"] or change
                apply_sql(schema, sql.text, path, sql.text_line or sql.line)
            case _:
                self._change_keys(change.key, given)

    def _change_keys(self, change: str, given: dict[str, str]) -> None:
        constraint = given.get("constraintName", "")
        match change, given:
            case "addPrimaryKey", {"tableName": table, "columnNames": names}:
                for name in names.split(","):
                    self.schema.change_column(table, name.strip(), is_primary=True)
            case "addForeignKeyConstraint", {"baseTableName": table, "referencedTableName": other}:
                for name in given.get("baseColumnNames", "").split(","):
                    self.schema.add_foreign_key(table, name.strip(), other, constraint)
            case "dropForeignKeyConstraint", {"baseTableName": table}:
                self.schema.drop_foreign_key(table, constraint=constraint)

    def _add_column(self, path: str, table: str, column: Node) -> None:
        name, limits = column["name"].text, column["constraints"]
        is_primary = limits["primaryKey"].text == "true"
        kind = column["type"].text
        added = Column(name=name, type=kind, is_primary=is_primary, path=path, line=column.line)
        self.schema.add_column(table, added)
        written = limits["referencedTableName"].text or limits["references"].text
        if other := written.partition("(")[0].rpartition(".")[2].strip():
            self.schema.add_foreign_key(table, name, other, limits["foreignKeyName"].text)
