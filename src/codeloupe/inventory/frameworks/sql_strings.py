"""SQL in the strings of any language: the tables that it creates, reads and writes."""

import re
from collections.abc import Iterator

from codeloupe.inventory.code import syntax
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, TableUse, gap
from codeloupe.inventory.model import Kind
from codeloupe.inventory.schema import Schema, migration_order

_START = (
    r"""(?:["'`]|<<[<~-]'?SQL[^\n]*+\n)(?:\s|\(|--[^\n]*+\n)*+"""
    r"""(?i:select\s|insert\s+(?:\w+\s+){0,2}into\s|update\s+\S+\s+set\b"""
    r"""|delete\s+from\s|replace\s+into\s|with\s+\w+(?:\s+\w+)?\s+as\s*\(|truncate\s+table\s"""
    r"""|(?:create|alter|drop)\s+(?:virtual\s+)?table\s)|"UPDATE |'UPDATE """
)
_IN_TEXT, _IN_SOURCE = re.compile(_START), re.compile(_START.encode())
CHANGES_SCHEMA = re.compile(r"(?i)\b(?:create|alter|drop)\s+(?:virtual\s+)?table\s")
# "Select a file from the list" parses as a query too.
_UNLIKE_ENGLISH = re.compile(r"\b(?:FROM|INTO|SET)\b|[*=?]|\$\d|%s")
_SYSTEM_TABLE = re.compile(r"(?i)(?:pg_|sqlite_|information_schema|(?:user|all|dba)_tab)\w*|dual")
_NAMES_A_TABLE = re.compile(r"(?i)\b(?:from|into|set|truncate)\b")
_MIGRATION = re.compile(r"(?i)migrat")
_UNDOING = frozenset({"down", "Down", "downgrade"})
# Their queries name entities, and the readers of their frameworks know which.
_OWN_READERS = frozenset({"Query", "NamedQuery", "createQuery"})


def read(project: Project) -> Iterator[Finding]:
    files = [file for file in project.files() if not file.is_test and _IN_TEXT.search(file.text)]
    files = [file for file in files if "alembic" not in file.modules]  # it has its own reader
    schema = Schema()
    for file in sorted(files, key=lambda file: migration_order(file.path)):
        for code in dict.fromkeys(map(_whole, file.strings(_IN_SOURCE))):
            if code.parent.type != "expression_statement":
                yield from _statement(code, schema)
    yield from schema.tables()


def _whole(code: Code) -> Code:
    """The sum or the formatting that a string is a part of."""
    while code.parent.type in syntax.CONCATENATIONS and code.parent.form.first in (None, "left"):
        if code.parent.child("operator").text not in ("+", ".", "%"):
            break
        code = code.parent
    return code.chained if code.chained.name == "format" else code


def _undoes(code: Code) -> bool:
    named = (outer for outer in code.ancestors() if outer.is_function or outer.target)
    return any(outer.name in _UNDOING for outer in named)


def _statement(code: Code, schema: Schema) -> Iterator[Finding]:
    written = code.template()
    changes_schema = CHANGES_SCHEMA.search(written)
    # A migration's queries name the tables of an earlier schema.
    is_migration = bool(_MIGRATION.search(code.path))
    if not (changes_schema or (_NAMES_A_TABLE.search(written) and not is_migration)):
        return
    # sqlglot takes long to import, and most sources never need it.
    from codeloupe.inventory.sql.ddl import apply_sql
    from codeloupe.inventory.sql.queries import UNKNOWN, table_access

    sql = "".join(piece if isinstance(piece, str) else UNKNOWN for piece in code.pieces())
    if changes_schema:
        if code.string() is not None and not _undoes(code):
            apply_sql(schema, sql, code.path, code.start_line, drops=is_migration)
        return
    call = next((outer for outer in code.ancestors() if outer.is_call), code.absent)
    is_spring_data = call.name == "Query" and call.origin.startswith("org.springframework.data.jpa")
    if is_spring_data or not (access := table_access(sql)):
        return
    is_sql = bool(_UNLIKE_ENGLISH.search(sql)) and call.name not in _OWN_READERS
    is_sql &= "information_schema" not in sql.lower()
    for tables, writes in ((access.reads, False), (access.writes, True)):
        for table in tables:
            if not _SYSTEM_TABLE.fullmatch(table):
                yield TableUse(at=code, table=table, writes=writes, is_sql=is_sql)
    if is_sql and not access.is_whole:
        yield gap(Kind.TABLE, "A query here is put together when the program runs.", code)


FRAMEWORK = Framework("SQL", [Kind.TABLE], read)
