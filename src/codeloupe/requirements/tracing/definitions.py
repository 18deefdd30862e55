"""Expands a retrieved passage to its definitions, their callees and the constants they read."""

import re
from collections.abc import Callable, Iterator

from codeloupe.evidence import Symbol
from codeloupe.graph.model import path_of, symbol_id
from codeloupe.graph.queries import CallGraph
from codeloupe.requirements.tracing.code_index import FUNCTION_KINDS, CodeFile, CodeIndex
from codeloupe.requirements.tracing.model import Link
from codeloupe.requirements.tracing.overlap import found_in, share
from codeloupe.requirements.tracing.query import TraceQuery
from codeloupe.requirements.tracing.retriever import Candidate
from codeloupe.storage.content import Field
from codeloupe.tools.value_readers import VALUE_KINDS

GraphOf = Callable[[str], CallGraph]

_CONSTANT = re.compile(r"\b[A-Z][A-Z\d_]{2,}\b")
_LONGEST_LINK = 100
_CALLEES_READ = 12
_DEFINITIONS_OF_A_NAME = 3
_AS_GOOD = 0.85


def links_in(candidate: Candidate, query: TraceQuery) -> list[Link]:
    """The definitions in a passage that have most of the terms: one, or two that are level."""
    passage, file = candidate.passage, candidate.file
    scored = []
    for symbol in _innermost(candidate):
        short = symbol.end_line - symbol.start_line < _LONGEST_LINK
        first, last = symbol.start_line, symbol.end_line
        if not short:
            first, last = max(first, passage.start_line), min(last, passage.end_line)
        place = file.excerpt(passage, first, last)
        code, said = file.terms_of(place, symbol.doc)
        if code and (score := share(query.terms, found_in(query.terms, code, said))):
            scored.append((score, Link(**vars(place), symbol=symbol.id)))
    scored.sort(key=lambda pair: -pair[0])
    if scored:
        return [link for score, link in scored[:2] if score >= _AS_GOOD * scored[0][0]]
    owners = [symbol.id for symbol in file.symbols if symbol.overlaps(passage)]
    place = file.excerpt(passage, passage.start_line, passage.end_line)
    return [Link(**vars(place), symbol=owners[-1] if owners else symbol_id(passage.path))]


def used_code(candidate: Candidate, graph_of: GraphOf) -> Iterator[str]:
    """The code of a passage's definitions, of what they call, and of the constants those name."""
    member, file = candidate.member, candidate.file
    code, graph = CodeIndex.of(member), graph_of(candidate.passage.source)
    own = _innermost(candidate)
    texts = [file.code_of(place) for place in (candidate.passage, *own)]
    callees = [found.id for symbol in own for found in graph.callees(symbol.id)]
    for callee in list(dict.fromkeys(callees))[:_CALLEES_READ]:
        if other := code.file_at(member.generation, path_of(callee)):
            texts += [other.code_of(symbol) for symbol in other.symbols if symbol.id == callee]
    yield from texts
    named = set(re.findall(r"\w+", "\n".join(texts)))
    yield from _values(file, named)
    defines = member.generation.keywords[Field.DEFINES]
    for name in set(_CONSTANT.findall("\n".join(texts))):
        rows = defines.rows_with(name)
        for row in rows[code.rows[rows]][:_DEFINITIONS_OF_A_NAME]:
            number = int(member.generation.file_of_row[row])
            yield from _values(code.file(member.generation, number), {name})


def _innermost(candidate: Candidate) -> list[Symbol]:
    """The functions and values in a passage, and the types that have none of them."""
    around = [symbol for symbol in candidate.file.symbols if symbol.overlaps(candidate.passage)]
    owners = {symbol.id.rpartition(".")[0] for symbol in around}
    return [s for s in around if s.kind in FUNCTION_KINDS or s.id not in owners]


def _values(file: CodeFile, names: set[str]) -> Iterator[str]:
    """The lines that give these names a value. Not every language's reader lists its fields."""
    yield from (file.code_of(s) for s in file.symbols if s.kind in VALUE_KINDS and s.name in names)
    yield from (line for name, line in file.numeric_assignments if name in names)
