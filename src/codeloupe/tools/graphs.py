"""Each source's call graph, loaded when it is first needed."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Symbol
from codeloupe.graph.impact import Impact
from codeloupe.graph.mermaid import flowchart
from codeloupe.graph.model import (
    MODULE_NAME,
    Call,
    decode_links,
    path_of,
    qualified_name,
)
from codeloupe.graph.queries import CallGraph
from codeloupe.ingestion.ingestor import Ingestor
from codeloupe.ingestion.linking import LinkingStep, stored_project
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.encoding import decode_inventory
from codeloupe.inventory.model import Inventory, Kind, Request
from codeloupe.storage import graphs
from codeloupe.storage.catalog import SourceRecord
from codeloupe.storage.generation import Generation
from codeloupe.storage.store import Store
from codeloupe.text.wording import counted, some_of
from codeloupe.tools import symbols
from codeloupe.tools.changed_symbols import touched_by
from codeloupe.tools.remote_callers import OtherSource
from codeloupe.tools.source_graph import SourceGraph, checked_depth, is_test

__all__ = ["Graphs", "SourceGraph", "caveats", "display_name", "impact_caveats"]


class Graphs:
    def __init__(self, store: Store, ingestor: Ingestor) -> None:
        self._store = store
        self._ingestor = ingestor
        self._loading = threading.Lock()
        self._inventories: dict[str, tuple[str | None, Inventory]] = {}
        """By source, with the graph that each was read from."""

    def of(self, source: str) -> SourceGraph:
        """Wait for the calls and the inventory if they are still being built."""
        while True:  # an update may overtake the graph that was waited for
            generation, calls = self._with_calls(source)
            if "inventory" in generation.derived:
                return SourceGraph(generation, calls, generation.derived["inventory"], self)
            record = self._ingestor.inventoried(source)
            with self._loading:
                inventory = self._ready_inventory(record)
                if inventory is not None and record.graph_for == generation.folder.name:
                    generation.derived.setdefault("inventory", inventory)

    def call_graph(self, source: str) -> CallGraph:
        """The calls alone, which do not wait for the inventory."""
        return self._with_calls(source)[1]

    def _with_calls(self, source: str) -> tuple[Generation, CallGraph]:
        while True:
            generation = self._store.generation(self._store.catalog.get(source))
            if "graph" in generation.derived:
                return generation, generation.derived["graph"]
            record = self._ingestor.linked(source)
            with self._loading:
                wanted = (
                    record.graph_for == generation.folder.name and "graph" not in generation.derived
                )
                if wanted and (links := graphs.read_links(self._store, record)):
                    generation.derived["graph"] = CallGraph(decode_links(links), is_test)

    def find(self, name: str, source: str | None) -> tuple[SourceGraph, Symbol]:
        in_scope = self._store.catalog.in_scope("all" if source is None else [source])
        records, _ = self._store.undamaged(in_scope)
        generations = [self._store.generation(record) for record in records if record.generation]
        found = symbols.candidates(generations, name) or self.items_named(name, generations)
        symbol = symbols.one_of(found, name, generations)
        return self.of(symbol.source), symbol

    def items_named(self, name: str, generations: Sequence[Generation]) -> list[Symbol]:
        """The endpoints, tables, columns, settings or fields that a name means."""
        return [item for each in generations for item in self.of(each.source).items_named(name)]

    def beside(self, source: str) -> Iterator[OtherSource]:
        """The other sources. This waits for none, and loads a graph only when it is asked for."""
        for record in self._store.catalog.in_scope("all"):
            if record.name != source and record.generation:
                graph = partial(self._wired, record.name)
                yield OtherSource(record.name, self._ready_inventory(record), graph)

    def serving(self, source: str) -> list[SourceGraph]:
        """The other sources with endpoints, if this one has a request that it does not answer."""
        if all(request.endpoint for request in self.of(source).inventory.of_type(Request)):
            return []
        ready = ((other.name, other.inventory or Inventory()) for other in self.beside(source))
        return [self.of(name) for name, inventory in ready if inventory.of_kind(Kind.ENDPOINT)]

    def project(self, graph: SourceGraph) -> Project:
        """A source's code, ready to be read as the inventory reads it."""
        record = self._store.catalog.get(graph.generation.source)
        return stored_project(self._store, record, graph.generation, graph.calls.links)

    def _wired(self, source: str) -> CallGraph:
        return self.of(source).wired

    def _ready_inventory(self, record: SourceRecord) -> Inventory | None:
        if not LinkingStep.is_attached(record):
            return None
        known = self._inventories.get(record.name)
        if known is None or known[0] != record.graph:
            if not (stored := graphs.read_inventory(self._store, record)):
                return None
            known = (record.graph, decode_inventory(stored, record.name))
            self._inventories[record.name] = known
        return known[1]

    def calls(self, source: str, possible: bool) -> list[Call]:
        calls = self.call_graph(source).links.calls
        return [call for call in calls if possible or not call.possible]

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
        touched = touched_by(diff, graph.generation, graph.wiring.parts())
        impact = graph.impact(touched.symbols, depth)
        return replace(impact, incomplete=(*impact.incomplete, *touched.unmatched))

    def diagram(self, name: str, source: str | None, depth: int) -> str:
        graph, symbol = self.find(name, source)
        return flowchart(graph.wired.neighbourhood(symbol.id, checked_depth(depth)))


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
    return (*notes, *impact.notices)
