"""Diesel's `table!` macros, and the queries on them."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, Link, Model, TableUse
from codeloupe.inventory.frameworks.common import unread
from codeloupe.inventory.frameworks.rust.crates import uses_crate
from codeloupe.inventory.model import Column, Kind

_WRITES = ("insert_into", "insert_or_ignore_into", "replace_into", "update", "delete")
_READS = ("load", "first", "get_result", "get_results")


def read(project: Project) -> Iterator[Finding]:
    yield from unread(project.files("rust"), {Kind.TABLE: ("sea_orm", "mongodb")})
    if not uses_crate(project, "diesel"):
        return
    for file in project.files("rust", "table!"):
        joins = [macro.arguments for macro in file.calls("joinable")]
        for macro in file.calls("table"):
            if macro.type == "macro_invocation":
                yield from _table(macro, [tokens for tokens in joins if len(tokens) == 3])
    for file in project.files("rust", "diesel", "schema::"):
        for call in file.calls(*_READS, *_WRITES) if not file.is_test else ():
            is_method = call.callee.type == "field_expression"
            if is_method == (call.name in _READS):
                subject = call.receiver if is_method else call.argument(0)
                yield TableUse(at=call, table=_table_of(subject), writes=not is_method)


def _table(macro: Code, joins: list[list[Code]]) -> Iterator[Model]:
    """`users (id) { id -> Uuid, .. }`. A macro holds bare tokens."""
    tokens = macro.arguments
    names = [token for token in tokens if token.is_name]
    if not names:
        return
    name, keys = names[-1].text, [each.text for each in tokens[-2].children] or ["id"]
    columns = []
    for token in tokens[-1].children:
        arrow = token.node.next_sibling if token.node else None
        if arrow and arrow.type == "->":
            type = token.file.text_of(arrow.next_sibling)
            columns.append(
                Column(
                    name=token.text,
                    type="" if type == "Nullable" else type,
                    is_primary=token.text in keys,
                    path=token.path,
                    line=token.line,
                )
            )
    links = [
        Link(to=to.text, column=key.child(0).text) for own, to, key in joins if own.text == name
    ]
    yield Model(at=macro, table=name, name=name, columns=columns, links=links)


def _table_of(query: Code) -> str:
    """The `users` of `users::table.filter(..)`, or of `users.filter(..)` after `use dsl::*`."""
    seen = set()
    while query not in seen:
        seen.add(query)
        value = query.definition().value if query.is_name else query.absent
        if value or (query.is_call and query.callee.type == "field_expression"):
            query = value or query.receiver
    return query.receiver.name if query.name == "table" else "" if query.is_call else query.name


FRAMEWORK = Framework("Diesel", [Kind.TABLE], read)
