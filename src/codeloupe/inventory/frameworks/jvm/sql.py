"""What the JVM's database libraries share."""

import re
from collections.abc import Iterator

from codeloupe.inventory.findings import Finding, TableUse, Where, gap
from codeloupe.inventory.model import Kind


def sql_uses(at: Where, sql: str) -> Iterator[Finding]:
    # sqlglot takes long to import, and most sources never need it.
    from codeloupe.inventory.sql.queries import table_access

    if access := table_access(sql):
        yield from (TableUse(at=at, table=name, is_sql=True) for name in access.reads)
        yield from (TableUse(at=at, table=name, is_sql=True, writes=True) for name in access.writes)
        if not access.is_whole:
            yield gap(Kind.TABLE, "This statement is put together when the program runs.", at)


def snake_case(name: str) -> str:
    """With an underscore before every capital, as MyBatis-Plus and Spring Data write names."""
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()
