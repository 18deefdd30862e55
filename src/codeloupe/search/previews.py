"""The few lines of a hit that show why it matched."""

from typing import NamedTuple

from codeloupe.evidence import Excerpt
from codeloupe.search.query import parse_query
from codeloupe.text.tokens import fold, terms


class Preview(NamedTuple):
    excerpt: Excerpt
    marked: list[int]
    """The numbers of the lines that match best."""


def preview(hit: Excerpt, typed: str, size: int) -> Preview:
    """Return `size` lines around the best match."""
    query = parse_query(typed)
    strengths = [
        sum(bool(condition.pattern.search(fold(line), timeout=1)) for condition in query.conditions)
        * (len(query.terms) + 1)
        + len(set(terms(line)).intersection(query.terms))
        for line in hit.text.split("\n")
    ]
    best = max(strengths)
    marked = [number for number, found in enumerate(strengths, hit.start_line) if found == best > 0]
    first = min(marked[0] - size // 4 if marked else 0, hit.end_line - size + 1)
    first = max(first, hit.start_line)
    return Preview(hit.lines(first, first + size - 1), marked)
