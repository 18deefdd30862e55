"""Splits a paragraph into sentences, minding abbreviations, code spans and citations."""

import re

from codeloupe.text.markdown import mask_code

_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|etc|vs|cf|approx|no|pp?|mrs?|ms|dr|st|inc|ltd|fig|sec|[a-z]"
    r"|jan|feb|apr|aug|sept?|oct|nov|dec)|^[\d.]+)\.$",
    re.IGNORECASE,
)
_BOUNDARY = re.compile(
    r"""[.!?]["'”)*]{0,5}(?:\s{0,3}\[[^\]]{1,60}\]\.?){0,12}\s++"""
    r"(?=[^\sa-z\[]|[a-z]{1,30}[_A-Z])|[。！？]"
)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence. Citations after a full stop belong to it."""
    spans, start, masked = [], 0, mask_code(text)
    for boundary in _BOUNDARY.finditer(masked):
        stop = boundary.start() + 1
        if not _ABBREVIATION.search(masked[max(start, stop - 12) : stop]):
            spans.append((start, boundary.end()))
            start = boundary.end()
    return [*spans, (start, len(text))] if text[start:].strip() else spans


def split_sentences(text: str) -> list[str]:
    return [text[start:end].strip() for start, end in sentence_spans(text)]
