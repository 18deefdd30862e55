"""Fits a step's files into a prompt: whole if there is room, and else their relevant parts."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from codeloupe.llm.tokens import count_tokens
from codeloupe.planning.editing.matching import as_seen
from codeloupe.planning.editing.outline import Outline, Outliner
from codeloupe.planning.editing.textfile import TextFile
from codeloupe.text.tokens import terms, words
from codeloupe.text.wording import some_of
from codeloupe.tools.graphs import SourceGraph
from codeloupe.tools.symbols import FUNCTION_KINDS

_GAP_TOKENS = 50
_NAMES_IN_A_GAP = 4
_PIECE_LINES = 30
_LAST_LINES = 6
_TOP_LINES = 60
_SIGNATURES = 60
_FIXTURE = 0.5
# Boosts for ranges of lines. Each outranks a keyword score, which is at most 1.
_IN_AN_ERROR, _NAMED, _LOCATED, _EDGE = 4.0, 3.0, 2.0, 1.5


@dataclass(frozen=True)
class Focus:
    """What a step is about."""

    step: str
    """The step's title and rationale. A definition that they name is shown first."""
    request: str
    located: frozenset[str]
    """The ids of the definitions that locating found."""
    errors: Mapping[str, Sequence[int]]
    """The lines of each file that a failed check points at."""


def fit_files(
    files: Sequence[TextFile], focus: Focus, tokens: int, outliner: Outliner
) -> dict[str, str]:
    """The text to show for each path. Small files go first, and large ones share what is left."""
    shown = {}
    for number, file in enumerate(sorted(files, key=lambda file: len(file.text))):
        share, lines = tokens // (len(files) - number), as_seen(file)
        text = "\n".join(lines)
        if count_tokens(text) > share:
            text = _relevant_parts(file.path, lines, outliner(file.path, file.text), focus, share)
        shown[file.path] = text
        tokens -= count_tokens(text)
    return shown


def nearby_signatures(graph: SourceGraph, paths: Sequence[str], focus: Focus) -> str:
    """Signatures that the step may call, from imported files and test fixtures, best first."""
    near = {link.target for link in graph.calls.links.imports if link.path in paths}
    symbols = [
        symbol
        for file in graph.generation.files
        if file.path not in paths and (file.path in near or _is_fixture_file(file.path, paths))
        for symbol in graph.generation.symbols(file)
        if not symbol.name.startswith("_")
    ]
    lines = [f"{symbol.id}: {' '.join(symbol.signature.split())}" for symbol in symbols]
    scores = _keyword_scores([f"{s.qualified} {s.doc}" for s in symbols], focus.step)
    is_fixture = [
        _is_fixture_file(symbol.path, paths) and "." not in symbol.qualified for symbol in symbols
    ]
    order = sorted(range(len(lines)), key=lambda at: -scores[at] - _FIXTURE * is_fixture[at])
    return "\n".join(lines[at] for at in order[:_SIGNATURES])


def _is_fixture_file(path: str, paths: Sequence[str]) -> bool:
    folder, _, name = path.rpartition("/")
    return name == "conftest.py" and any(p.startswith(folder) and "test" in p for p in paths)


def _relevant_parts(
    path: str, lines: Sequence[str], outline: Outline, focus: Focus, tokens: int
) -> str:
    pieces = _line_ranges(len(lines), outline)
    texts = ["\n".join(lines[piece.start : piece.stop]) for piece in pieces]
    scores = _keyword_scores(texts, f"{focus.step} {focus.request}")
    marks = _boosted_ranges(path, len(lines), outline, focus)
    for number, piece in enumerate(pieces):
        touched = (w for span, w in marks if span.start < piece.stop and piece.start < span.stop)
        scores[number] += max(touched, default=0)
    kept: set[int] = set()
    tokens -= _GAP_TOKENS
    for number in sorted(range(len(pieces)), key=lambda number: -scores[number]):
        is_island = kept.isdisjoint((number - 1, number + 1))
        if (cost := count_tokens(texts[number]) + 1 + _GAP_TOKENS * is_island) <= tokens:
            kept.add(number)
            tokens -= cost
    shown, end = [], 0
    for number in sorted(kept):
        shown += [*_omission_note(end, pieces[number].start, outline), texts[number]]
        end = pieces[number].stop
    return "\n".join([*shown, *_omission_note(end, len(lines), outline)])


def _line_ranges(length: int, outline: Outline) -> list[range]:
    """Runs of lines, counted from 0, that cross no definition's first line."""
    starts = {0, max(0, length - _LAST_LINES), *(p.start_line - 1 for p in outline.passages)}
    starts |= {definition.start_line - 1 for definition in outline.definitions}
    edges = sorted(start for start in starts if start < length)
    return [
        range(first, min(first + _PIECE_LINES, end))
        for start, end in zip(edges, [*edges[1:], length], strict=True)
        for first in range(start, end, _PIECE_LINES)
    ]


def _keyword_scores(texts: Sequence[str], wanted: str) -> list[float]:
    sought = set(terms(wanted))
    shared = [sought.intersection(terms(text)) for text in texts]
    spread = Counter(term for found in shared for term in found)
    scores = [sum(math.log(1 + len(texts) / spread[term]) for term in found) for found in shared]
    best = max(scores, default=0) or 1
    return [score / best for score in scores]


def _boosted_ranges(
    path: str, length: int, outline: Outline, focus: Focus
) -> list[tuple[range, float]]:
    """The imports and the end are shown too, since that is where new code goes."""
    top = min((d.start_line - 1 for d in outline.definitions), default=1)
    marks = [(range(min(top, _TOP_LINES)), _EDGE), (range(length - 1, length), _EDGE)]
    marks += [(range(line - 1, line), _IN_AN_ERROR) for line in focus.errors.get(path, ())]
    named = set(words(focus.step))
    containers = {d.qualified.rpartition(".")[0] for d in outline.definitions}
    for found in outline.definitions:
        is_class = found.qualified in containers and found.kind not in FUNCTION_KINDS
        span = range(found.start_line - 1, found.start_line if is_class else found.end_line)
        # A plain word such as "run" names a definition only if it is marked as code.
        is_distinct = not found.name.isalpha() or not found.name.islower()
        is_marked = any(mark in focus.step for mark in (f"{found.name}`", f"{found.name}("))
        if found.name in named and (is_distinct or is_marked or f".{found.name}" in focus.step):
            marks.append((span, _NAMED))
        elif f"{path}::{found.qualified}" in focus.located:
            marks.append((span, _LOCATED))
    return marks


def _omission_note(start: int, end: int, outline: Outline) -> list[str]:
    if start == end:
        return []
    names = [d.name[:24] for d in outline.definitions if start < d.start_line <= end]
    listed = f": {some_of(names, _NAMES_IN_A_GAP)}" if names else ""
    return [f"[lines {start + 1}-{end} not shown{listed}]"]
