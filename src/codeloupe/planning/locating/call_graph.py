"""Signals from the call graph: what a named definition calls, and how much a file is used."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from codeloupe.graph.model import How, path_of, qualified_name
from codeloupe.planning.locating.codebase import Codebase
from codeloupe.planning.locating.model import Clue

_DEPTH = 2
_WEAKEST_START = 0.15
_MOST_STARTS = 12
_MOST_CALLEES = 200


def callee_clues(named: Sequence[Clue], code: Codebase) -> Iterator[Clue]:
    """A callee counts for less the further away it is, and the more files call it too."""
    starts: dict[str, Clue] = {}
    for clue in sorted(named, key=lambda clue: -clue.strength):
        if clue.symbol and clue.strength >= _WEAKEST_START and len(starts) < _MOST_STARTS:
            starts.setdefault(clue.symbol.id, clue)
    for start, clue in starts.items():
        for reached in code.graph.callees(start, _DEPTH)[:_MOST_CALLEES]:
            if (file := code.numbers[path_of(reached.id)]) != clue.file:
                users = {path_of(caller) for caller in code.graph.graph.pred[reached.id]}
                strength = clue.strength / reached.depth / (1 + math.log(len(users)))
                verb = "calls" if reached.depth == 1 else "leads to"
                reason = (
                    f"the request names {qualified_name(start)}, "
                    f"which {verb} {qualified_name(reached.id)} here"
                )
                yield Clue(file, strength, reason, code.symbol(reached.id))


def usage(code: Codebase) -> NDArray[np.float64]:
    """For each file, the logarithm of the number of implementation files that call into it."""

    def count() -> NDArray[np.float64]:
        links = code.graph.links
        pairs = {
            (call.path, path_of(call.callee))
            for call in chain(links.calls, links.instantiations)
            if call.how is not How.NAME
        }
        used = [code.numbers[b] for a, b in pairs if a != b and code.is_code[code.numbers[a]]]
        return np.log1p(np.bincount(np.array(used, dtype=np.intp), minlength=len(code.files)))

    return code.derived("usage", count)
