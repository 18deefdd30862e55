"""Finds where code uses the client library of a data store or of an outside service."""

import re
from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from codeloupe.codemap.analysis.code_index import CodeIndex
from codeloupe.codemap.analysis.conventions import word_table
from codeloupe.graph.extract import extract_facts, has_facts
from codeloupe.graph.model import symbol_id
from codeloupe.languages.facts import BindingKind, FileFacts, Op


class ClientKind(StrEnum):
    DRIVER = "driver"
    STORE = "store"
    SERVICE = "service"


class Client(NamedTuple):
    kind: ClientKind
    name: str
    """What it talks to, such as Redis."""


class Access(NamedTuple):
    """A line of code that reaches a table, a store or a service. `symbol` is the code's id."""

    verb: str
    name: str
    path: str
    line: int
    symbol: str


_CLIENTS = {
    module: Client(ClientKind(label.split()[0]), label.split()[1].replace("-", " "))
    for label, modules in word_table("map_clients").items()
    for module in modules
}
_LAST_PARTS = {re.split(r"[.@-]", module)[-1] for module in _CLIENTS}
_WORD = re.compile(r"\w+")
_SEPARATOR = re.compile(r"[./:]+")


def client_of(module: str) -> Client | None:
    """The client that an import or a dependency of this name belongs to."""
    parts = _SEPARATOR.split(module.lower().removeprefix("node:"))
    starts = (".".join(parts[:length]) for length in range(len(parts), 0, -1))
    return next(filter(None, map(_CLIENTS.get, starts)), None)


def client_accesses(index: CodeIndex) -> Iterator[tuple[Client, Access]]:
    """Each call into a client library, or its import in a file that makes no such call."""
    unread = {file.path for file in index.links.incomplete if file.names is None}
    own_imports = {(link.path, link.line) for link in index.links.imports}
    for path, text in index.selection.texts.items():
        may_use = not _LAST_PARTS.isdisjoint(_WORD.findall(text.lower()))
        if may_use and path not in unread and has_facts(path, text):
            yield from _in_file(path, extract_facts(path, text), own_imports)


def _in_file(
    path: str, facts: FileFacts, own_imports: set[tuple[str, int]]
) -> Iterator[tuple[Client, Access]]:
    imports: dict[Client, Access] = {}
    for site in facts.imports:
        module = _dotted(facts, site.expression, {})
        if (client := client_of(module)) and (path, site.line) not in own_imports:
            imports.setdefault(client, Access("imports", module, path, site.line, symbol_id(path)))
    imported = {
        binding.name: _dotted(facts, binding.value, {})
        for binding in facts.bindings
        if binding.kind == BindingKind.IMPORTED
    }
    called = set()
    for site in facts.calls:
        call = facts.expressions[site.expression]
        is_call = call.op in (Op.CALL, Op.NEW) and call.operands
        callee = _dotted(facts, call.operands[0] if is_call else site.expression, imported)
        if (client := client_of(callee)) and client in imports:
            called.add(client)
            caller = symbol_id(path)
            if site.caller >= 0:
                caller = symbol_id(path, facts.declarations[site.caller].qualified)
            parts = _SEPARATOR.split(callee)
            name = ".".join(parts if len(parts) <= 3 else parts[-2:])
            yield client, Access("calls", name, path, site.line, caller)
    yield from ((client, access) for client, access in imports.items() if client not in called)


def _dotted(facts: FileFacts, number: int, imported: Mapping[str, str]) -> str:
    """An imported name in full, as in `redis.Redis.from_url`. Empty for anything else."""
    members: list[str] = []
    while (expression := facts.expressions[number]).op == Op.MEMBER:
        members.insert(0, expression.text)
        number = expression.operands[0]
    if expression.op == Op.IMPORT:
        return ".".join(filter(None, [expression.text, *members]))
    if expression.op == Op.NAME and (start := imported.get(expression.text)):
        return ".".join([start, *members])
    return ""
