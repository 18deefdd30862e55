"""From code to requirements: which ones a symbol or a diff touches."""

from collections.abc import Sequence
from dataclasses import dataclass

from codeloupe.graph.model import symbol_id
from codeloupe.requirements.tracing.matrix import Entry, Matrix
from codeloupe.tools import symbols
from codeloupe.tools.changed_symbols import touched_by
from codeloupe.tools.graphs import SourceGraph

_DEPTH = 2


@dataclass(frozen=True)
class Touch:
    entry: Entry
    through: str
    """The id of the linked symbol."""
    depth: int
    """0 if that is the changed code itself, or else the calls from it to the changed code."""


@dataclass(frozen=True)
class Touched:
    symbols: tuple[str, ...]
    touches: tuple[Touch, ...]
    """Nearest first."""
    unmatched: tuple[str, ...] = ()
    """Files of the diff that the index has in neither state."""


def touched(matrix: Matrix, graph: SourceGraph, change: str) -> Touched:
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
    touches = filter(None, (_touch(entry, ids, depths) for entry in matrix.entries))
    return Touched(ids, tuple(sorted(touches, key=lambda touch: touch.depth)), unmatched)


def _touch(entry: Entry, changed: Sequence[str], depths: dict[str, int]) -> Touch | None:
    routes = [
        Touch(entry, link.symbol, 0 if is_changed else depths[link.symbol])
        for link in entry.standing
        if (is_changed := any(_nested(link.symbol, other) for other in changed))
        or link.symbol in depths
    ]
    return min(routes, key=lambda touch: touch.depth, default=None)


def _nested(one: str, other: str) -> bool:
    return f"{one}.".startswith(f"{other}.") or other.startswith(f"{one}.")
