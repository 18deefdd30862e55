"""Signals from the inventory: the table and the endpoints that a request's title names."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from codeloupe.graph.model import path_of
from codeloupe.planning.locating.codebase import Codebase
from codeloupe.planning.locating.model import Clue
from codeloupe.planning.locating.new_column import table_to_extend
from codeloupe.planning.locating.request import without_opener
from codeloupe.text.synonyms import synonyms
from codeloupe.text.tokens import content_terms

_PARAMETER = re.compile(r"\{[^}]*}")
_SYNONYM = 0.5
_MOST_ENDPOINTS = 8


def table_clues(title: str, code: Codebase) -> Iterator[Clue]:
    if table := table_to_extend(title, code.tables):
        reason = f"it defines the table {table.name}, to which the request seems to add a column"
        file = code.numbers[table.path]
        yield Clue(file, 1, reason, code.symbol_at(file, table.start_line))


def endpoint_clues(title: str, code: Codebase) -> Iterator[Clue]:
    """An endpoint's words are those of its path and its handler. Rare ones count most."""
    said = set(content_terms(without_opener(title)))
    worth = dict.fromkeys(synonyms(said), _SYNONYM) | dict.fromkeys(said, 1.0)
    endpoints = [endpoint for endpoint in code.endpoints if endpoint.handler]
    paths = [set(content_terms(_PARAMETER.sub("", endpoint.route))) for endpoint in endpoints]
    own = [
        path | set(content_terms(endpoint.handler.partition("::")[2]))
        for endpoint, path in zip(endpoints, paths, strict=True)
    ]
    counts = Counter(term for terms in own for term in terms)
    scores = [
        math.fsum(worth.get(term, 0) * math.log1p(len(own) / counts[term]) for term in terms)
        if not path.isdisjoint(worth)
        else 0
        for terms, path in zip(own, paths, strict=True)
    ]
    ranked = sorted(zip(scores, endpoints, strict=True), key=lambda pair: -pair[0])
    for score, endpoint in ranked[:_MOST_ENDPOINTS]:
        if score > 0:
            reason = f"it handles {endpoint.name}"
            file = code.numbers[path_of(endpoint.handler)]
            yield Clue(file, score / ranked[0][0], reason, code.symbol(endpoint.handler))
