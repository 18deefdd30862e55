"""The tables that are left after a series of migrations, whatever language they are written in."""

import re
from dataclasses import dataclass, field, replace

from codeloupe.inventory.model import Column, Gap, Kind, Relation, Table


@dataclass
class _Table:
    name: str
    path: str
    start_line: int
    end_line: int
    columns: dict[str, Column] = field(default_factory=dict)
    foreign_keys: list["_ForeignKey"] = field(default_factory=list)


@dataclass
class _ForeignKey:
    column: str
    table: str
    constraint: str


class Schema:
    """Takes changes in the order in which they run. Names match whatever their case.

    Dropping or renaming something unknown does nothing, as a series may start from a database
    that is not in the source.
    """

    def __init__(self, framework: str = "SQL") -> None:
        self.framework = framework
        self.gaps: list[Gap] = []
        self.dropped: set[str] = set()
        """Every name that was dropped or renamed, although it may have come back."""
        self._tables: dict[str, _Table] = {}

    def __contains__(self, table: str) -> bool:
        return table.lower() in self._tables

    def create_table(self, name: str, path: str, line: int, end_line: int | None = None) -> None:
        self._tables[name.lower()] = _Table(name, path, line, end_line or line)

    def drop_table(self, name: str) -> None:
        self.dropped.add(name)
        self._tables.pop(name.lower(), None)

    def rename_table(self, name: str, new_name: str) -> None:
        self.dropped.add(name)
        if table := self._tables.pop(name.lower(), None):
            table.name = new_name
            self._tables[new_name.lower()] = table
        for other in self._tables.values():
            for key in other.foreign_keys:
                if key.table.lower() == name.lower():
                    key.table = new_name

    def copy_columns(self, table: str, original: str) -> None:
        for column in self.columns(original):
            self.add_column(table, column)

    def columns(self, table: str) -> tuple[Column, ...]:
        return tuple(self._tables[table.lower()].columns.values()) if table in self else ()

    def add_column(self, table: str, column: Column, references: str = "") -> None:
        """Add or replace a column. `references` is the table that it is a foreign key to."""
        if table not in self:
            self.create_table(table, column.path, column.line)
        self._tables[table.lower()].columns[column.name.lower()] = column
        if references:
            self.add_foreign_key(table, column.name, references)

    def change_column(
        self, table: str, name: str, *, type: str = "", is_primary: bool = False
    ) -> None:
        """Give a column another type, or make it part of the primary key."""
        columns = self._tables[table.lower()].columns if table in self else {}
        if old := columns.get(name.lower()):
            columns[name.lower()] = replace(
                old, type=type or old.type, is_primary=is_primary or old.is_primary
            )

    def drop_column(self, table: str, name: str) -> None:
        if found := self._tables.get(table.lower()):
            found.columns.pop(name.lower(), None)
            self.drop_foreign_key(table, column=name)

    def rename_column(self, table: str, name: str, new_name: str) -> None:
        if not (found := self._tables.get(table.lower())):
            return
        columns = [
            replace(column, name=new_name) if key == name.lower() else column
            for key, column in found.columns.items()
        ]
        found.columns = {column.name.lower(): column for column in columns}
        for key in found.foreign_keys:
            if key.column.lower() == name.lower():
                key.column = new_name

    def add_foreign_key(
        self, table: str, column: str, references: str, constraint: str = ""
    ) -> None:
        if found := self._tables.get(table.lower()):
            # PostgreSQL's own name for it, by which a later migration may drop it.
            constraint = constraint or f"{table}_{column}_fkey"
            found.foreign_keys.append(_ForeignKey(column, references, constraint.lower()))

    def drop_foreign_key(self, table: str, *, column: str = "", constraint: str = "") -> None:
        if found := self._tables.get(table.lower()):
            found.foreign_keys = [
                key
                for key in found.foreign_keys
                if key.column.lower() != column.lower() and key.constraint != constraint.lower()
            ]

    def not_read(self, reason: str, path: str, line: int) -> None:
        self.gaps.append(Gap(kind=Kind.TABLE, reason=reason, path=path, line=line))

    def tables(self, source: str = "") -> list[Table]:
        return [
            Table(
                source=source,
                path=table.path,
                start_line=table.start_line,
                end_line=table.end_line,
                name=table.name,
                framework=self.framework,
                columns=tuple(table.columns.values()),
                relations=tuple(dict.fromkeys(map(self._relation, table.foreign_keys))),
            )
            for table in self._tables.values()
        ]

    def _relation(self, key: _ForeignKey) -> Relation:
        other = self._tables.get(key.table.lower())
        return Relation(table=other.name if other else key.table, column=key.column)


def migration_order(path: str) -> list[tuple[int, str]]:
    """A sort key by which `V2__b` and `V2_1__c` come before `V10__a`."""
    return [
        (int(part), "") if part.isdecimal() else (-1, part.lower())
        for part in re.findall(r"\d{1,30}|__|[^\W\d_]+", path)
    ]
