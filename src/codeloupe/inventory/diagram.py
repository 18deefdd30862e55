"""Tables and their relations as a Mermaid flowchart. Names appear only in escaped labels."""

from collections import Counter
from collections.abc import Iterator, Sequence

from codeloupe.graph.mermaid import MAX_EDGES, escape
from codeloupe.inventory.model import Table
from codeloupe.text.wording import counted

MAX_TABLES = 40
_MAX_COLUMNS = 12
_MOST_WITH_COLUMNS = 15


def table_diagram(tables: Sequence[Table]) -> str:
    """An arrow leads from a foreign key to its table. Of too many, the most related are drawn."""
    ends = Counter(name for t in tables for r in t.relations for name in (t.name, r.table))
    by_name = {table.name: table for table in tables}
    drawn = sorted(by_name.values(), key=lambda table: -ends[table.name])[:MAX_TABLES]
    keys = {table.name: f"t{number}" for number, table in enumerate(drawn)}
    has_room = len(drawn) <= _MOST_WITH_COLUMNS
    lines = [f'{keys[table.name]}["{_label(table, has_room)}"]' for table in drawn]
    lines += list(dict.fromkeys(_arrows(drawn, keys)))[:MAX_EDGES]
    if left_out := len(by_name) - len(drawn):
        lines.append(f'more(["{counted(left_out, "more table")} not drawn"])')
    return "\n    ".join(["flowchart LR", *lines])


def _label(table: Table, with_columns: bool) -> str:
    columns = table.columns if with_columns else ()
    lines = [escape(c.name) + " (key)" * c.is_primary for c in columns[:_MAX_COLUMNS]]
    if columns[_MAX_COLUMNS:]:
        lines.append(f"and {len(columns) - _MAX_COLUMNS} more")
    rule = ["────────"] if lines else []
    return "<br>".join([escape(table.name), *rule, *lines])


def _arrows(tables: Sequence[Table], keys: dict[str, str]) -> Iterator[str]:
    for table in tables:
        for relation in table.relations:
            own, other = keys[table.name], keys.get(relation.table)
            if other and relation.column:
                yield f'{own} -->|"{escape(relation.column)}"| {other}'
            elif other:
                yield f'{min(own, other)} -.-|"many to many"| {max(own, other)}'
