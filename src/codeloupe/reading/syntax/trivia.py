"""Comments and decorators: which belong to a definition, and what they say."""

import re
import textwrap
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from codeloupe.languages.grammar import Grammar

MAX_DOC_LENGTH = 600

_BLANK = re.compile(rb"\s*")
_BLOCK_MARGIN = re.compile(r"^[ \t]*\*+(?: |$)", re.MULTILINE)
_RULER = re.compile(r"^[ \t]*([-=*/#~_])\1{3,}[ \t]*$", re.MULTILINE)
_SUMMARY_TAG = re.compile(r"</?(?:summary|remarks|para)>")
_BLANK_LINES = re.compile(r"\n{3,}")


class _Item(NamedTuple):
    start: int
    end: int
    is_comment: bool


class Preamble(NamedTuple):
    """What stands directly above a definition. Offsets are in bytes."""

    start: int
    decorators_start: int
    comments: list[str]
    """In source order, with their marks."""


class Trivia:
    """The comments and decorators of one file, in order."""

    def __init__(self, source: bytes, comments: list[Node], decorators: list[Node]) -> None:
        self._source = source
        self._items: list[_Item] = []
        found = [_Item(node.start_byte, node.end_byte, True) for node in comments]
        found += [_Item(node.start_byte, node.end_byte, False) for node in decorators]
        for item in sorted(found):
            if not self._items or item.start >= self._items[-1].end:
                self._items.append(item)
        self._starts = [item.start for item in self._items]

    def preamble(self, start: int) -> Preamble:
        """The decorators and comments that lead up to the definition at `start`."""
        decorators_start = start
        comments = []
        for index in reversed(range(bisect_left(self._starts, start))):
            item = self._items[index]
            if not self._leads_to(item, start):
                break
            start = item.start
            if item.is_comment:
                comments.append(self._source[item.start : item.end].decode(errors="replace"))
            else:
                decorators_start = start
        return Preamble(start, decorators_start, comments[::-1])

    def header(self, start: int, name_start: int, end: int) -> str:
        """The code in a range, without its comments and the decorators before the name."""
        return b" ".join(self._code(start, name_start, end)).decode(errors="replace")

    def _code(self, start: int, name_start: int, end: int) -> Iterator[bytes]:
        for item in self._items[bisect_left(self._starts, start) : bisect_left(self._starts, end)]:
            if item.is_comment or item.end <= name_start:
                yield self._source[start : item.start]
                start = item.end
        yield self._source[start:end]

    def _leads_to(self, item: _Item, start: int) -> bool:
        source = self._source
        if item.end > start or not _BLANK.fullmatch(source, item.end, start):
            return False
        if not item.is_comment:
            return True
        line_start = source.rfind(b"\n", 0, item.start) + 1
        # A blank line may follow a documentation block, unless that is the file's own header.
        blank_lines = int(item.start > 0 and source.startswith(b"/**", item.start))
        return (
            # Some grammars count the line feed as part of the comment.
            source.count(b"\n", item.end - 1, start) <= 1 + blank_lines
            and _BLANK.fullmatch(source, line_start, item.start) is not None
            and not source.startswith(b"#!", item.start)
        )


def comment_text(comment: str, grammar: Grammar) -> str:
    """What a comment says, without the language's comment marks."""
    comment = comment.rstrip()
    if grammar.line_mark.match(comment):
        comment = grammar.line_mark.sub("", comment)
    else:
        comment = _BLOCK_MARGIN.sub("", grammar.block_marks.sub("", comment))
    return _SUMMARY_TAG.sub("", comment)


def tidy_doc(doc: str) -> str:
    """Documentation without margins and rulers, cut at a word if it is long."""
    if "\n" in doc:
        first, _, rest = _RULER.sub("", doc).partition("\n")
        lines = f"{first}\n{textwrap.dedent(rest)}".split("\n")
        doc = _BLANK_LINES.sub("\n\n", "\n".join(line.rstrip() for line in lines))
    return shorten(doc.strip(), MAX_DOC_LENGTH)


def shorten(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit // 2, limit)
    return text[: space if space > 0 else limit - 1].rstrip() + "…"
