"""From code to requirements: those that a change to a symbol, a file or a diff may affect."""

from collections.abc import Sequence

from codeloupe.graph.model import symbol_id
from codeloupe.requirements.reviews.model import Affected, AffectedRequirement, Entry, Matrix
from codeloupe.tools import symbols
from codeloupe.tools.changed_symbols import touched_by
from codeloupe.tools.graphs import SourceGraph

_DEPTH = 2


def affected_by(matrix: Matrix, graph: SourceGraph, change: str) -> Affected:
    """`change` is a unified diff, or on one line a symbol's name, its id or a file's path."""
    code, name = graph.generation, change.strip()
    unmatched: tuple[str, ...] = ()
    if "\n" in name:
        found = touched_by(change, code)
        ids, unmatched = found.symbols, found.unmatched
    elif any(file.path == name for file in code.files):
        ids = (symbol_id(name), *(symbol.id for symbol in code.symbols(code.file(name))))
    else:
        ids = (symbols.only([code], name).id,)
    depths = {found.id: found.depth for found in graph.impact(ids, _DEPTH).callers}
    routes = filter(None, (_nearest_route(entry, ids, depths) for entry in matrix.entries))
    return Affected(ids, tuple(sorted(routes, key=lambda route: route.depth)), unmatched)


def _nearest_route(
    entry: Entry, changed: Sequence[str], depths: dict[str, int]
) -> AffectedRequirement | None:
    routes = [
        AffectedRequirement(entry, link.symbol, 0 if is_changed else depths[link.symbol])
        for link in entry.linked_code
        if (is_changed := any(_nested(link.symbol, other) for other in changed))
        or link.symbol in depths
    ]
    return min(routes, key=lambda route: route.depth, default=None)


def _nested(one: str, other: str) -> bool:
    return f"{one}.".startswith(f"{other}.") or other.startswith(f"{one}.")
