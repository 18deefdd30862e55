"""Which tables a query reads and which it writes."""

import re
from functools import lru_cache
from typing import NamedTuple

from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from codeloupe.inventory.sql.parsing import likely_dialects, parse, split, tokenize

UNKNOWN = "__unknown__"
"""Stands in a query for a part that the program computes."""

_STARTS_AS_QUERY = re.compile(
    r"(?is)(?:\s|\(|--[^\n]*+\n|/\*.*?\*/)*+(?:select\s.*?\bfrom\s|with\s.*?\bas\b|update\s.*?\sset\s"
    r"|(?:insert|replace|merge)\s+(?:\w+\s+){0,2}into\s|delete\s+(?:\w+\s+)?from\s|truncate\s)"
)
# The parameters of drivers and templates, which are not SQL: %s, %(a)s, #{a}, ${a}, {a}, ?1, $1.
_PARAMETER = re.compile(r"%(?:\(\w+\))?[sdv]\b|[#$]?\{[^{}]*\}|\?\d*|\$\d+|(?<![:\w]):[#\w]+")
_CLAUSE = re.compile(r"(?i)\s(?:where|set|values|order\s+by|group\s+by|limit|returning)\b")
_WRITES = (exp.Insert, exp.Update, exp.Delete, exp.Merge)


class TableAccess(NamedTuple):
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    is_whole: bool = True
    """False if a table's name is computed, or only the start of the query could be parsed."""


@lru_cache(maxsize=4096)
def table_access(sql: str) -> TableAccess | None:
    """None if the text is not a query. It is cheap to ask that of any string."""
    if not _STARTS_AS_QUERY.match(sql):
        return None
    text = _PARAMETER.sub(UNKNOWN, sql)
    dialects = likely_dialects(text)
    reads: list[str] = []
    writes: list[str] = []
    is_whole = True
    for tokens in split(tokenize(text, dialects) or [], TokenType.SEMICOLON):
        statement = re.sub(r"(?i)^replace\b", "INSERT", text[tokens[0].start : tokens[-1].end + 1])
        tree = parse(statement, dialects)
        if tree is None:
            tree = _parse_start(statement, dialects)
            is_whole &= tree is not None and len(re.findall(r"(?i)\bfrom\b", statement)) < 2
        if tree is not None:
            _collect(tree, reads, writes)
    if not reads and not writes:
        return None
    known = [
        tuple(dict.fromkeys(n for n in names if UNKNOWN not in n)) for names in (reads, writes)
    ]
    return TableAccess(known[0], known[1], is_whole and UNKNOWN not in "".join(reads + writes))


def _parse_start(statement: str, dialects: list[str]) -> exp.Expr | None:
    """A query that is put together piece by piece still names its tables before its conditions."""
    clause = _CLAUSE.search(statement)
    if not clause:
        return None
    ending = {"set": " SET a = 1", "values": " VALUES (1)"}.get(clause[0].strip().lower(), "")
    return parse(statement[: clause.start()] + ending, dialects)


def _collect(tree: exp.Expr, reads: list[str], writes: list[str]) -> None:
    tables = [table for table in tree.find_all(exp.Table, bfs=False) if table.name]
    aliases = {table.alias: table for table in tables if table.alias}
    targets = list(tree.expressions) if isinstance(tree, exp.TruncateTable) else []
    for change in tree.find_all(*_WRITES):
        for target in change.args.get("tables") or [change.this]:
            table = target.this if isinstance(target, exp.Schema) else target
            if isinstance(table, exp.Table):
                targets += [table, aliases.get(table.name, table)]
    temporary = {cte.alias for cte in tree.find_all(exp.CTE)}
    for table in tables:
        is_alias = aliases.get(table.name, table).name != table.name
        if table.name not in temporary and not is_alias:
            is_written = any(table is target for target in targets)
            (writes if is_written else reads).append(table.name)
