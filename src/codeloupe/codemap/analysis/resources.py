"""What an application uses outside its own code: its database, other stores and services."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from codeloupe.codemap.analysis.client_libraries import (
    Access,
    Client,
    ClientKind,
    client_accesses,
    client_of,
)
from codeloupe.codemap.analysis.code_index import CodeIndex
from codeloupe.codemap.analysis.display_names import listed
from codeloupe.codemap.analysis.doc_comments import CitedText
from codeloupe.codemap.model import NodeType
from codeloupe.evidence import Excerpt
from codeloupe.graph.model import symbol_id
from codeloupe.inventory.model import Context, Dependency, Request, Table
from codeloupe.text.markdown import code_span
from codeloupe.text.wording import counted

READS, WRITES = "reads", "writes"
CLIENT_LIBRARY = "client library"
_MOST_IN_A_BAND = 4
_CITED = 4


@dataclass(frozen=True)
class Resource:
    """A data store, a table or a service, with the lines of code that reach it."""

    id: str
    name: str
    type: NodeType
    location: str
    about: tuple[CitedText, ...]
    accesses: tuple[Access, ...]
    parts: tuple["Resource", ...] = ()
    table: Table | None = None


def resources_of(index: CodeIndex) -> list[Resource]:
    """The stores, then the services. Only a web application has any."""
    if not index.serves_routes:
        return []
    clients: dict[Client, list[Access]] = defaultdict(list)
    for client, access in client_accesses(index):
        clients[client].append(access._replace(symbol=index.holder(access.symbol, access.line)))
    by_kind = {
        kind: [_client(index, c, held) for c, held in sorted(clients.items()) if c.kind is kind]
        for kind in ClientKind
    }
    drivers = by_kind[ClientKind.DRIVER]
    tables = [_table(index, table) for table in index.own(Table)]
    stores = [_database(index, tables, drivers)] if tables else drivers
    stores += _busiest_first(by_kind[ClientKind.STORE])
    services = _busiest_first([*by_kind[ClientKind.SERVICE], *_hosts(index)])
    return [
        *capped("store:#more", stores, _MOST_IN_A_BAND),
        *capped("service:#more", services, _MOST_IN_A_BAND),
    ]


def capped(identifier: str, resources: Sequence[Resource], most: int) -> list[Resource]:
    """What does not fit is gathered in one more resource."""
    if len(resources) <= most:
        return list(resources)
    rest = tuple(resources[most - 1 :])
    names = listed([code_span(each.name) for each in rest], 5)
    about = CitedText(f"Holds {names}.", tuple(r.about[0].evidence[0] for r in rest[:_CITED]))
    accesses = tuple(access for each in rest for access in each.accesses)
    name = counted(len(rest), f"more {rest[0].type}")
    more = Resource(identifier, name, rest[0].type, "", (about,), accesses, rest)
    return [*resources[: most - 1], more]


def _busiest_first(resources: Sequence[Resource]) -> list[Resource]:
    return sorted(resources, key=lambda each: (-len(each.accesses), each.id))


def _places(index: CodeIndex, accesses: Sequence[Access]) -> tuple[Excerpt, ...]:
    return tuple(dict.fromkeys(index.excerpt(a.path, a.line) for a in accesses[:_CITED]))


def _client(index: CodeIndex, client: Client, accesses: Sequence[Access]) -> Resource:
    kind = NodeType.SERVICE if client.kind is ClientKind.SERVICE else NodeType.STORE
    files = list(dict.fromkeys(code_span(access.path) for access in accesses))
    about = CitedText(
        f"A client library for it is used in {listed(files, 2)}.", _places(index, accesses)
    )
    return Resource(
        f"{kind}:{client.name}", client.name, kind, CLIENT_LIBRARY, (about,), tuple(accesses)
    )


def _hosts(index: CodeIndex) -> Iterator[Resource]:
    hosts: dict[str, list[Access]] = defaultdict(list)
    for each in index.inventory.of_type(Request):
        if each.context is Context.OUTSIDE and each.path in index.size:
            caller = index.holder(each.caller or symbol_id(each.path), each.start_line)
            name = f"{each.method} {each.route}"
            hosts[each.host].append(Access("requests", name, each.path, each.start_line, caller))
    for host, accesses in hosts.items():
        names = list(dict.fromkeys(code_span(access.name) for access in accesses))
        about = CitedText(f"It is sent {listed(names, 3)}.", _places(index, accesses))
        name = host or "Unknown address"
        yield Resource(f"service:{name}", name, NodeType.SERVICE, "HTTP", (about,), tuple(accesses))


def _table(index: CodeIndex, table: Table) -> Resource:
    accesses = tuple(
        Access(verb, table.name, use.path, use.line, index.holder(use.symbol, use.line))
        for verb, uses in ((WRITES, table.writes), (READS, table.reads))
        for use in uses
        if use.path in index.size
    )
    columns = [code_span(column.name) for column in table.columns]
    text = f"A table with {listed(columns, 12)}." if columns else "A table."
    about = CitedText(text, (index.excerpt(table.path, table.start_line, table.end_line),))
    location = counted(len(columns), "column") if columns else ""
    return Resource(
        f"table:{table.name}", table.name, NodeType.TABLE, location, (about,), accesses, table=table
    )


def _database(
    index: CodeIndex, tables: Sequence[Resource], imported: Sequence[Resource]
) -> Resource:
    tables = _busiest_first(tables)
    names = listed([code_span(table.name) for table in tables], 6)
    places = tuple(table.about[0].evidence[0] for table in tables[:_CITED])
    about = [CitedText(f"Holds {counted(len(tables), 'table')}: {names}.", places)]
    drivers = {driver.name: driver.about[0].evidence[0] for driver in imported}
    for each in index.inventory.of_type(Dependency):
        if (client := client_of(each.name)) and client.kind is ClientKind.DRIVER:
            drivers.setdefault(client.name, index.excerpt(each.path, each.start_line))
    if drivers:  # which of them is in use is often decided by a setting
        some = "a driver" if len(drivers) == 1 else "drivers"
        text = f"The project has {some} for {listed(sorted(drivers), len(drivers))}."
        about.append(CitedText(text, tuple(drivers.values())))
    accesses = tuple(access for each in (*tables, *imported) for access in each.accesses)
    location = counted(len(tables), "table")
    location += f", {next(iter(drivers))} driver" if len(drivers) == 1 else ""
    return Resource(
        "store:Database", "Database", NodeType.STORE, location, (*about,), accesses, (*tables,)
    )
