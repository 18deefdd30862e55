"""Checks that quoted words or code are a copy of their evidence, whatever their spacing."""

import re

from codeloupe.evidence import Excerpt
from codeloupe.text.markdown import code_span
from codeloupe.text.sentences import split_sentences
from codeloupe.text.tokens import fold
from codeloupe.verification.evidence import Evidence

_GAP = re.compile(r"[\s#/*]*(?:\.\.\.|…)[^\n]*")
_MOST_STARTS = 20
_TELLING = 12  # characters; a shorter line could be in any code
_ADDED_COMMENT = re.compile(r"(?:^|\s)(?:#|//) .*")
_INTRODUCTION = re.compile(r"\*\*`([^`]+)`\*\* \(\w+\): ")
_SHORTEST_QUOTATION = 3  # words


def is_verbatim(sentence: str, evidence: Evidence) -> bool:
    """Whether it is a whole sentence of the evidence. A part may lack a "not" or an "unless"."""
    if named := _INTRODUCTION.match(sentence):
        if not any(symbol.qualified == named[1] for symbol in evidence.symbols):
            return False
        sentence = sentence[named.end() :]
    if len(_spelling(sentence).split()) < _SHORTEST_QUOTATION:
        return False
    docs = [s for symbol in evidence.symbols for s in split_sentences(" ".join(symbol.doc.split()))]
    own = [_spelling(text) for text in (*evidence.prose, *docs)]
    *cut, last = map(_spelling, sentence.split("…"))  # an ellipsis says that it is cut
    return (not last or last in own) and all(any(t.startswith(c) for t in own) for c in cut)


def _spelling(text: str) -> str:
    found = re.findall(r"\w+|[<>=%$€£]|-(?=\d)", fold(text).casefold())
    return "".join(f"{word} " for word in found)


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
    """Writers add comments to the code that they quote, so comments are not compared."""
    lines = [line for line in code.split("\n") if line.strip() and not _GAP.fullmatch(line)]
    return [bare for line in lines if (bare := _ADDED_COMMENT.sub("", line)).strip()] or lines


def _tokens(code: str) -> str:
    return " ".join(["", *re.findall(r"\w+|\S", code), ""])
