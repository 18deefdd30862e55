"""The definition in a passage of code that bears on a question, with its docstring and lines."""

import re
import textwrap

from codeloupe.answering.extractive.points import Point, Sought, one_line
from codeloupe.evidence import Excerpt, Symbol
from codeloupe.search.hits import Hit
from codeloupe.storage.generation import Generation
from codeloupe.text.markdown import code_span
from codeloupe.text.sentences import sentence_spans
from codeloupe.tools.symbols import FUNCTION_KINDS, first_lines
from codeloupe.tools.value_readers import VALUE_KINDS
from codeloupe.verification.model import Form, Sentence, taken

_CODE_LINES = 14
_SHOWN_WHOLE = 20  # lines; cutting off the last few would only puzzle
_LONGEST_CITATION = 120  # lines
_NAMED_BONUS = 3
_VALUE_PENALTY = 0.3  # a value is all name, which flatters it
_STUB_LINES = 8
_DOCSTRING = re.compile(r'^[ \t]*r?""".*?"""', re.MULTILINE | re.DOTALL)
_INLINE_ROLE = re.compile(r":[\w:]+:`[~!.]*([^`<]+?)(?:\s*<[^`]*>)?`|``([^`]+)``")


def code_point(hit: Hit, sought: Sought, generation: Generation) -> Point:
    symbols = generation.symbols(generation.file(hit.path))
    symbol, relevance = _best_symbol(hit, sought, [s for s in symbols if s.overlaps(hit)])
    if symbol is None:
        window = _best_window(hit.lines(hit.start_line, hit.end_line), sought, hit)
        opening = taken(f"In {code_span(hit.path)}:", Form.PROSE, window)
        return Point((opening, _code(window)), sought.coverage(window.text) + hit.similarity)
    cited = found = hit.lines(symbol.start_line, symbol.end_line)
    if symbol.end_line - symbol.start_line < _LONGEST_CITATION:
        # Of overloads, the one with the body says the most.
        overloads = [s for s in symbols if (s.id, s.page) == (symbol.id, symbol.page)]
        if symbol.end_line - symbol.start_line < _STUB_LINES and not symbol.doc:
            symbol = max(overloads, key=lambda s: s.end_line - s.start_line)
        cited = first_lines(generation, symbol, 1 + _LONGEST_CITATION)
    opening = taken(_introduction(symbol, sought), Form.PROSE, cited)
    code = _code(_best_window(cited, sought, found))
    return Point((opening, code), relevance, opening_suffices=bool(symbol.doc))


def _best_symbol(hit: Hit, sought: Sought, symbols: list[Symbol]) -> tuple[Symbol | None, float]:
    wanted = {name.rpartition(".")[2].casefold() for name in sought.names}
    described = [f"{symbol.name.replace('_', ' ')}. {symbol.doc[:200]}" for symbol in symbols]
    best: tuple[float, Symbol | None, float] = (-1, None, 0)
    for symbol, similarity in zip(symbols, sought.similarities(described), strict=True):
        # A class is judged by its own lines, or it would always beat the methods inside it.
        members = [s.start_line for s in symbols if s.qualified.startswith(f"{symbol.qualified}.")]
        is_function = symbol.kind in FUNCTION_KINDS
        last = symbol.end_line if is_function else min(members, default=symbol.end_line + 1) - 1
        own = hit.lines(symbol.start_line, last).text if last >= hit.start_line else ""
        if not own.strip():
            continue
        relevance = sought.coverage(f"{hit.path} {symbol.qualified} {own}") + similarity
        fitness = relevance + sought.coverage(symbol.name) / 2
        fitness += _NAMED_BONUS * (symbol.name.casefold() in wanted)
        fitness -= _VALUE_PENALTY * (symbol.kind in VALUE_KINDS)
        if fitness > best[0]:
            best = (fitness, symbol, relevance)
    return best[1:]


def _introduction(symbol: Symbol, sought: Sought) -> str:
    """The first sentence of the docstring, and a later one if it is more to the point."""
    what = f"**{code_span(symbol.qualified)}** ({symbol.kind})"
    paragraphs = [
        p for p in symbol.doc.split("\n\n") if p.strip() and p.lstrip()[0] not in ":@.`>#"
    ]
    sentences = [one_line(p[start:end]) for p in paragraphs for start, end in sentence_spans(p)]
    if not sentences:
        return what
    first = sentences[0]
    best = max(sentences, key=lambda text: sought.coverage(f"{symbol.name} {first} {text}"))
    gap = " " if sentences.index(best) == 1 else " … "
    summary = first if best == first else f"{first}{gap}{best}"
    return f"{what}: {without_roles(summary)}"


def without_roles(doc: str) -> str:
    """Turn reStructuredText's ways of marking a name into plain backticks."""
    return _INLINE_ROLE.sub(lambda role: f"`{role[1] or role[2]}`", doc)


def _best_window(whole: Excerpt, sought: Sought, found: Excerpt) -> Excerpt:
    """The run of lines that has most of the question's words. A docstring is quoted elsewhere."""
    if whole.end_line - whole.start_line < _SHOWN_WHOLE:
        return whole
    lines = _DOCSTRING.sub(lambda doc: "\n" * doc[0].count("\n"), whole.text).split("\n")

    def fitness(start: int) -> float:
        code = [line for line in lines[start : start + _CODE_LINES] if line.strip()]
        was_found = found.start_line - _CODE_LINES < whole.start_line + start <= found.end_line
        dense = len(code) / _CODE_LINES
        return sought.coverage("\n".join(code)) + dense + 0.3 * was_found + 0.2 * (start == 0)

    start = max((at for at, line in enumerate(lines) if line.strip()), key=fitness, default=0)
    length = "\n".join(lines[start : start + _CODE_LINES]).rstrip().count("\n")
    return whole.lines(whole.start_line + start, whole.start_line + start + length)


def _code(excerpt: Excerpt) -> Sentence:
    return taken(textwrap.dedent(excerpt.text).strip("\n").rstrip(), Form.CODE, excerpt)
