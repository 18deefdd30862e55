"""The sections that a buyer prescribes for the response, with their instructions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from codeloupe.evidence import Excerpt
from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.reading.structure.blocks import Block, Kind
from codeloupe.requirements.extraction.documents import Document
from codeloupe.requirements.extraction.lists import ListNode, nest_lists
from codeloupe.requirements.rfp.likeness import Likeness
from codeloupe.requirements.rfp.model import Purpose
from codeloupe.requirements.rfp.purposes import are_rules, purposes
from codeloupe.requirements.rfp.themes import readable, unnumbered
from codeloupe.text.patterns import any_of

RESPONSE = any_of(r"proposals? quot(?:e|ation)s? responses? tenders? bids? offers? submissions?")

_ARRANGEMENT = any_of(
    r"format contents? structured? organi[sz](?:ed|ation) instructions preparation sections "
    r"volumes parts headings chapters tabs consists?"
)
_PAGES = re.compile(r"\bpage[ -]limit|[\w)][ -]pages?\b(?! \d)", re.IGNORECASE)
_TITLE_END = re.compile(r"[.:(,;]| [–—-]+ ")
_ARTICLE = re.compile(r"^(?:an?|the) ", re.IGNORECASE)
_MOST_TITLE_WORDS, _FEWEST_PURPOSES = 9, 3


@dataclass(frozen=True, kw_only=True)
class Part:
    """A section of the response, as the buyer describes it."""

    title: str
    purpose: Purpose | None
    place: Excerpt
    instructions: tuple[Excerpt, ...]
    page_limits: tuple[Excerpt, ...]
    """The sentences of its description that speak of pages."""


class _Entry(NamedTuple):
    title: str
    blocks: list[Block]


def prescribed_parts(documents: Sequence[Document], likeness: Likeness) -> tuple[Part, ...]:
    """The subsections or list items under words on how a response is arranged.

    Of several such runs, the one with the most kinds of section wins, and then the later one,
    which an amendment may have restated.
    """
    runs = (
        _parts(entries, likeness)
        for document in documents
        for entries in (*_subsections(document.blocks), *_lists(nest_lists(document.blocks), ""))
        if len(entries) >= _FEWEST_PURPOSES
    )
    best = max(reversed(list(runs)), key=_kinds, default=())
    return best if _kinds(best) >= _FEWEST_PURPOSES else ()


def _kinds(parts: Sequence[Part]) -> int:
    return len({part.purpose for part in parts} - {None, Purpose.FORMS})


def _introduces_parts(text: str) -> bool:
    return bool(RESPONSE.search(text) and _ARRANGEMENT.search(text))


def _subsections(blocks: Sequence[Block]) -> Iterator[list[_Entry]]:
    runs: dict[str, dict[str, list[Block]]] = {}
    for block in blocks:
        titles = block.heading.split(HEADING_SEPARATOR)
        for parent, child in pairwise(titles):
            if _introduces_parts(parent):
                runs.setdefault(parent, {}).setdefault(child, []).append(block)
    for children in runs.values():
        yield [_Entry(unnumbered(title), under) for title, under in children.items()]


def _lists(nodes: Sequence[ListNode], lead_in: str) -> Iterator[list[_Entry]]:
    """A list's items need not be next to each other, since paragraphs may describe each."""
    for _, group in groupby(nodes, key=lambda node: node.block.heading):
        runs: dict[str, list[_Entry]] = {}
        is_introduced = _introduces_parts(lead_in)
        for node in _with_items(list(group)):
            block = node.block
            if is_introduced and (block.marker or block.kind is Kind.ROW):
                if len((title := _run_in_title(block)).split()) <= _MOST_TITLE_WORDS:
                    style = block.marker.style if block.marker else ""
                    runs.setdefault(style, []).append(_Entry(title, list(_blocks(node))))
            else:
                opening = block.words.text if len(block.words.text) < 300 else block.words.text[:80]
                is_introduced = is_introduced or _introduces_parts(opening)
        yield from runs.values()
    for node in nodes:
        if node.children and (statements := node.block.statements()):
            yield from _lists(node.children, statements[-1].text)


def _with_items(nodes: Sequence[ListNode]) -> Iterator[ListNode]:
    for node in nodes:
        yield node
        if node.block.kind in (Kind.HEADING, Kind.PARAGRAPH):
            yield from node.children


def _blocks(node: ListNode) -> Iterator[Block]:
    yield node.block
    for child in node.children:
        yield from _blocks(child)


def _run_in_title(block: Block) -> str:
    cells = (cell.words.text for cell in block.cells if len(cell.words.text) > 3)
    text = unnumbered(next(cells, block.body.text))
    title = _ARTICLE.sub("", _TITLE_END.split(text)[0].strip())
    return title[:1].upper() + title[1:]


def _parts(entries: Sequence[_Entry], likeness: Likeness) -> tuple[Part, ...]:
    titles = [entry.title for entry in entries]
    judged = zip(entries, purposes(titles, likeness), are_rules(titles, likeness), strict=True)
    kept = {e.title: _part(e, purpose) for e, purpose, is_rule in judged if e.title and not is_rule}
    return tuple(kept.values())


def _part(entry: _Entry, purpose: Purpose | None) -> Part:
    first = entry.blocks[0]
    said = [
        words.excerpts(block.heading)[0]
        for block in entry.blocks
        if block.kind is not Kind.HEADING
        for words in block.statements()
        if readable(words.text).strip(" .:;,").casefold() != entry.title.casefold()
    ]
    return Part(
        title=entry.title,
        purpose=purpose,
        place=first.words.excerpts(first.heading)[0],
        instructions=tuple(said),
        page_limits=tuple(place for place in said if _PAGES.search(readable(place.text))),
    )
