"""Joins an inventory to the call graph: requests, guards, tables and settings become edges."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain

from codeloupe.evidence import Place, Symbol
from codeloupe.graph.model import (
    MODULE_NAME,
    Call,
    EntryKind,
    EntryPoint,
    How,
    Links,
    bare_name,
    path_of,
    qualified_name,
    symbol_id,
)
from codeloupe.inventory.model import (
    Column,
    Endpoint,
    Inventory,
    Kind,
    Request,
    Setting,
    Table,
    Use,
)
from codeloupe.languages.modules import closest
from codeloupe.storage.generation import Generation
from codeloupe.tools.symbols import by_id
from codeloupe.tools.value_readers import COLUMN, FIELD, definitions_around, innermost


class Wiring:
    """What has no definition of its own, such as a column, is given a symbol here.

    A table with a model is that model, and an endpoint with a named handler is that handler.
    """

    def __init__(self, generation: Generation, links: Links, inventory: Inventory) -> None:
        self.symbols: dict[str, Symbol] = {}
        self.endpoints: dict[str, list[Endpoint]] = defaultdict(list)
        """By the id of their handler."""
        self.kinds: dict[str, Kind] = {}
        """Which list of the inventory holds the uses of a symbol."""
        self.columns: dict[str, list[tuple[Table, Column]]] = defaultdict(list)
        self._generation = generation
        self._named: dict[str, dict[str, None]] = defaultdict(dict)
        self._fields: dict[tuple[str, int], str] = {}
        self._anonymous: dict[str, list[Symbol]] = defaultdict(list)
        """Handlers with no name, by the id of the definition around them."""
        for field, line in links.fields:
            self._add(path_of(field), qualified_name(field), FIELD, line, line)
            self._fields.setdefault((path_of(field), line), field)
        uses = [
            *self._of_endpoints(inventory.of_type(Endpoint), links),
            *self._of_requests(inventory.of_type(Request)),
            *chain.from_iterable(map(self._of_table, inventory.of_type(Table))),
            *chain.from_iterable(map(self._of_setting, inventory.of_type(Setting))),
        ]
        uses = [use for use in uses if use.caller and use.caller != use.callee]
        self.links = replace(
            links,
            calls=self.from_handlers(links.calls),
            instantiations=self.from_handlers(links.instantiations),
            uses=self.from_handlers((*links.uses, *uses)),
            entry_points=self._entry_points(links.entry_points, inventory),
        )

    def named(self, name: str) -> list[str]:
        """The ids that a name means: an item of the inventory, or else a field."""
        if name in self.symbols:
            return [name]
        if items := self._named.get(name.casefold()):
            return list(items)
        return [
            each.id
            for each in self.symbols.values()
            if each.kind == FIELD and f".{each.qualified}".endswith(f".{name}")
        ]

    def declares(self, path: str, line: int, name: str) -> bool:
        """Whether a line declares a field of that name."""
        return bare_name(self._fields.get((path, line), "")) == name

    def containing(self, text: str) -> list[str]:
        found = (ids for name, ids in self._named.items() if text.casefold() in name)
        return list(dict.fromkeys(chain.from_iterable(found)))

    def parts(self) -> list[Symbol]:
        """Those of the symbols here that have lines of their own, which a diff may change."""
        return [
            each
            for each in self.symbols.values()
            if each.id in self.columns
            or each.id in self.endpoints
            or (each.id in self.kinds and (each.kind == FIELD or not self._is_in_code(each)))
        ]

    def _is_in_code(self, symbol: Symbol) -> bool:
        return self._generation.file(symbol.path).type.is_parsed

    def within(self, symbol: str) -> list[str]:
        """The anonymous handlers and the fields that a definition holds."""
        fields = (each for each in self.kinds if each.startswith(f"{symbol}."))
        return [*(handler.id for handler in self._anonymous.get(symbol, ())), *fields]

    def _add(self, path: str, name: str, kind: str, first: int, last: int) -> Symbol:
        symbol = Symbol(
            source=self._generation.source,
            path=path,
            start_line=first,
            end_line=last,
            id=symbol_id(path, name),
            name=name.rpartition(".")[2] if kind in (FIELD, COLUMN) else name,
            kind=kind,
            signature=name,
            doc="",
        )
        return self.symbols.setdefault(symbol.id, symbol)

    def _at(self, place: Place, name: str, kind: str) -> str:
        return self._add(place.path, name, kind, place.start_line, place.end_line).id

    def _call_it(self, symbol: str, kind: str, name: str) -> None:
        for written in name, f"{kind} {name}":
            self._named[written.casefold()][symbol] = None

    def _of_endpoints(self, endpoints: list[Endpoint], links: Links) -> Iterator[Call]:
        called = {call.callee for call in links.calls if call.path == path_of(call.callee)}
        runs = cache(partial(self._run_by, called=called))
        for endpoint in endpoints:
            handler = endpoint.handler or self._at(endpoint, endpoint.name, endpoint.kind)
            if lines := endpoint.handler_lines:
                anonymous = self._add(path_of(handler), endpoint.name, endpoint.kind, *lines)
                self._anonymous[handler].append(anonymous)
                handler = anonymous.id
            self.endpoints[handler].append(endpoint)
            self._call_it(handler, endpoint.kind, endpoint.name)
            for guard in endpoint.guards:
                # An edge is cited in its caller's file, and a guard may be attached in another.
                places = {endpoint.path: endpoint.start_line, guard.path: guard.line}
                for run in runs(guard.symbol) if guard.symbol else ():
                    line = places.get(path_of(handler)) or self._first_line(handler)
                    yield Call(handler, run, guard.name, line, How.GUARD)

    def _run_by(self, guard: str, called: set[str]) -> list[str]:
        """Of a class, the framework runs the methods that nothing in its own file calls."""
        defined = self._generation.symbols(self._generation.file(path_of(guard)))
        methods = (each.id for each in defined if each.kind == "method" and each.id not in called)
        return [guard, *(method for method in methods if method.rpartition(".")[0] == guard)]

    def _first_line(self, symbol: str) -> int:
        found = self.symbols.get(symbol) or by_id(self._generation, symbol)
        return found.start_line if found else 1

    def _of_requests(self, requests: list[Request]) -> Iterator[Call]:
        handlers: dict[str, dict[str, str]] = defaultdict(dict)
        for handler, endpoints in self.endpoints.items():
            for endpoint in endpoints:
                handlers[endpoint.name].setdefault(endpoint.path, handler)
        for request in requests:
            if by_path := handlers.get(request.endpoint):
                handler = by_path[closest(list(by_path), request.path)[0]]
                yield Call(request.caller, handler, request.name, request.start_line, How.REQUEST)

    def _of_table(self, table: Table) -> Iterator[Call]:
        node = table.model or self._at(table, f"table {table.name}", table.kind)
        self.kinds[node] = table.kind
        self._call_it(node, table.kind, table.name)
        for column in table.columns:
            name = f"{table.name}.{column.name}"
            field = self._field(column.path, column.line, column.field or column.name)
            field = field or self._add(column.path, name, COLUMN, column.line, column.line).id
            self.columns[field].append((table, column))
            for written in name, f"{bare_name(table.model)}.{column.field or column.name}":
                self._call_it(field, COLUMN, written)
        # Code that does both is labelled by its first edge.
        for how, uses in (How.WRITES, table.writes), (How.READS, table.reads):
            yield from (Call(use.symbol, node, table.name, use.line, how) for use in uses)

    def _of_setting(self, setting: Setting) -> Iterator[Call]:
        field = self._field(setting.path, setting.start_line, setting.name)
        node = field or self._at(setting, f"{setting.kind} {setting.name}", Kind.SETTING)
        self.kinds[node] = setting.kind
        self._call_it(node, setting.kind, setting.name)
        for use in setting.reads:
            yield Call(self._reader(use), node, setting.name, use.line, How.READS)

    def _field(self, path: str, line: int, name: str) -> str | None:
        """The field that is declared at a line, or after the annotations that begin there."""
        nearby = filter(None, (self._fields.get((path, at)) for at in range(line, line + 6)))
        return next((f for f in nearby if name.casefold().endswith(bare_name(f).casefold())), None)

    def _reader(self, use: Use) -> str:
        """A constant or field that is given a setting passes it on to the code that names it."""
        if qualified_name(use.symbol) == MODULE_NAME:
            defined = self._generation.symbols(self._generation.file(use.path))
            return innermost(definitions_around(defined, use.line), use.path)
        nearby = (self._fields.get((use.path, at), "") for at in (use.line, use.line + 1))
        return next((f for f in nearby if f.rpartition(".")[0] == use.symbol), use.symbol)

    def from_handlers(self, calls: Iterable[Call]) -> tuple[Call, ...]:
        """A call in an anonymous handler is that endpoint's, and not the whole file's."""

        def moved(call: Call) -> list[Call]:
            handlers = self._anonymous.get(call.caller, ())
            around = (h for h in handlers if h.start_line <= call.line <= h.end_line)
            return [call._replace(caller=handler.id) for handler in around] or [call]

        return tuple(chain.from_iterable(map(moved, calls)) if self._anonymous else calls)

    def _entry_points(
        self, found: Iterable[EntryPoint], inventory: Inventory
    ) -> tuple[EntryPoint, ...]:
        """The graph's own routes lack prefixes, so they serve only for unread frameworks."""
        routes = [
            EntryPoint(EntryKind.ROUTE, handler, each.name, each.path, each.start_line)
            for handler, endpoints in self.endpoints.items()
            for each in endpoints
        ]
        known = {*self.endpoints, *self._anonymous}
        read = {e.path for e in routes} | {e.path for e in inventory.of_type(Request)}
        is_whole = bool(routes) and inventory.of_kind(Kind.ENDPOINT).is_whole
        others = (
            e
            for e in found
            if e.kind is not EntryKind.ROUTE
            or not (is_whole or e.symbol in known or e.path in read)
        )
        return (*others, *routes)
