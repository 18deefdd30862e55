"""Drizzle: tables that are declared by `pgTable` and its like, and the queries on them."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, Link, Model, TableUse, gap
from codeloupe.inventory.frameworks.javascript.functions import declared
from codeloupe.inventory.frameworks.javascript.models import column
from codeloupe.inventory.frameworks.javascript.readings import Reading
from codeloupe.inventory.model import Kind

_TABLES = ("pgTable", "mysqlTable", "sqliteTable", "table")
_WRITES = ("insert", "update", "delete")
_READS = ("from", "innerJoin", "leftJoin", "rightJoin", "fullJoin")
_FINDS = ("findMany", "findFirst")


def read(project: Project) -> Iterator[Finding]:
    names = []
    for file in project.importing("drizzle-orm"):
        creators = (call.assignment.name for call in file.calls(*(f"{t}Creator" for t in _TABLES)))
        for call in file.calls(*_TABLES, *filter(None, creators)):
            if len(call.arguments) > 1:
                names.append(call.assignment.name)
                yield _model(call)
    for file in project.files("javascript", *names) if names else ():
        for call in file.calls(*_READS, *_WRITES, *_FINDS) if "db" in file.text.lower() else ():
            if call.name in _FINDS and call.receiver.receiver.name == "query":
                yield TableUse(at=call, table=call.receiver.name)
            elif call.argument(0).name in names:
                yield TableUse(at=call, table=call.argument(0).name, writes=call.name in _WRITES)


def _model(call: Code) -> Finding:
    naming = declared(call.callee).argument(0)  # `pgTableCreator((name) => ...)`
    written = next(iter(naming.returns), call) if naming.is_function else call.argument(0)
    table = Reading({}, {naming: call}, asks_callers=False).string(written)
    if table is None:
        return gap(Kind.TABLE, "The name of this table is not known.", call)
    fields = call.argument(1).resolve()
    fields = next(iter(fields.returns), fields) if fields.is_function else fields
    columns, links = [], []
    for key, rule in fields.keywords.items():
        start = rule
        while start.receiver.is_call:
            start = start.receiver
        name = start.argument(0).string() or key
        columns.append(column(start, name, start.name, key, any(rule.calls("primaryKey"))))
        for reference in rule.calls("references"):
            links += [Link(to=r.receiver.name, column=name) for r in reference.argument(0).returns]
    return Model(at=call, name=call.assignment.name, table=table, columns=columns, links=links)


FRAMEWORK = Framework("Drizzle", [Kind.TABLE], read)
