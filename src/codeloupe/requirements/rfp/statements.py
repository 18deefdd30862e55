"""The sentences and rows in which a buyer states something, as plain text with their context."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from codeloupe.evidence import Excerpt
from codeloupe.reading.structure.blocks import Block, Cell, Kind
from codeloupe.reading.structure.spans import TextSpan
from codeloupe.requirements.extraction.documents import Document
from codeloupe.requirements.rfp import classifier
from codeloupe.requirements.rfp.model import Fact, FactKind, PackageFile
from codeloupe.text.dates import find_days
from codeloupe.text.markdown import as_plain_text

_INNER_LINK = re.compile(r"\W*\[.+\]\(#[^)]*\)\W*")
_CONTENTS_ENTRY = re.compile(r".*(?:…|\.{4}) ?\d+")
_ROW_NUMBER = re.compile(r"\d{1,2}[.)]?")
_AGREES = re.compile(r"(?:[\w ]{1,25}[:.] )?Yes\b")
_QUESTION = re.compile(r"(?:Q|Question)(?: ?#?\d+\b|[:.])")
_ANSWER = re.compile(r"(?:A\d*|(?:\w+ )?(?:Answer|Response)(?: #?\d+)?): ", re.IGNORECASE)
_LONGEST_QUESTION = 12  # sentences
_TICKED = re.compile(r"[☒☑]|^\W*\[[xX]\]")
_UNTICKED = re.compile(r"[☐□][^☐□☒☑]*|^\W*\[ \].*")
_LONGEST_LABEL = 60
_LONGEST_VALUE = 400
_LONGEST_FIELD = 200
_REPEATS, _WORDS_OF_A_VALUE = 4, 3


@dataclass(frozen=True)
class Statement:
    block: Block
    words: TextSpan
    text: str
    title: str
    """Of its section, or the words that introduce its list."""
    label: str = ""
    """A short line just above it, which may say what it is."""

    @cached_property
    def masked(self) -> str:
        return classifier.masked(self.text)

    @cached_property
    def odds(self) -> dict[str, float]:
        """The probability of each thing that it may be about."""
        return classifier.odds("sentence", classifier.sentence_features(self.masked, self.title))

    @property
    def about(self) -> str:
        return max(self.odds, key=self.odds.__getitem__)

    @property
    def place(self) -> Excerpt:
        return self.words.excerpts(self.block.heading)[0]

    @property
    def is_entry(self) -> bool:
        return self.block.kind in (Kind.ROW, Kind.ITEM)

    def fact(self, kind: FactKind, label: str, value: str) -> Fact:
        value = value if len(value) <= _LONGEST_VALUE else f"{value[:_LONGEST_VALUE]}…"
        return Fact(kind=kind, label=label, value=value, place=self.place)


def statements(document: Document, file: PackageFile) -> list[Statement]:
    """Without standard clauses, links of a table of contents, and what bidders only asked."""
    found = list(_all(document, file))
    if not file.role.amends:
        return found
    asked = _asked(found)
    return [one for at, one in enumerate(found) if at not in asked]


def self_contained(found: Sequence[Statement]) -> Iterator[Statement]:
    """A form's long cells as sentences, and each label or lead-in with the line that ends it."""
    for one, following in zip(found, [*found[1:], None], strict=False):
        if one.block.cells and len(one.text) > _LONGEST_FIELD:
            for words in (words for cell in one.block.cells for words in cell.words.sentences()):
                text = as_plain_text(words.text)
                # The row's text leaves out bidders' questions and unticked boxes.
                text = text if text in one.text else text.partition(": ")[2]
                if text and text in one.text:
                    yield replace(one, words=words, text=text)
        elif not following or following.block.kind is not Kind.PARAGRAPH:
            yield one
        elif one.text.endswith(":"):
            yield replace(one, text=f"{one.text} {following.text}")
        elif one.block.kind is Kind.HEADING and len(following.text.split()) <= _WORDS_OF_A_VALUE:
            yield replace(following, text=f"{one.text}: {following.text}")
        else:
            yield one


def _asked(found: Sequence[Statement]) -> set[int]:
    """The positions of bidders' words. A question that the buyer answers "Yes" is a statement."""
    asked: set[int] = set()
    opened: int | None = None
    first = 0
    for at, one in enumerate(found):
        first = first if one.block is found[first].block else at
        if one.text.endswith("?"):
            asked.update(range(first, at + 1))
        if _QUESTION.match(one.text) and opened is None:
            opened = at
        elif _ANSWER.match(one.text) and at:
            above = range(max(at - _LONGEST_QUESTION, 0), at)
            start = next(n for n in above if found[n].block is found[at - 1].block)
            asked.update(range(start if opened is None else max(opened, above[0]), at))
            opened = None
        if at and _AGREES.match(one.text) and found[at - 1].text.endswith("?"):
            asked.discard(at - 1)
    return asked


def _all(document: Document, file: PackageFile) -> Iterator[Statement]:
    lead_in = above = ""
    # With no box ticked, empty ones are the bullets of a checklist.
    is_filled_in = any(_TICKED.search(block.words.text) for block in document.blocks)
    headers = _header_ends(document)
    for block in document.blocks:
        if _CONTENTS_ENTRY.fullmatch(block.words.text):
            continue
        if is_filled_in and _UNTICKED.fullmatch(block.words.text):
            continue
        if block.heading in file.clause_headings or _INNER_LINK.fullmatch(block.words.text):
            continue
        is_entry = block.kind in (Kind.ROW, Kind.ITEM)
        title = as_plain_text(block.title) if block.section else ""
        for words in block.statements():
            whole = _row_text(block, file, headers) if block.cells else words.text
            if text := as_plain_text(_UNTICKED.sub("", whole) if is_filled_in else whole):
                label = above if len(above) <= _LONGEST_LABEL else ""
                yield Statement(block, words, text, (is_entry and lead_in) or title, label)
                above = text
        if not is_entry:
            lead_in = above[-_LONGEST_LABEL:] if above.endswith(":") else ""


def _header_ends(document: Document) -> set[tuple[str, str]]:
    """If a column's name has a colon, what follows the colon opens each of its cells."""
    cells = [cell for block in document.blocks for cell in block.cells if cell.label]
    sizes = Counter(cell.label for cell in cells)
    openings = Counter(_opening(cell) for cell in cells if ": " in cell.words.text)
    return {one for one, count in openings.items() if count == sizes[one[0]] >= _REPEATS}


def _opening(cell: Cell) -> tuple[str, str]:
    return cell.label, cell.words.text.partition(": ")[0]


def _is_not_stated(column: str) -> bool:
    """An amendment's table may have a column of bidders' questions, or of the earlier text."""
    return "question" in column.lower() or classifier.is_replaced(f"{column}: {classifier.HERE}")


def _row_text(row: Block, file: PackageFile, headers: set[tuple[str, str]]) -> str:
    """A bare number needs its column's name. So do dates that stand side by side."""
    cells = [cell for cell in row.cells if not (file.role.amends and _is_not_stated(cell.label))]
    dated = [cell for cell in cells if cell.label and any(find_days(cell.words.text))]
    is_form = len(dated) > 1 and cells[0] in dated
    texts: list[str] = []
    for cell in cells:
        text = cell.words.text
        if _opening(cell) in headers:
            text = text.partition(": ")[2]
        if is_form and cell in dated:
            text = f"{cell.label}: {text}"
        if texts or not _ROW_NUMBER.fullmatch(text):
            texts.append(f"{cell.label} {text}" if text.isdecimal() else text.rstrip(":"))
    return ": ".join(texts)
