"""Checks that quoted code is a copy of its evidence, whatever its spacing."""

import re

from codeloupe.evidence import Excerpt
from codeloupe.text.markdown import code_span

_GAP = re.compile(r"[\s#/*]*(?:\.\.\.|…)[^\n]*")
_MOST_STARTS = 20
_TELLING = 12  # characters; a shorter line could be in any code


def first_misquoted(code: str, excerpt: Excerpt) -> str:
    """The first line that the excerpt lacks, in order. `...` may stand for a gap."""
    text, at = _tokens(excerpt.text), 0
    for line in _lines(code):
        if (at := text.find(tokens := _tokens(line), at)) < 0:
            return line.strip()
        at += len(tokens) - 1
    return "" if at else code.strip()


def is_copied_from(code: str, excerpt: Excerpt) -> bool:
    return not first_misquoted(code, excerpt)


def find_copied_lines(code: str, whole: Excerpt) -> Excerpt | None:
    """The lines of a file that a block copies, if it does."""
    lines = [_tokens(line) for line in whole.text.split("\n")]
    wanted = [_tokens(line) for line in _lines(code)]
    starts = [at for at, line in enumerate(lines) if wanted and wanted[0] in line]
    spans = []
    for start in starts[:_MOST_STARTS]:
        rest = iter(range(start, len(lines)))
        ends = [next((at for at in rest if line in lines[at]), None) for line in wanted]
        if ends[-1] is not None:
            spans.append((ends[-1] - start, start + whole.start_line))
    if not spans:
        return None
    length, first = min(spans)
    return whole.lines(first, first + length)


def share_copied(code: str, excerpt: Excerpt) -> float:
    """The share of a block's longer lines that the excerpt has."""
    text = _tokens(excerpt.text)
    telling = [line for line in _lines(code) if len(line.strip()) >= _TELLING]
    return sum(_tokens(line) in text for line in telling) / len(telling) if telling else 0


def misquotation(code: str, excerpt: Excerpt) -> str:
    """The reason for rejecting a block, which names the first line that differs."""
    line = code_span(first_misquoted(code, excerpt)[:120])
    return f"this code is not in the evidence: {excerpt.label} does not have {line} at that point"


def _lines(code: str) -> list[str]:
    return [line for line in code.split("\n") if line.strip() and not _GAP.fullmatch(line)]


def _tokens(code: str) -> str:
    return " ".join(["", *re.findall(r"\w+|\S", code), ""])
