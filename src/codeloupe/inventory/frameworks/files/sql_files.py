"""The tables that SQL files and Liquibase's changelogs leave, and the queries in SQL files."""

import re
from collections.abc import Iterator
from dataclasses import replace

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, TableUse
from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.model import Context, Kind, Table, Use

_SCRIPTS = r"(?i).+\.(?:sql|ddl|psql)"
_BOOKKEEPING = re.compile(
    r"(?i)schema_migrations|ar_internal_metadata|_prisma_migrations|_sqlx_migrations|alembic_version"
    r"|flyway_schema_history|goose_db_version|__\w*migrations\w*|databasechangelog(?:lock)?"
    r"|django_\w+|qrtz_\w+|spring_session\w*|batch_(?:job|step)_(?:instance|execution|seq)\w*"
)
_LARGEST_QUERY_FILE = 50_000  # a larger one holds data


def read(project: Project) -> Iterator[Finding]:
    files = Files(project.texts)
    scripts = files.named(_SCRIPTS)
    changelogs = [
        path
        for path in files.named(r".+\.(?:xml|ya?ml|json)")
        if "databaseChangeLog" in files.text(path)
    ]
    if not scripts and not changelogs:
        return
    # sqlglot takes a while to import.
    from codeloupe.inventory.sql import liquibase, migrations

    schemas, included = liquibase.schemas(files, changelogs)
    scripts = [path for path in scripts if path not in included]
    for schema in (*schemas, *migrations.schemas(files, scripts)):
        yield from map(_placed, schema.tables())
        yield from schema.gaps
    for path in scripts:
        text = files.text(path)
        if len(text) <= _LARGEST_QUERY_FILE and migrations.holds_queries(path, text):
            yield from _queries(path, text)
    yield from files.gaps(Kind.TABLE)


def _placed(table: Table) -> Table:
    columns = [column.name for column in table.columns]
    is_prisma_join = table.name.startswith("_") and columns == ["A", "B"]
    is_implicit = is_prisma_join or _BOOKKEEPING.fullmatch(table.name)
    return replace(table, context=Context.IMPLICIT) if is_implicit else table


def _queries(path: str, text: str) -> Iterator[TableUse]:
    from codeloupe.inventory.sql.parsing import statements
    from codeloupe.inventory.sql.queries import TableAccess, table_access

    for line, statement in statements(text):
        access, at = table_access(statement) or TableAccess(), Use(path=path, line=line)
        yield from (TableUse(at=at, table=name) for name in access.reads)
        yield from (TableUse(at=at, table=name, writes=True) for name in access.writes)


FRAMEWORK = Framework("SQL", [Kind.TABLE], read)
