"""Take struck text out of Markdown, keeping every line at its number."""

import re
from collections.abc import Iterator
from itertools import accumulate

from codeloupe.reading.withdrawn import Withdrawn

_MAY_BE_STRUCK = re.compile(r"~|<(?:del|s|strike)\b|line-through", re.IGNORECASE)
# Escapes, code spans, comments and addresses, in which a tilde or a tag is only a character.
_LITERAL = re.compile(
    r"\\.|(?<!`)(`+)(?!`).{1,2000}?(?<!`)\1(?!`)|<!--.{0,2000}?-->"
    r"|(?<=\]\()[^\s)]+|https?://(?:[^\s~]|(?<=/)~)+",
    re.DOTALL,
)
# GitHub strikes between single tildes too. Those also mean "about", a range and a subscript, so
# they count only from the start of a word to the end of one.
_TILDES = re.compile(
    r"(?<!~)~~(?![\s~])(?P<text>.{1,5000}?)(?<![\s~])~~(?!~)"
    r"|(?<![\w~])~(?P<single>\w[^~\n]{0,500}(?<=[\w.!?%]))~(?!~)",
    re.DOTALL,
)
_TAGS = re.compile(
    r"<(del|s|strike|\w+(?=[^<>]{0,500}line-through))(?:\s[^<>]{0,500})?>"
    r"(?P<text>(?:(?!<\1[\s>]).)*?)</\1\s*>",
    re.DOTALL | re.IGNORECASE,
)
_CELL = re.compile(r"[^|]+")
_FILLER = "x"


def without_struck(text: str) -> tuple[str, list[Withdrawn]]:
    if not _MAY_BE_STRUCK.search(text):
        return text, []
    kept, struck = [], []
    position, line = 0, 1
    for found in sorted(_strikes(text), key=re.Match.start):
        start, end = found.span()
        if start < position:  # struck twice
            continue
        line += text.count("\n", position, start)
        struck.append(
            Withdrawn(text[slice(*found.span(found.lastindex or 0))], where=f"line {line}")
        )
        breaks = text.count("\n", start, end)
        kept += [text[position:start], "\n" * breaks]
        between_spaces = text[start - 1 : start] in ("", " ", "\n") and text.startswith(" ", end)
        position, line = end + between_spaces, line + breaks
    return "".join([*kept, text[position:]]), struck


def _strikes(text: str) -> Iterator[re.Match[str]]:
    """Matches on a copy of the text in which code is filled over, so offsets are the text's."""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    pieces, position = [], 0
    spans: list[tuple[int, int]] = []
    for kind, first, last in _prose_blocks(text):
        start, end = starts[first], starts[last] - 1
        prose = _LITERAL.sub(lambda literal: _FILLER * len(literal[0]), text[start:end])
        pieces += [_FILLER * (start - position), prose]
        position = end
        if kind == "tr_open":
            spans += ((start + cell.start(), start + cell.end()) for cell in _CELL.finditer(prose))
        elif kind != "html_block":
            spans.append((start, end))
    plain = "".join(pieces)
    yield from _TAGS.finditer(plain)  # unlike tildes, a tag may span paragraphs
    for start, end in spans:
        yield from _TILDES.finditer(plain, start, end)


def _prose_blocks(text: str) -> Iterator[tuple[str, int, int]]:
    """The kind and the lines of each block that is not code."""
    from markdown_it import MarkdownIt  # few files need it

    parser = MarkdownIt().enable("table").disable(["inline", "text_join"])
    for token in parser.parse(text):
        if token.map and token.type in ("paragraph_open", "heading_open", "tr_open", "html_block"):
            yield token.type, token.map[0], token.map[1]
