"""Cuts a document into snippets: a few sentences, a row, a list with its lead-in, an example."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from codeloupe.evidence import Excerpt, Unit
from codeloupe.quoting.model import Piece, Shape, Snippet
from codeloupe.reading.documents.rows import CELL_SEPARATOR
from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.reading.structure.blocks import Block, Kind
from codeloupe.reading.structure.parser import parse_blocks, read_passage
from codeloupe.reading.structure.spans import TextSpan
from codeloupe.storage.generation import Generation
from codeloupe.text.markdown import as_plain_text, one_line
from codeloupe.text.tokens import words
from codeloupe.tools.document_lines import document_lines

_WINDOW = 330  # characters that sentences are joined up to
_LONGEST_PIECE = 900
_WHOLE_LIST = 1200  # a longer one is quoted with its items cut short
_SHORTEST_ITEM = 90
_MOST_ITEMS = 25
_LARGEST_FILE = 3000  # passages; of a larger one, only the hit itself is parsed
_LEAD_IN_READ = 160
_CONTENTS_LINES = 4
_CONTENTS_LINE = re.compile(r"(?:\.{4,}|\| |\t)\s*(?:\d{1,4}|[ivx]{1,5})$|^\W*\[[^]]+\]\(#[^)]+\)$")
_EXAMPLE = re.compile(
    r"^[ \t]*(?:```|~~~)[^\n]*\n(.+?)\n[ \t]*(?:```|~~~)", re.MULTILINE | re.DOTALL
)
_QUOTE_MARK = re.compile(r"^(\S{1,3} )> ")
_EXAMPLE_LINES = 14
_COMPARED = 30  # characters


def prose_snippets(hit: Excerpt, generation: Generation) -> list[Snippet]:
    """Those that touch the hit. A list is whole, even where it runs on beyond it."""
    file = generation.file(hit.path)

    def of_file() -> dict[int | None, list[Snippet]]:
        lines = list(document_lines(generation, file))
        return _by_page(_parts(parse_blocks(file.type, lines, asides=True)))

    if file.passages > _LARGEST_FILE:
        pages = _by_page(_parts(read_passage(hit, asides=True)))
    else:
        pages = generation.derive(f"snippets of {hit.path}", of_file)
    touching = [
        part for part in pages.get(hit.page, ()) if any(_is_in(hit, piece) for piece in part.pieces)
    ]
    return [*touching, *_examples(hit, touching)]


def _is_in(hit: Excerpt, piece: Piece) -> bool:
    """A long paragraph is one line, and may be several passages."""
    return any(
        place.overlaps(hit)
        and (place.text[:_COMPARED] in hit.text or hit.text in place.text or "\n" in place.text)
        for place in piece.places
    )


def _by_page(parts: Iterator[Snippet]) -> dict[int | None, list[Snippet]]:
    pages: dict[int | None, list[Snippet]] = {}
    for part in parts:
        for page in {place.page for piece in part.pieces for place in piece.places}:
            pages.setdefault(page, []).append(part)
    return pages


def _parts(blocks: Sequence[Block]) -> Iterator[Snippet]:
    blocks = list(_without_contents(blocks))
    lead_ins: dict[int, Piece] = {}
    for lead_at, members in _lists(blocks):
        lead = _lead_in(blocks[lead_at]) if lead_at >= 0 else None
        lead_ins |= dict.fromkeys(members, lead) if lead else {}
        if len(members) > 1:
            items = _items([blocks[at] for at in members[:_MOST_ITEMS]])
            pieces = (lead, *items) if lead else items
            yield Snippet(Shape.LIST, pieces, blocks[members[0]].title)
    body = ((at, block) for at, block in enumerate(blocks) if block.kind is not Kind.HEADING)
    for _, run in groupby(body, lambda one: (one[1].heading, one[1].kind is Kind.ROW)):
        positions = {piece: at for at, block in run for piece in _pieces(block)}
        for group in _windows(list(positions)):
            block, lead = blocks[positions[group[0]]], lead_ins.get(positions[group[0]])
            title = block.title
            if lead and lead.text.endswith(":") and lead.text.rstrip(":") != title:
                title = f"{title}. {lead.text[-_LEAD_IN_READ:]}"
            if any(words(piece.text) for piece in group):
                shape = Shape.ROW if block.kind is Kind.ROW else Shape.SENTENCES
                yield Snippet(shape, group, title)


def _without_contents(blocks: Sequence[Block]) -> Iterator[Block]:
    """A table of contents is a run of lines that end in rising page numbers, or of links."""
    for is_like, run in groupby(
        blocks, lambda block: bool(_CONTENTS_LINE.search(block.words.text))
    ):
        lines = list(run)
        pages = [int(n[0]) for b in lines if (n := re.search(r"\d{1,4}$", b.words.text))]
        if not (is_like and len(lines) >= _CONTENTS_LINES and pages == sorted(pages)):
            yield from lines


def _pieces(block: Block) -> Iterator[Piece]:
    if block.kind is Kind.ROW:
        yield _piece(block, block.words, _row_text(block))
        return
    sentences = block.body.sentences()
    if block.marker and sentences:  # the first keeps its number
        rest = sum(len(sentence.text) + 1 for sentence in sentences[1:])
        sentences[0] = block.words.cut(0, len(block.words.text) - rest) or sentences[0]
    for at, sentence in enumerate(sentences):
        for start in range(0, len(sentence.text), _LONGEST_PIECE):
            if span := sentence.cut(start, start + _LONGEST_PIECE):
                yield replace(_piece(block, span), continues=bool(at or start))


def _piece(block: Block, span: TextSpan, text: str = "") -> Piece:
    text = text or one_line(span.text)
    has_literals = "`" in text or text[1:].count("*") % 2 == 1  # whose signs are no markup
    if span.page.unit is Unit.LINES and not has_literals:
        text = _QUOTE_MARK.sub(r"\1", as_plain_text(text))
    return Piece(text, span.excerpts(block.heading))


def _row_text(row: Block) -> str:
    """Each cell under its column's name."""
    named = (f"{c.label}: {c.words.text}" if c.label else c.words.text for c in row.cells)
    return one_line(CELL_SEPARATOR.join(named) or row.words.text)[:_LONGEST_PIECE]


