"""Read source code in a language that has a grammar."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from codeloupe.languages.grammar import Grammar
from codeloupe.reading.chunking import (
    MAX_PASSAGE_LINES,
    PASSAGE_SIZE,
    Span,
    min_passage_size,
    to_passages,
    windows,
)
from codeloupe.reading.model import Part, Passage
from codeloupe.reading.syntax.chunking import choose_cuts
from codeloupe.reading.syntax.definitions import LocatedDefinition, find_definitions
from codeloupe.reading.syntax.lines import Lines


def read_source(text: str, grammar: Grammar, size: int = PASSAGE_SIZE) -> Part:
    """Definitions and passages. Where the syntax is broken, the text is still covered."""
    lines = Lines(text)
    source = grammar.simplify(lines.source)
    root = grammar.parse(source).root_node
    found = find_definitions(grammar, root, source, lines)
    cuts = choose_cuts(root, grammar, lines, found, size)
    passages = to_passages(text, _spans(lines, cuts, size))
    return Part(
        text,
        tuple(_labelled(passages, found, lines)),
        tuple(located.definition for located in found),
    )


def _spans(lines: Lines, cuts: list[int], size: int) -> Iterator[Span]:
    for row, following in pairwise(cuts):
        span = Span(lines.starts[row], lines.starts[following] - 1)
        if (
            span.end - span.start > size + min_passage_size(size)
            or following - row > MAX_PASSAGE_LINES
        ):
            yield from windows(lines.text, span, size)
        else:
            yield span


def _labelled(
    passages: list[Passage], found: list[LocatedDefinition], lines: Lines
) -> Iterator[Passage]:
    """Give each passage the names that it defines and the innermost definition around it."""
    by_name = sorted(found, key=lambda located: located.name_byte)
    name_offsets = lines.offsets([located.name_byte for located in by_name])
    names = [located.definition.name for located in by_name]
    upcoming = sorted(found, key=lambda located: located.first_row)[::-1]
    around: list[LocatedDefinition] = []
    for passage in passages:
        while upcoming and upcoming[-1].first_row < passage.start_line:
            around.append(upcoming.pop())
        # A definition on the line of a split passage may lie in another piece of that line.
        is_piece = passage.end - passage.start < lines.length(
            passage.start_line - 1, passage.end_line - 1
        )
        around = [
            located
            for located in around
            if located.definition.end_line >= passage.end_line
            and not (is_piece and located.definition.start_line == located.definition.end_line)
        ]
        first, last = (bisect_left(name_offsets, edge) for edge in (passage.start, passage.end))
        yield passage._replace(
            heading=around[-1].definition.qualified if around else "",
            names=tuple(dict.fromkeys(names[first:last])),
        )
