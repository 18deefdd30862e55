"""Each source's call graph, loaded when it is first needed."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.evidence import Excerpt, Symbol, Unit
from codeloupe.graph.impact import Impact
from codeloupe.graph.mermaid import flowchart
from codeloupe.graph.model import (
    MODULE_NAME,
    Call,
    bare_name,
    decode_links,
    path_of,
    qualified_name,
)
from codeloupe.graph.queries import CallGraph
from codeloupe.graph.walks import Reached
from codeloupe.ingestion.ingestor import Ingestor
from codeloupe.inventory.encoding import decode_inventory
from codeloupe.inventory.model import Inventory, Kind
from codeloupe.search.roles import Role, role
from codeloupe.storage import graphs
from codeloupe.storage.content import Field
from codeloupe.storage.generation import Generation
from codeloupe.storage.store import Store
from codeloupe.text.tokens import terms
from codeloupe.text.wording import counted, some_of
from codeloupe.tools import symbols
from codeloupe.tools.changed_symbols import touched_by
from codeloupe.tools.value_readers import is_value, mentions


@dataclass(frozen=True)
class SourceGraph:
    """A call graph with the index that it was built from, so that line numbers agree."""

    generation: Generation
    calls: CallGraph
    inventory: Inventory

    def line_of(self, call: Call) -> Excerpt:
        return self.generation.read(call.path, call.line, call.line, None)

    def calls_like(self, call: Call) -> list[Call]:
        """The calls between the same two symbols, one for each line, in order."""
        found = self.calls.calls_between(call.caller, call.callee) or [
            use for use in self._mentions([call.callee]) if use.caller == call.caller
        ]
        by_line = {each.line: each for each in (*found, call)}
        return [by_line[line] for line in sorted(by_line)]

    def impact(self, ids: Sequence[str], depth: int) -> Impact:
        impact = self.calls.impact(ids, _checked(depth), self._mentions(ids))
        return replace(impact, incomplete=(*impact.incomplete, *self._notebooks_naming(ids)))

    def callers(self, symbol_id: str) -> list[Reached]:
        """The direct callers, guesses included. For a constant, whatever names it."""
        if any(self._mentions([symbol_id])):
            impact = self.impact([symbol_id], 1)
            return [*impact.callers, *impact.guesses]
        return self.calls.callers(symbol_id, guesses=True)

    def _mentions(self, ids: Sequence[str]) -> Iterator[Call]:
        for symbol in map(self.symbol, ids):
            if symbol and is_value(symbol):
                yield from mentions(self.generation, self.calls.links, symbol)

    def _notebooks_naming(self, ids: Sequence[str]) -> list[str]:
        """A notebook's calls are not in the graph."""
        index = self.generation.keywords[Field.FILE]
        names = (term for symbol in ids for term in terms(bare_name(symbol))[-1:])
        files = (self.generation.files[row] for name in names for row in index.rows_with(name))
        return sorted({file.path for file in files if file.type.unit is Unit.CELL})

    def has(self, symbol_id: str) -> bool:
        try:
            return bool(self.symbol(symbol_id)) or qualified_name(symbol_id) == MODULE_NAME
        except NotFoundError:
            return False

    def unresolved_in(self, symbol_id: str) -> list[str]:
        return [call.name for call in self.calls.links.unresolved if call.caller == symbol_id]

    def symbol(self, symbol_id: str) -> Symbol | None:
        return symbols.by_id(self.generation, symbol_id)


class Graphs:
    def __init__(self, store: Store, ingestor: Ingestor) -> None:
        self._store = store
        self._ingestor = ingestor
        self._loading = threading.Lock()

    def of(self, source: str) -> SourceGraph:
        """Wait for the graph if it is still being built."""
        while True:  # an update may overtake the graph that was waited for
            generation = self._store.generation(self._store.catalog.get(source))
            if "graph" in generation.derived:
                return SourceGraph(generation, *generation.derived["graph"])
            record = self._ingestor.linked(source)
            with self._loading:
                wanted = (
                    record.graph_for == generation.folder.name and "graph" not in generation.derived
                )
                if wanted and (linked := graphs.read_linked(self._store, record)):
                    generation.derived["graph"] = (
                        CallGraph(decode_links(linked.links), _is_test),
                        decode_inventory(linked.inventory, source),
                    )

    def find(self, name: str, source: str | None) -> tuple[SourceGraph, Symbol]:
        in_scope = self._store.catalog.in_scope("all" if source is None else [source])
        records, _ = self._store.undamaged(in_scope)
        generations = [self._store.generation(record) for record in records if record.generation]
        symbol = symbols.only(generations, name)
        return self.of(symbol.source), symbol

    def calls(self, source: str, possible: bool) -> list[Call]:
        return [call for call in self.of(source).calls.links.calls if possible or not call.possible]

    def inventory(self, source: str, kind: str | None) -> Inventory:
        if kind is not None and kind not in list(Kind):
            raise CodeloupeError(f"There is no kind {kind!r}. Choose one of: {', '.join(Kind)}.")
        inventory = self.of(source).inventory
        return inventory if kind is None else inventory.of_kind(Kind(kind))

    def impact(self, name: str, source: str | None, depth: int) -> Impact:
        graph, symbol = self.find(name, source)
        return graph.impact([symbol.id], depth)

    def diff_impact(self, diff: str, source: str, depth: int) -> Impact:
        graph = self.of(source)
        touched = touched_by(diff, graph.generation)
        impact = graph.impact(touched.symbols, depth)
        return replace(impact, incomplete=(*impact.incomplete, *touched.unmatched))

    def diagram(self, name: str, source: str | None, depth: int) -> str:
        graph, symbol = self.find(name, source)
        return flowchart(graph.calls.neighbourhood(symbol.id, _checked(depth)))


def display_name(symbol_id: str) -> str:
    """The qualified name, or the file's path for its top-level code."""
    qualified = qualified_name(symbol_id)
    return path_of(symbol_id) if qualified == MODULE_NAME else qualified


def impact_caveats(impact: Impact) -> tuple[str, ...]:
    """Why more may be affected than was found."""
    stopped = (
        f"This stops {counted(impact.depth, 'call')} away, "
        f"and leaves out {counted(impact.further, 'further caller')}."
    )
    return (*caveats(impact), stopped) if impact.further else caveats(impact)


def caveats(impact: Impact) -> tuple[str, ...]:
    """Why there may be more callers than were found, within the depth that was searched."""
    notes = []
    if impact.unresolved:
        notes.append(
            f"Counts are lower bounds: {counted(impact.unresolved, 'call')} with the same name "
            "could not be resolved."
        )
    if impact.incomplete:
        notes.append(f"Incomplete: {some_of(impact.incomplete, 3)} could not be fully analysed.")
    return tuple(notes)


def _is_test(path: str) -> bool:
    return role(path) is Role.TEST


def _checked(depth: int) -> int:
    if depth < 1:
        raise CodeloupeError(f"The depth must be at least 1, and {depth} was given.")
    return depth
