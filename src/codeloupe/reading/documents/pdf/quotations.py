"""Finding the words on a page that a quotation was made from."""

import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from codeloupe.reading.documents.pdf.geometry import Word
from codeloupe.reading.documents.pdf.layout import Block
from codeloupe.reading.documents.rows import CELL_SEPARATOR

MIN_SHARE = 0.6
"""A weaker match is left unmarked: no mark is better than a mark on other words."""


class _Letters(NamedTuple):
    """Letters and digits alone, which hyphens, spaces and ligatures do not change."""

    text: str
    owners: list[Word]
    starts: set[int]
    """Where words begin."""


def quoted_words(blocks: Sequence[Block], quote: str) -> list[Word]:
    lines = [line.strip() for line in quote.splitlines() if _letters(line)]
    texts = [block.entry.text for block in blocks]
    # Several lines are placed together, which tells a repeated line from its twins.
    for first in range(len(texts) - len(lines) + 1):
        if texts[first : first + len(lines)] == lines:
            return [word for block in blocks[first : first + len(lines)] for word in block.words]
    found: list[Word] = []
    position = 0
    for line in lines:
        order = [*range(position, len(blocks)), *range(position)]
        # The reader's exact wording wins, so that a heading is not found in a sentence before it.
        order.sort(key=lambda index: (texts[index] != line, line not in texts[index]))
        words, position = _place(line, blocks, order, position)
        found += words
    return found


def _place(
    line: str, blocks: Sequence[Block], order: Sequence[int], position: int
) -> tuple[list[Word], int]:
    for index in order:
        if line == blocks[index].entry.text:
            return blocks[index].words, index + 1
        if words := _exact(_letters(line), _spelled(blocks[index].words)):
            return words, index + 1
    everything = _spelled([word for block in blocks for word in block.words])
    if words := _exact(_letters(line), everything):
        return words, position
    # The headers in a row stand elsewhere, perhaps on an earlier page.
    values = "".join(cell.partition(": ")[2] or cell for cell in line.split(CELL_SEPARATOR))
    for index in order:
        if words := _exact(_letters(values), _spelled(blocks[index].words)):
            return words, index + 1
    needed = len(_letters(values)) * MIN_SHARE
    best = max((list(_aligned(line, blocks[index].words)) for index in order), key=len, default=[])
    return list(dict.fromkeys(best)) if len(best) >= needed else [], position


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _spelled(words: Sequence[Word]) -> _Letters:
    spellings = [_letters(word.text) for word in words]
    owners: list[Word] = []
    starts = set()
    for word, spelling in zip(words, spellings, strict=True):
        starts.add(len(owners))
        owners += [word] * len(spelling)
    return _Letters("".join(spellings), owners, starts)


def _exact(wanted: str, letters: _Letters) -> list[Word]:
    start = letters.text.find(wanted) if wanted else -1
    while start >= 0 and start not in letters.starts:
        start = letters.text.find(wanted, start + 1)
    return list(dict.fromkeys(letters.owners[start : start + len(wanted)])) if start >= 0 else []


def _aligned(line: str, words: Sequence[Word]) -> Iterator[Word]:
    """The words that a line shares with a block, in order, each once per letter."""
    wanted = [_letters(token) for token in line.split()]
    present = [_letters(word.text) for word in words]
    for _, start, length in SequenceMatcher(None, wanted, present, False).get_matching_blocks():
        for index in range(start, start + length):
            yield from [words[index]] * len(present[index])
