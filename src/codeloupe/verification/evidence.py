"""The evidence for one sentence, with the views of it that the checks need."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from codeloupe.evidence import Excerpt, Symbol
from codeloupe.reading.filetypes import Category, type_at
from codeloupe.text.comments import Line, split_comments
from codeloupe.text.sentences import split_sentences
from codeloupe.text.tokens import fold, terms
from codeloupe.tools.facts import Facts
from codeloupe.tools.symbols import FUNCTION_KINDS
from codeloupe.verification.sources import Sources

_MOST_LINES_BEFORE = 300
_LINES_AFTER = 60  # so that a comment or string that the excerpt cuts is seen to end
_STRETCH_LINES = 15
_LONGEST_QUOTATION = 200
_PARAGRAPH_EDGE = re.compile(r"\n\s*\n|\n(?=\s*(?:[-*+•|#@:]|\d{1,2}[.)] ))")


@dataclass(frozen=True)
class Problem:
    """Why a claim failed an exact check."""

    reason: str
    contradicts: bool = True
    """False when the evidence merely lacks something, which other evidence may have."""


class CitedText:
    """One cited excerpt, with its file and the definitions that it is part of."""

    def __init__(self, excerpt: Excerpt, sources: Sources) -> None:
        self.excerpt = excerpt
        self.type = type_at(excerpt)
        self.is_code = self.type.category in (Category.CODE, Category.DATA)
        self._sources = sources

    @cached_property
    def file_lines(self) -> list[str]:
        """Empty if the file no longer has the excerpt there, so that nothing stale is used."""
        if isinstance(self.excerpt, Facts):
            return []
        lines, first = self._sources.lines(self.excerpt), self.excerpt.start_line
        now = "\n".join(lines[first - 1 : self.excerpt.end_line])
        return lines if now and self.excerpt.text.strip() in now else []

    @cached_property
    def symbols(self) -> list[Symbol]:
        found = self._sources.symbols(self.excerpt) if self.is_code and self.file_lines else []
        return [symbol for symbol in found if symbol.overlaps(self.excerpt)]

    @cached_property
    def docs(self) -> list[str]:
        """Doc comments of the definitions that begin here, which may lie above the excerpt."""
        return [s.doc for s in self.symbols if s.start_line >= self.excerpt.start_line]

    @cached_property
    def surroundings(self) -> str:
        """The path, heading and enclosing definitions, whose words a claim may also use."""
        excerpt = self.excerpt
        around = (f"{symbol.qualified} {symbol.kind} {symbol.signature}" for symbol in self.symbols)
        place = f"{excerpt.source} {excerpt.path} {excerpt.page_label} {excerpt.heading}"
        return fold("\n".join([place, *around, *self.docs]))

    @cached_property
    def text(self) -> str:
        return f"{self.surroundings}\n{fold(self.excerpt.text)}"

    @cached_property
    def stretches(self) -> list[set[str]]:
        """The terms in each sliding window of a few lines of code, or of two sentences."""
        around = set(terms(self.surroundings))
        pieces = self.excerpt.text.split("\n") if self.is_code else self.prose
        found = [set(terms(piece)) for piece in pieces]
        size, step = (_STRETCH_LINES, _STRETCH_LINES // 5) if self.is_code else (2, 1)
        starts = range(0, max(1, len(found) - size + step), step)
        return [around.union(*found[at : at + size]) for at in starts]

    @cached_property
    def lines_from_above(self) -> tuple[Line, ...]:
        """The excerpt's lines of code, after those of its function that lead to them."""
        excerpt, first = self.excerpt, self.excerpt.start_line
        if not self.is_code:
            return ()
        if self.file_lines:
            starts = [s.start_line for s in self.symbols if s.kind in FUNCTION_KINDS]
            first = min(first, min(starts, default=0) or self._sources.passage_start(excerpt))
            first = max(first, excerpt.start_line - _MOST_LINES_BEFORE)
            text = "\n".join(self.file_lines[first - 1 : excerpt.end_line + _LINES_AFTER])
        else:
            text = excerpt.text
        lines = split_comments(fold(text), self.type.name, first)
        return tuple(line for line in lines if line.number <= excerpt.end_line)

    @cached_property
    def lines(self) -> list[Line]:
        return [line for line in self.lines_from_above if line.number >= self.excerpt.start_line]

    @cached_property
    def prose(self) -> list[str]:
        """The sentences of a document, or of the comments in code."""
        text = fold(self.excerpt.text)
        if self.is_code:
            runs = groupby(self.lines, key=lambda line: bool(line.comment) and not line.code)
            paragraphs = [
                paragraph
                for whole, lines in runs
                for paragraph in ("\n" if whole else "\n\n")
                .join(line.comment for line in lines)
                .split("\n\n")
            ]
        elif self.type.category is Category.DOCUMENT or isinstance(self.excerpt, Facts):
            paragraphs = re.split("\n| (?=[•●▪◦] )", text)
        else:
            paragraphs = _PARAGRAPH_EDGE.split(text)
        return _sentences(paragraphs)

    @cached_property
    def written(self) -> list[str]:
        """The sentences of a document, without the code blocks that a guide has."""
        if self.is_code or self.type.category is Category.DOCUMENT:
            return [] if self.is_code else self.prose
        from markdown_it import MarkdownIt

        excerpt = self.excerpt
        lines = [*self.file_lines[: excerpt.start_line - 1], *excerpt.text.split("\n")]
        first = len(lines) - excerpt.text.count("\n") - 1
        for block in MarkdownIt().disable("inline").parse("\n".join(lines)):
            if block.type in ("fence", "code_block") and block.map:
                lines[block.map[0] : block.map[1]] = [""] * (block.map[1] - block.map[0])
        return _sentences(_PARAGRAPH_EDGE.split(fold("\n".join(lines[first:]))))


class Evidence:
    """All the excerpts that one sentence cites, taken together."""

    def __init__(self, parts: Sequence[CitedText], sources: Sources) -> None:
        self.parts = parts
        self.sources = sources
        self.is_code = any(part.is_code for part in parts)

    @cached_property
    def text(self) -> str:
        return "\n".join(part.text for part in self.parts)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", self.text.casefold()))

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text)) | self.words

    @cached_property
    def code(self) -> str:
        return "\n".join(line.code for part in self.parts for line in part.lines)

    @cached_property
    def prose(self) -> list[str]:
        return [sentence for part in self.parts for sentence in part.prose]

    @cached_property
    def symbols(self) -> list[Symbol]:
        return [symbol for part in self.parts for symbol in part.symbols]


def _sentences(paragraphs: list[str]) -> list[str]:
    return [s for paragraph in paragraphs for s in split_sentences(" ".join(paragraph.split()))]


def quote_text(text: str, around: str = "") -> str:
    """Text in quotation marks, for use in a reason. Long text is cut to the part near `around`."""
    found = text.casefold().find(around.casefold())
    is_late = found + len(around) > _LONGEST_QUOTATION
    start = text.rfind(" ", 0, max(0, found - _LONGEST_QUOTATION // 3)) + 1 if is_late else 0
    end = start + _LONGEST_QUOTATION
    return f"“{'…' * bool(start)}{text[start:end].strip()}{'…' * (end < len(text))}”"
