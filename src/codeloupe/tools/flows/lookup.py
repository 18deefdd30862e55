"""The start that a person's name for it means."""

from collections.abc import Sequence

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.text.wording import some_of
from codeloupe.tools import symbols
from codeloupe.tools.flows.model import Start, StartKind, start_of
from codeloupe.tools.flows.starts import flow_starts
from codeloupe.tools.source_graph import SourceGraph


def start_named(graphs: Sequence[SourceGraph], name: str) -> Start:
    """A start's name or place, else a definition, else a part of one start's name."""
    wanted = " ".join(name.strip("` ").split()).casefold()
    if not wanted:
        raise CodeloupeError("Name an endpoint, a command, a job, a button or a definition.")
    starts = [start for graph in graphs for start in flow_starts(graph)]
    generations = [graph.generation for graph in graphs]
    found = (
        [start for start in starts if wanted in _names(start)]
        or [start_of(symbol) for symbol in symbols.candidates(generations, name)]
        or [start for start in starts if wanted in start.name.casefold()]
    )
    if len(found) > 1:
        choices = [f"{each.name} ({each.label} in {each.source})" for each in found]
        listed = some_of(choices, symbols.CHOICES_LISTED)
        raise CodeloupeError(
            f"{name!r} may mean {listed}. Give a start's whole name or its place, "
            "or a definition's id."
        )
    if not found:
        where = ", ".join(generation.source for generation in generations) or "any source"
        raise NotFoundError(f"No start or definition in {where} is named {name!r}.")
    return found[0]


def _names(start: Start) -> set[str]:
    names = {start.name, start.label, f"{start.name} {start.label}"}
    if start.kind is StartKind.ENDPOINT:
        names |= {start.name.rstrip("/"), start.name.partition(" ")[2]}
    return {name.casefold() for name in names}
