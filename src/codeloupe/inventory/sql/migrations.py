"""Sorts SQL scripts into series, and runs each series forwards to its current schema.

A folder of migrations is one series, and so is each dialect's copy of it. The conventions are those
of Flyway, golang-migrate, goose, dbmate, Prisma, Drizzle, Diesel, sqlx, Sqitch and Play.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from posixpath import basename

from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.schema import Schema, migration_order
from codeloupe.inventory.sql.ddl import apply_sql, may_change_tables
from codeloupe.reading.test_paths import is_test_path

_BACKWARDS = re.compile(
    r"(?i)(?:[/._-]|^)(?:down|undo|rollback)\.\w+$|\d\.undo\.|(?:^|/)(?:U\d[\d._]*__[^/]*$"
    r"|(?:down|downgrades?|undo|rollbacks?|revert|verify)/)"
)
_SECTION = re.compile(
    r"(?im)^(?:--|#)[ \t-]*(?:\+goose |\+migrate |migrate:|!|//[ ]?@)(up|down|undo)s?\b.*"
    r"|^-+ create above / (drop) below -+"
)
_VERSIONED = re.compile(r"(?i)[vb]?[_-]?\d")
_MIGRATIONS = re.compile(r"(?i)migrat|evolutions|changelog|upgrade")
_DIALECT = re.compile(
    r"(?i)(?<![a-z])(?:postgres(?:ql)?|pg(?:sql)?|mysql|mariadb|sqlite|h2|hsqldb|derby|oracle|mssql"
    r"|sqlserver|db2|cockroach(?:db)?|clickhouse)(?![a-z])"
)
_DIALECT_ENDING = re.compile(rf"[._-]({_DIALECT.pattern[4:]})\d*(?:\.up)?\.\w+$", re.IGNORECASE)
_QUERY_SIGN = re.compile(r"(?m)^-- ?name:|[=(,] ?(?:\$\d|\?|[:@][a-z])")
_BASELINE, _VERSION, _REPEATABLE = range(3)


def schemas(files: Files, paths: Iterable[str]) -> list[Schema]:
    """Series of migrations come first, since a lone script is more often out of date."""
    series: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for path in paths:
        if not _BACKWARDS.search(path) and may_change_tables(files.text(path)):
            series[_series(path)].append(path)
    migrated: list[Schema] = []
    others: list[Schema] = []
    gone: set[str] = set()
    for scripts in series.values():
        schema = Schema()
        for path in sorted(scripts, key=_order):
            # A script that clears the database is no step of its history.
            apply_sql(schema, forwards(files.text(path)), path, drops=_is_versioned(path))
        is_migrated = any(map(_is_versioned, scripts))
        (migrated if is_migrated else others).append(schema)
        if is_migrated and not is_test_path(scripts[0]):
            gone |= schema.dropped
    for name in (name for name in gone if not any(name in schema for schema in migrated)):
        for schema in others:
            schema.drop_table(name)
    return migrated + others


def forwards(sql: str) -> str:
    """Without the sections that undo a migration. Every line stays where it is."""
    kept, at, is_forwards = [], 0, True
    for marker in (*_SECTION.finditer(sql), None):
        section = sql[at : marker.start() if marker else len(sql)]
        kept.append(section if is_forwards else "\n" * section.count("\n"))
        if marker:
            at, is_forwards = marker.end(), (marker[1] or "").lower() == "up"
    return "".join(kept)


def holds_queries(path: str, text: str) -> bool:
    """A query has a name or a parameter, which the rows that fill a database do not."""
    is_script = _MIGRATIONS.search(path) or _is_versioned(path) or may_change_tables(text)
    return not is_script and _QUERY_SIGN.search(text) is not None


def _series(path: str) -> tuple[str, ...]:
    folders = path.split("/")[:-1]
    top = max((at for at, name in enumerate(folders, 1) if _is_top(name)), default=len(folders))
    named = [name for name in folders[:top] if not _VERSIONED.match(name)]
    dialects = [name for name in folders[top:] if _DIALECT.fullmatch(name.rstrip("0123456789"))]
    ending = _DIALECT_ENDING.search(path)
    is_copy = ending and (not _is_versioned(path) or ending[0].startswith("."))
    return *named, *dialects, *([ending[1]] if ending and is_copy else [])


def _is_top(folder: str) -> bool:
    return bool(_MIGRATIONS.search(folder)) and not _VERSIONED.match(folder)


def _is_versioned(path: str) -> bool:
    return any(map(_VERSIONED.match, path.split("/")[-2:]))


def _order(path: str) -> tuple[int, list[tuple[int, str]]]:
    """Flyway orders by the file's name, wherever it lies. Others number folders too."""
    name = basename(path)
    if name.startswith("R__"):
        return _REPEATABLE, migration_order(name)
    if not _is_versioned(path):
        return _BASELINE, migration_order(name)
    is_flyway = re.match(r"[VB]\d[\d._]*__", name)
    numbered = [part for part in path.split("/")[:-1] if _VERSIONED.match(part) and not is_flyway]
    return _VERSION, migration_order("/".join([*numbered, name]).lstrip("VBvb"))
