"""A source of documents in its own words: title, purpose, key facts and sections."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, islice, takewhile

from codeloupe.answering.intents.contents import sections
from codeloupe.answering.quotations import quoted
from codeloupe.answering.state import State
from codeloupe.evidence import Excerpt
from codeloupe.quoting.candidates import snippets_at
from codeloupe.quoting.model import Shape, Snippet, Sought
from codeloupe.quoting.ranker import rank
from codeloupe.reading.structure.blocks import Block, Kind
from codeloupe.requirements.extraction.documents import Document
from codeloupe.requirements.rfp.model import BUDGET, DUE, QUESTIONS, TERM, current
from codeloupe.search.hits import Results
from codeloupe.search.query import plain_query
from codeloupe.storage.catalog import SourceRecord
from codeloupe.text.markdown import as_name, one_line
from codeloupe.text.wording import counted, some_of
from codeloupe.verification.model import Form, Sentence, computed, taken

_PURPOSE = "What is the purpose of the project? What services are sought, and by whom?"
_OPENING_PASSAGES = 12
_OPENINGS = 8
_SHORTEST_PURPOSE = 100
_TITLE_LINES, _LONGEST_TITLE = 7, 100
_DOCUMENTS_LISTED = 12
_SECTIONS_LISTED = 14


def document_summary(state: State, record: SourceRecord) -> tuple[Sentence, ...]:
    documents = [d for d in state.finder().extraction(record.name).documents if d.blocks]
    if not documents:
        return ()
    facts = state.analyst().facts(record.name)
    key = [found[0] for label in (DUE, QUESTIONS, BUDGET, TERM) if (found := current(facts, label))]
    if len(documents) > 1 and not current(facts, DUE):
        return tuple(_of_several(state, record, documents))
    main = next((d for d in documents if key and d.path == key[0].place.path), documents[0])
    purposes = _purposes(state, record, main)
    others = [document for document in documents if document is not main]
    return (
        *_title(main),
        *(sentence for snippet in purposes for sentence in quoted(snippet)),
        *(computed(f.text, Form.ITEM, f.place, reason="a key fact") for f in key),
        *_sections(main),
        *(_of_several(state, record, others) if others else ()),
    )


def _of_several(
    state: State, record: SourceRecord, documents: Sequence[Document]
) -> Iterator[Sentence]:
    first = _place_of(documents[0].blocks[0])
    yield computed(counted(len(documents), "document"), Form.HEADING, first, reason="counted")
    for document in documents[:_DOCUMENTS_LISTED]:
        opening = next(_openings(state, record, document), None)
        text = f"**{as_name(document.title)}**" + (f": {opening.pieces[0].text}" if opening else "")
        yield taken(text, Form.ITEM, opening.place if opening else _place_of(document.blocks[0]))
    if rest := documents[_DOCUMENTS_LISTED:]:
        text = f"{len(rest):,} more, which Sources lists."
        yield computed(text, Form.ITEM, _place_of(rest[0].blocks[0]), reason="counted")


def _title(document: Document) -> Iterator[Sentence]:
    """The short lines that it opens with."""

    def is_title(block: Block) -> bool:
        is_short = len(block.words.text) <= _LONGEST_TITLE
        return is_short and block.kind is not Kind.ROW and not block.marker

    lines = list(takewhile(is_title, document.blocks[:_TITLE_LINES]))
    lines = [line for line in lines if line.words.page == lines[0].words.page]
    if texts := [text for line in lines if len(text := one_line(line.words.text)) > 1]:
        yield taken(" · ".join(texts), Form.QUOTATION, *map(_place_of, lines[:1]))


def _openings(state: State, record: SourceRecord, document: Document) -> Iterator[Snippet]:
    generation = state.resources.store.generation(record)
    for passage in islice(generation.passages(generation.file(document.path)), _OPENING_PASSAGES):
        for snippet in snippets_at(passage, generation):
            opens_paragraph = snippet.shape is Shape.SENTENCES and not snippet.pieces[0].continues
            stated = tuple(dropwhile(lambda piece: not piece.text.endswith("."), snippet.pieces))
            if opens_paragraph and sum(len(piece.text) for piece in stated) >= _SHORTEST_PURPOSE:
                yield replace(snippet, pieces=stated)


def _purposes(state: State, record: SourceRecord, document: Document) -> list[Snippet]:
    """The opening paragraph that best says what it is for, and the first of the others."""
    openings = list(dict.fromkeys(_openings(state, record, document)))[:_OPENINGS]
    rarity = dict.fromkeys(plain_query(_PURPOSE).terms, 1.0)
    sought = Sought(_PURPOSE, known=tuple(openings))
    best = [one.snippet for one in rank(sought, Results([], rarity), None, state.settings)[:1]]
    return sorted(list(dict.fromkeys([*best, *openings[:2]]))[:2], key=openings.index)


def _sections(document: Document) -> Iterator[Sentence]:
    if len(found := sections(document)) > 1:
        names = some_of([one_line(block.words.text) for block in found], _SECTIONS_LISTED)
        yield computed(
            f"Its sections: {names}.", Form.PROSE, _place_of(found[0]), reason="headings"
        )


def _place_of(block: Block) -> Excerpt:
    return block.words.excerpts(block.heading)[0]
