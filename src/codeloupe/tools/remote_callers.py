"""The requests of other sources that may reach an endpoint, and what leads to them."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from codeloupe.graph.impact import RemoteCaller
from codeloupe.graph.model import Call, How
from codeloupe.graph.queries import CallGraph
from codeloupe.graph.walks import Certainty, Reached
from codeloupe.inventory.assembly.requests import Endpoints
from codeloupe.inventory.model import Context, Endpoint, Inventory, Request


class OtherSource(NamedTuple):
    name: str
    inventory: Inventory | None
    """None while its calls are being resolved."""
    graph: Callable[[], CallGraph]


def remote_callers(
    other: OtherSource, served: Endpoints, affected: Mapping[Endpoint, Reached | str], depth: int
) -> Iterator[RemoteCaller]:
    """`affected` gives how each endpoint's handler was reached, or its id if it was changed."""
    best: dict[str, Reached] = {}
    for request in _unanswered(other.inventory or Inventory()):
        endpoint = served.reached(request.method, request.route, "", request.host)
        if endpoint is None or (handler := affected.get(endpoint)) is None:
            continue
        callee, steps = (
            (handler, 1) if isinstance(handler, str) else (handler.id, handler.depth + 1)
        )
        if steps > depth:
            continue
        call = Call(request.caller, callee, endpoint.name, request.start_line, How.REQUEST)
        above = other.graph().callers(request.caller, depth - steps)
        # Only the method and the path say that the request is meant for this source.
        for found in Reached(request.caller, 0, call, Certainty.POSSIBLE), *above:
            found = found._replace(depth=found.depth + steps, certainty=Certainty.POSSIBLE)
            if found.id not in best or found.depth < best[found.id].depth:
                best[found.id] = found
    for found in sorted(best.values(), key=lambda found: found.depth):
        yield RemoteCaller(other.name, found)


def _unanswered(inventory: Inventory) -> Iterator[Request]:
    """The tests of a server mean that server, even where they ask for a path that it lacks."""
    is_server = any(each.context is not Context.TEST for each in inventory.of_type(Endpoint))
    for request in inventory.of_type(Request):
        is_own = request.endpoint or (is_server and request.context is Context.TEST)
        if request.caller and request.route != "/" and not is_own:
            yield request
