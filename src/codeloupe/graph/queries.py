"""Questions about who calls whom, answered from the links of one source."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import NamedTuple

import networkx as nx
import numpy as np

from codeloupe.graph.gc_pause import collector_paused
from codeloupe.graph.impact import Dependents, Impact
from codeloupe.graph.model import Call, How, Inheritance, Links
from codeloupe.graph.walks import Certainty, Neighbours, Reached, certainty_of, walk

MAX_NEIGHBOURS = 12
MAX_NODES = 60
MAX_PATH_LENGTH = 12

_DAMPING = 0.85
_RANK_ROUNDS = 40


class Direction(StrEnum):
    CALLERS = "callers"
    CALLEES = "callees"
    BOTH = "both"


class GraphNode(NamedTuple):
    """A symbol in a subgraph, with the number of its neighbours that were folded away."""

    id: str
    depth: int
    hidden_callers: int = 0
    hidden_callees: int = 0


@dataclass(frozen=True)
class Subgraph:
    """Symbols, those at depth 0 first, and the surest call for each pair of them."""

    nodes: tuple[GraphNode, ...]
    calls: tuple[Call, ...]

    @classmethod
    def of_paths(cls, paths: Iterable[tuple[Call, ...]]) -> "Subgraph":
        depths: dict[str, int] = {}
        calls: dict[Call, None] = {}
        for path in paths:
            for depth, call in enumerate(path):
                depths.setdefault(call.caller, depth)
                depths.setdefault(call.callee, depth + 1)
                calls[call] = None
        return cls(tuple(GraphNode(*item) for item in depths.items()), tuple(calls))


class Relative(NamedTuple):
    """A type that is `depth` steps from the one asked about, next to the type `through`."""

    id: str
    depth: int
    through: str


@dataclass(frozen=True)
class InheritanceTree:
    """Both lists are in depth-first order, so indenting by depth draws the tree."""

    id: str
    bases: tuple[Relative, ...]
    subclasses: tuple[Relative, ...]


class CallGraph:
    """Calls and instantiations as a directed graph. An unknown symbol has no neighbours.

    `possible` admits overrides and functions passed as values; `guesses` also admits guesses by
    name. Instances are read-only, so threads may share one.
    """

    @collector_paused()
    def __init__(self, links: Links, is_test: Callable[[str], bool]) -> None:
        """`is_test` says whether a path holds tests."""
        self.links = links
        self.graph = _call_graph(links)
        self._callees: Neighbours = dict(self.graph.adjacency())
        self._callers: Neighbours = dict(self.graph.reverse(copy=False).adjacency())
        self._types = _hierarchy(links.inheritance)
        self._dependents = Dependents(links, self._callers, self._types, is_test)

    def callers(
        self, symbol: str, depth: int = 1, *, possible: bool = True, guesses: bool = False
    ) -> list[Reached]:
        """Nearest first. A symbol is merely possible only if no sure route is short enough."""
        return walk(self._callers, [symbol], depth, _admitted(possible, guesses))

    def callees(
        self, symbol: str, depth: int = 1, *, possible: bool = True, guesses: bool = False
    ) -> list[Reached]:
        return walk(self._callees, [symbol], depth, _admitted(possible, guesses))

    def calls_between(self, caller: str, callee: str) -> tuple[Call, ...]:
        """Every line on which one symbol calls another, the surest first."""
        edge = self._callees.get(caller, {}).get(callee)
        return tuple(edge["calls"]) if edge else ()

    def paths(
        self, start: str, end: str, limit: int = 3, *, possible: bool = True, guesses: bool = False
    ) -> list[tuple[Call, ...]]:
        """Up to `limit` chains of calls: the shortest sure ones, then the shortest less sure."""
        found: dict[tuple[Call, ...], None] = {}
        if start != end and start in self.graph and end in self.graph:
            for level in range(_admitted(possible, guesses) + 1):
                if len(found) < limit:
                    found |= dict.fromkeys(islice(self._shortest(start, end, level), limit))
        return list(found)[:limit]

    def neighbourhood(
        self,
        symbol: str,
        depth: int = 2,
        direction: Direction = Direction.BOTH,
        *,
        possible: bool = True,
        guesses: bool = False,
        max_neighbours: int = MAX_NEIGHBOURS,
        max_nodes: int = MAX_NODES,
    ) -> Subgraph:
        """The symbols around one. A hub shows its surest neighbours outside the tests first."""
        level = _admitted(possible, guesses)
        sides = [side for side in Direction if side is not Direction.BOTH]
        frontier = [(symbol, side) for side in sides if direction in (side, Direction.BOTH)]
        depths = {symbol: 0}
        opened: dict[tuple[str, Direction], list[str]] = {}
        for step in range(1, depth + 1):
            following = []
            for place, (current, side) in enumerate(frontier):
                opened[current, side] = neighbours = self._ranked(current, side, level)
                # Share the room that is left, so that the first hub does not take all of it.
                room = -((len(depths) - max_nodes) // (len(frontier) - place))
                fresh = (other for other in neighbours if other not in depths)
                for other in islice(fresh, max(0, min(max_neighbours, room))):
                    depths[other] = step
                    following.append((other, side))
            if not (frontier := following):
                break

        def hidden(current: str, side: Direction) -> int:
            return sum(other not in depths for other in opened.get((current, side), ()))

        nodes = (
            GraphNode(at, far, *(hidden(at, side) for side in sides)) for at, far in depths.items()
        )
        calls = (
            edge["calls"][0]
            for caller in depths
            for callee, edge in self._callees.get(caller, {}).items()
            if callee in depths and edge["certainty"] <= level
        )
        return Subgraph(tuple(nodes), tuple(calls))

    def inheritance_tree(self, symbol: str) -> InheritanceTree:
        reverse = self._types.reverse(copy=False)
        return InheritanceTree(symbol, _relatives(reverse, symbol), _relatives(self._types, symbol))

    def impact(
        self, symbols: str | Iterable[str], depth: int = 3, uses: Iterable[Call] = ()
    ) -> Impact:
        """What may break when the symbols change. A type stands for its members too.

        `uses` are further edges to follow, such as the lines that read a constant.
        """
        return self._dependents.impact(
            [symbols] if isinstance(symbols, str) else symbols, depth, uses
        )

    @cached_property
    def pagerank(self) -> dict[str, float]:
        """How central each symbol is, highest first. Tests and guesses have no vote."""
        symbols = list(self.graph)
        numbers = {symbol: number for number, symbol in enumerate(symbols)}
        pairs = [
            (numbers[caller], numbers[callee])
            for caller, edges in self._callees.items()
            if not self._dependents.is_in_tests(caller)
            for callee, edge in edges.items()
            if edge["certainty"] < Certainty.GUESS and callee != caller
        ]
        ranks = _pagerank(len(symbols), pairs)
        return dict(sorted(zip(symbols, ranks, strict=True), key=lambda item: (-item[1], item[0])))

    def _ranked(self, symbol: str, side: Direction, level: Certainty) -> list[str]:
        edges = (self._callers if side is Direction.CALLERS else self._callees).get(symbol, {})
        in_tests, callers = self._dependents.is_in_tests, self._callers
        keys = [
            (in_tests(other), edge["certainty"], -len(callers[other]), other)
            for other, edge in edges.items()
            if edge["certainty"] <= level
        ]
        return [key[-1] for key in sorted(keys)]

    def _shortest(self, start: str, end: str, level: int) -> Iterator[tuple[Call, ...]]:
        def is_admitted(caller: str, callee: str) -> bool:
            return bool(self._callees[caller][callee]["certainty"] <= level)

        view = nx.subgraph_view(self.graph, filter_edge=is_admitted)
        try:
            for path in nx.shortest_simple_paths(view, start, end):
                if len(path) > MAX_PATH_LENGTH + 1:
                    return
                yield tuple(self.calls_between(*pair)[0] for pair in pairwise(path))
        except nx.NetworkXNoPath:
            return


def _admitted(possible: bool, guesses: bool) -> Certainty:
    if guesses:
        return Certainty.GUESS
    return Certainty.POSSIBLE if possible else Certainty.SURE


def _call_graph(links: Links) -> "nx.DiGraph[str]":
    certainties = {how: certainty_of(how) for how in How}
    by_pair: dict[tuple[str, str], list[Call]] = {}
    calls = chain(links.calls, links.instantiations, links.uses)
    for call in sorted(calls, key=lambda call: certainties[call.how]):
        by_pair.setdefault((call.caller, call.callee), []).append(call)
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_edges_from(
        (*pair, {"calls": calls, "certainty": certainties[calls[0].how]})
        for pair, calls in by_pair.items()
    )
    return graph


def _hierarchy(inheritance: Iterable[Inheritance]) -> "nx.DiGraph[str]":
    """Edges lead from a base to its subclasses."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_edges_from((base, child) for child, base in inheritance)
    return graph


def _relatives(types: "nx.DiGraph[str]", symbol: str) -> tuple[Relative, ...]:
    if symbol not in types:
        return ()
    found = {symbol: Relative(symbol, 0, "")}
    for near, far in nx.dfs_edges(types, symbol):
        found[far] = Relative(far, found[near].depth + 1, near)
    return tuple(found.values())[1:]


def _pagerank(size: int, pairs: list[tuple[int, int]]) -> list[float]:
    """Power iteration. NetworkX's own needs SciPy."""
    if not size:
        return []
    sources, targets = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
    shares = _DAMPING / np.bincount(sources, minlength=size)[sources]
    ranks = np.full(size, 1 / size)
    for _ in range(_RANK_ROUNDS):
        passed = np.bincount(targets, weights=ranks[sources] * shares, minlength=size)
        ranks = passed + (1 - passed.sum()) / size
    return [float(rank) for rank in ranks]
