"""What depends on a set of symbols, and how far that answer can be trusted."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import networkx as nx

from codeloupe.graph.model import Call, EntryPoint, Links, bare_name, path_of
from codeloupe.graph.walks import Certainty, Neighbours, Reached, certainty_of, walk


class RemoteCaller(NamedTuple):
    """A caller in another source, whose route holds a request to an endpoint of this one."""

    source: str
    reached: Reached


@dataclass(frozen=True, kw_only=True)
class Impact:
    symbols: tuple[str, ...]
    """What was asked about."""
    callers: tuple[Reached, ...]
    """By sure and possible routes, nearest first. Tests are among them."""
    guesses: tuple[Reached, ...]
    """Further callers, whose route needs a guess by name."""
    tests: tuple[Reached, ...]
    """The callers that lie in test files."""
    subclasses: tuple[str, ...]
    overrides: tuple[str, ...]
    """Methods that override a changed one, and so must keep to its signature."""
    entry_points: tuple[EntryPoint, ...]
    incomplete: tuple[str, ...]
    """Files that were not fully analysed and may hold further callers."""
    unresolved: int
    """Unresolved calls that bear the name of a changed symbol, or of a caller that was followed."""
    depth: int
    """How many calls away the search stopped."""
    further: int
    """The callers that lie beyond that depth."""
    remote: tuple[RemoteCaller, ...] = ()
    notices: tuple[str, ...] = ()
    """Further reasons why callers may be missing."""

    @property
    def has_gaps(self) -> bool:
        """There may be more callers within the depth."""
        return bool(self.unresolved or self.incomplete or self.guesses or self.notices)

    @property
    def is_lower_bound(self) -> bool:
        return self.has_gaps or bool(self.further)


class Dependents:
    """The indexes that impact needs beside the call graph."""

    def __init__(
        self,
        links: Links,
        callers: Neighbours,
        types: "nx.DiGraph[str]",
        is_test: Callable[[str], bool],
    ) -> None:
        self._links = links
        self._callers = callers
        self._types = types
        self._overrides: nx.DiGraph[str] = nx.DiGraph()
        self._overrides.add_edges_from((base, child) for child, base in links.overrides)
        self._symbols = sorted({*callers, *self._overrides})
        self._is_test = is_test = cache(is_test)
        self._in_tests = {symbol for symbol in callers if is_test(path_of(symbol))}
        self._unresolved: Counter[str] = Counter()
        for _, name, count in links.unresolved:
            self._unresolved[name] += count

    def is_in_tests(self, symbol: str) -> bool:
        return symbol in self._in_tests

    def impact(self, symbols: Iterable[str], depth: int, uses: Iterable[Call]) -> Impact:
        asked = tuple(dict.fromkeys(symbols))
        changed = [*asked, *(member for symbol in asked for member in self._members(symbol))]
        subclasses = _descendants(self._types, asked)
        neighbours, starts = self._with(uses), [*changed, *subclasses]
        reached = walk(neighbours, starts, depth, Certainty.GUESS)
        callers = tuple(found for found in reached if found.certainty is not Certainty.GUESS)
        affected = {*changed, *(found.id for found in callers)}
        inner = [*changed, *(found.id for found in callers if found.depth < depth)]
        return Impact(
            symbols=asked,
            callers=callers,
            guesses=tuple(found for found in reached if found.certainty is Certainty.GUESS),
            tests=tuple(found for found in callers if self._is_test(path_of(found.id))),
            subclasses=subclasses,
            overrides=_descendants(self._overrides, changed),
            entry_points=tuple(e for e in self._links.entry_points if e.symbol in affected),
            incomplete=self._incomplete(asked, inner),
            unresolved=sum(self._unresolved[name] for name in set(map(bare_name, inner))),
            depth=depth,
            further=_count_beyond(neighbours, starts, reached, depth),
        )

    def _with(self, uses: Iterable[Call]) -> Neighbours:
        added: dict[str, dict[str, Any]] = {}
        for use in uses:
            users = added.setdefault(use.callee, dict(self._callers.get(use.callee, {})))
            users.setdefault(use.caller, {"calls": [use], "certainty": certainty_of(use.how)})
        return {**self._callers, **added} if added else self._callers

    def _members(self, symbol: str) -> list[str]:
        # The slash follows the full stop in code point order.
        first, last = (bisect_left(self._symbols, symbol + mark) for mark in "./")
        return self._symbols[first:last]

    def _incomplete(self, asked: Iterable[str], sought: Iterable[str]) -> tuple[str, ...]:
        """A damaged file matters if it holds a changed symbol, or mentions a sought one."""
        if not self._links.incomplete:
            return ()
        paths = set(map(path_of, asked))
        # The last two parts, since a constructor is called by the name of its class.
        names = {name for at in sought for name in at.partition("::")[2].split(".")[-2:]}
        return tuple(
            file.path
            for file in self._links.incomplete
            if file.names is None or file.path in paths or not names.isdisjoint(file.names)
        )


def _count_beyond(
    neighbours: Neighbours, starts: list[str], reached: list[Reached], depth: int
) -> int:
    if all(found.depth < depth for found in reached):
        return 0
    everything = walk(neighbours, starts, len(neighbours), Certainty.POSSIBLE)
    return len({found.id for found in everything} - {found.id for found in reached})


def _descendants(graph: "nx.DiGraph[str]", symbols: Iterable[str]) -> tuple[str, ...]:
    starts = [symbol for symbol in symbols if symbol in graph]
    layers = list(nx.bfs_layers(graph, starts))[1:]
    return tuple(symbol for layer in layers for symbol in sorted(layer))