def _windows(pieces: Sequence[Piece]) -> Iterator[tuple[Piece, ...]]:
    """Neighbouring sentences of a paragraph, neighbouring short lines, or a question and reply."""
    group: list[Piece] = []
    for piece in pieces:
        length = sum(len(one.text) for one in group)
        is_reply = bool(group) and group[-1].text.endswith("?")
        is_question = bool(group) and piece.text.endswith("?") and not is_reply
        is_apart = length > _WINDOW / 3 or CELL_SEPARATOR in piece.text or is_question
        is_full = length + len(piece.text) > _WINDOW * (1 + is_reply)
        if group and ((is_apart and not piece.continues and not is_reply) or is_full):
            yield tuple(group)
            group = []
        group.append(piece)
    if group:
        yield tuple(group)


def _lists(blocks: Sequence[Block]) -> Iterator[tuple[int, list[int]]]:
    """The position of each list's lead-in, and of its items. Inner lists come first."""
    open_lists: list[tuple[object, int, list[int]]] = []
    for at, block in enumerate([*blocks, None]):
        style: object = None
        if block and block.kind is Kind.ROW:
            style = Kind.ROW
        elif block and block.kind is Kind.ITEM and block.marker:
            style = block.marker.style
        styles = [known for known, *_ in open_lists]
        keep = styles.index(style) + 1 if style in styles else len(styles) if style else 0
        while len(open_lists) > keep:
            yield open_lists.pop()[1:]
        if style in styles:
            open_lists[-1][2].append(at)
        elif style:
            open_lists.append((style, at - 1, [at]))


def _lead_in(block: Block) -> Piece | None:
    pieces = list(_pieces(block))
    if not pieces or block.kind is Kind.ROW:
        return None
    return replace(pieces[0] if block.kind is Kind.ITEM else pieces[-1], continues=False)


def _items(blocks: Sequence[Block]) -> tuple[Piece, ...]:
    room = _WHOLE_LIST
    if sum(len(block.words.text) for block in blocks) > _WHOLE_LIST:
        room = max(_WHOLE_LIST // len(blocks), _SHORTEST_ITEM)
    texts = (_row_text(b) if b.kind is Kind.ROW else one_line(b.words.text) for b in blocks)
    return tuple(
        _piece(block, block.words, textwrap.shorten(text, room, placeholder=" …"))
        for block, text in zip(blocks, texts, strict=True)
    )


def _examples(hit: Excerpt, prose: Sequence[Snippet]) -> Iterator[Snippet]:
    sentences = [p for part in prose if part.shape is Shape.SENTENCES for p in part.pieces]
    after = 0
    for found in _EXAMPLE.finditer(hit.text):
        first = hit.start_line + hit.text.count("\n", 0, found.start(1))
        last = first + min(found[1].count("\n"), _EXAMPLE_LINES - 1)
        place = hit.lines(first, last)
        above = [p for p in sentences if after < p.places[-1].end_line < first]
        code = Piece(textwrap.dedent(place.text), (place,), is_code=True)
        lead = [replace(piece, continues=False) for piece in above[-1:]]
        yield Snippet(Shape.EXAMPLE, (*lead, code), hit.heading.rpartition(HEADING_SEPARATOR)[2])
        after = last
