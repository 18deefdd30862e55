"""Breadth-first search of the call graph, which tells certain call chains from possible ones."""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from operator import itemgetter
from typing import Any, NamedTuple

from codeloupe.graph.model import POSSIBLE, Call, How

Neighbours = Mapping[str, Mapping[str, Mapping[str, Any]]]
"""A NetworkX adjacency. Each edge has its `calls`, the surest first, and their best `certainty`."""


class Certainty(IntEnum):
    SURE = 0
    POSSIBLE = 1
    GUESS = 2


class Reached(NamedTuple):
    """A symbol that is `depth` calls away, and the last call on the way to it."""

    id: str
    depth: int
    call: Call
    certainty: Certainty
    """That of the weakest call on the route."""

    @property
    def possible(self) -> bool:
        return self.certainty is not Certainty.SURE


def certainty_of(how: How) -> Certainty:
    if how is How.NAME:
        return Certainty.GUESS
    return Certainty.POSSIBLE if how in POSSIBLE else Certainty.SURE


def walk(
    neighbours: Neighbours, starts: Iterable[str], depth: int, weakest: Certainty
) -> list[Reached]:
    """Each symbol within `depth` by its surest route, nearest first.

    A start is listed only if it calls itself.
    """
    frontier = dict.fromkeys(starts, Certainty.SURE)
    best = dict(frontier)
    found = {
        start: Reached(start, 1, edge["calls"][0], edge["certainty"])
        for start in frontier
        if depth > 0
        and (edge := neighbours.get(start, {}).get(start))
        and edge["certainty"] <= weakest
    }
    unseen = weakest + 1
    for step in range(1, depth + 1):
        following: dict[str, Certainty] = {}
        for current, so_far in frontier.items():
            for other, edge in neighbours.get(current, {}).items():
                known = best.get(other, unseen)
                if known <= so_far or known <= (certainty := edge["certainty"]):
                    continue
                best[other] = following[other] = certainty = max(certainty, so_far)
                found[other] = Reached(other, step, edge["calls"][0], certainty)
        if not following:
            break
        frontier = following
    return sorted(found.values(), key=itemgetter(1, 3))
