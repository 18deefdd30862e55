"""What the JVM's database libraries share."""

import re
from collections.abc import Iterator

from codeloupe.inventory.findings import Finding, TableUse, Where, gap
from codeloupe.inventory.model import Kind

_SOURCES = re.compile(r"(?i)\bfrom\b")
_SHORT_FORMS = (
    (re.compile(r"(?i)select .*? from (.*?)(?: where | order by |$)"), r"select 1 from \1"),
    (re.compile(r"(?i)delete from (.*?)(?: where |$)"), r"delete from \1"),
    (re.compile(r"(?i)update (\S+) set (?!.*\bfrom\b)"), r"update \1 set a = 1"),
    (re.compile(r"(?i)insert into ([^\s(]+)(?!.*\bfrom\b)[ (]"), r"insert into \1 values (1)"),
)


def sql_uses(at: Where, sql: str) -> Iterator[Finding]:
    # sqlglot takes long to import, and most sources never need it.
    from codeloupe.inventory.sql.queries import table_access

    sql = sql.replace("{h-schema}", "")  # Hibernate's name for the default schema
    if "information_schema" not in sql.lower() and (access := table_access(_shortened(sql))):
        yield from (TableUse(at=at, table=name, is_sql=True) for name in access.reads)
        yield from (TableUse(at=at, table=name, is_sql=True, writes=True) for name in access.writes)
        if not access.is_whole:
            yield gap(Kind.TABLE, "This statement is put together when the program runs.", at)


def _shortened(sql: str) -> str:
    """Without columns and conditions, if no query is nested in them. Mappers then repeat a lot."""
    sql = " ".join(sql.split())
    if len(_SOURCES.findall(sql)) > 1 or ";" in sql or "'" in sql:
        return sql
    for pattern, replacement in _SHORT_FORMS:
        if found := pattern.match(sql):
            return found.expand(replacement)
    return sql


def snake_case(name: str) -> str:
    """With an underscore before every capital, as MyBatis-Plus and Spring Data write names."""
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()
