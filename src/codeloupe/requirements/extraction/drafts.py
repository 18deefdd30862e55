"""The last step of extraction: gives each draft requirement its id, category and flags."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.reading.structure.spans import TextSpan
from codeloupe.requirements.categories import categorise
from codeloupe.requirements.extraction.names import section_name, short_title
from codeloupe.requirements.extraction.standard_clauses import holds_standard_clauses
from codeloupe.requirements.model import Level, Requirement
from codeloupe.text.markdown import one_line
from codeloupe.text.patterns import any_listed
from codeloupe.text.tokens import stem, words

_VAGUE = any_listed("requirement_vague_words")
# Generated ids are hashed without these words, so a change here would rename requirements.
_FILLER = frozenset({"a", "an", "the", "also", "all", "any", "this", "that", "its", "their"})
_SAME_MODAL = {"shall": "must", "will": "must"}


class Draft(NamedTuple):
    """A requirement as it is first found, before it has an id, a category or flags."""

    words: TextSpan
    level: Level
    heading: str
    own_id: str = ""
    lead_in: str = ""
    topic: str = ""
    """A run-in title, or a table's word for its kind: a hint at the category."""
    section: str = ""
    in_procurement: bool = False
    """Whether its document addresses a supplier. If not, a section on prices is about a feature."""


def to_requirements(found: Iterable[Draft]) -> Iterator[Requirement]:
    """An id without a label of the document's comes from the words, so edits elsewhere keep it."""
    uses: Counter[str] = Counter()
    titles: Counter[tuple[str, str]] = Counter()
    first_with: dict[str, Requirement] = {}
    on_page: set[object] = set()
    for item in found:
        pieces = item.words.excerpts(item.heading)
        text = " ".join(piece.text for piece in pieces)
        statement = one_line(f"{item.lead_in} {text}")
        occurrence = (
            item.words.page,
            item.words.page.number or item.heading,
            item.own_id,
            statement,
        )
        if occurrence in on_page:
            continue
        on_page.add(occurrence)
        gist = _normalised(statement)
        name = item.own_id or f"R-{hashlib.sha256(gist.encode()).hexdigest()[:6]}"
        uses[name] += 1
        identifier = name if uses[name] == 1 else f"{name}/{uses[name]}"
        first = first_with.get(gist)
        under, title = section_name(pieces[0]), short_title(text)
        titles[under, title] += 1
        if titles[under, title] > 1:
            title = f"{title} ({titles[under, title]})"
        section = HEADING_SEPARATOR.join(filter(None, (item.section, item.topic)))
        category = categorise(statement, section)
        if not (category.code_can_meet or item.in_procurement):
            category = categorise(statement)
        requirement = Requirement(
            **{**vars(pieces[0]), "text": text},
            id=identifier,
            level=item.level,
            category=category,
            own_id=item.own_id,
            section=under,
            title=title,
            is_standard_clause=item.in_procurement and holds_standard_clauses(item.section),
            lead_in=item.lead_in,
            vague=tuple(dict.fromkeys(map(str.lower, _VAGUE.findall(one_line(text))))),
            repeats=first.id if first else "",
            repeats_name=first.name if first else "",
            pieces=pieces if len(pieces) > 1 else (),
        )
        first_with.setdefault(gist, requirement)
        yield requirement


def _normalised(statement: str) -> str:
    kept = (word for word in words(statement.casefold()) if word not in _FILLER)
    signs = "".join(sign for sign in statement if sign in "<>≤≥=")
    return " ".join(stem(_SAME_MODAL.get(word, word)) for word in kept) + signs
