"""Finds the titles of a document that marks none, as plain text does not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.reading.structure.blocks import Block, Kind

_TITLE = re.compile(
    r"(?:(?P<number>\d+(?:\.\d+)*)[.)]? +)?(?P<words>[A-Z][\w/&’'()-]*(?:,? [\w/&’'()-]+){0,5})"
)
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_MODAL = re.compile(r"\b(?:shall|must|should|will|may|can)\b", re.IGNORECASE)


def with_plain_titles(blocks: Sequence[Block]) -> Iterator[Block]:
    if any(block.heading for block in blocks):
        yield from blocks
        return
    path: list[tuple[int, str]] = []
    for at, block in enumerate(blocks):
        if depth := _depth_as_title(blocks, at):
            path = [*(outer for outer in path if outer[0] < depth), (depth, block.words.text)]
            block = replace(block, kind=Kind.HEADING)
        yield replace(block, heading=HEADING_SEPARATOR.join(title for _, title in path))


def _depth_as_title(blocks: Sequence[Block], at: int) -> int:
    """0 unless it is a few words with no stop, which are no item of a list, above other text."""
    title = _TITLE.fullmatch(blocks[at].words.text)
    if title is None or blocks[at].cells or _MODAL.search(title[0]) or at + 1 == len(blocks):
        return 0
    below, number = blocks[at + 1].words.text, title["number"] or ""
    depth = number.count(".") + 1
    if number and (next_number := _NUMBER.match(below)):
        return depth if next_number[0].startswith(f"{number}.") else 0
    above = blocks[at - 1].words.text if at else "."
    is_listed = above.endswith(":") or (at > 1 and _TITLE.fullmatch(above))
    return 0 if is_listed or _TITLE.fullmatch(below) else depth
