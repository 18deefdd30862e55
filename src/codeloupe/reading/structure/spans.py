"""A span of a document's exact text, with the page and line of each of its parts."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from codeloupe.evidence import Excerpt, Unit
from codeloupe.text.sentences import sentence_spans

# An abbreviation can end a sentence too: "... in Washington, D.C. The supplier ...".
_AFTER_ABBREVIATION = re.compile(
    r"(?<=[A-Za-z]\.)(?<!e\.g\.)(?<!i\.e\.)(?<!U\.S\.) "
    r"(?=(?:The|All|Each|Any|This|It) |[A-Z][a-z]+ (?:[a-z]+ )?(?:shall|must|should) )"
)
_OTHER_SPACE = re.compile(r"[^\S \t]")
UNFINISHED_LINE = re.compile(
    r"(?:,|\b(?:the|an?|of|to|and|or|for|in|on|with|by|that|be|shall|must|will|should|all))$"
)
"""The end of a line that has to go on."""


class Page(NamedTuple):
    """A page, slide or sheet; or the whole of a file that has none."""

    source: str
    path: str
    number: int | None
    unit: Unit
    label: str


class Fragment(NamedTuple):
    """All or part of one line."""

    page: Page
    line: int
    text: str


@dataclass(frozen=True)
class TextSpan:
    fragments: tuple[Fragment, ...] = ()

    @cached_property
    def text(self) -> str:
        """On one line. Offsets count in this."""
        return with_plain_spaces(" ".join(fragment.text for fragment in self.fragments))

    @property
    def page(self) -> Page:
        return self.fragments[0].page

    def __bool__(self) -> bool:
        return bool(self.fragments)

    def cut(self, start: int, end: int | None = None) -> "TextSpan":
        end = len(self.text) if end is None else end
        kept = []
        for index in range(bisect_right(self._starts, start) - 1, len(self.fragments)):
            fragment, offset = self.fragments[index], self._starts[index]
            if offset >= end:
                break
            if text := fragment.text[max(start - offset, 0) : end - offset].strip():
                kept.append(fragment._replace(text=text))
        return TextSpan(tuple(kept))

    def sentences(self) -> list["TextSpan"]:
        starts = {start for start, _ in sentence_spans(self.text)}
        starts.update(found.end() for found in _AFTER_ABBREVIATION.finditer(self.text))
        spans = pairwise([*sorted(starts), len(self.text)])
        return [words for span in spans if (words := self.cut(*span))]

    def excerpts(self, heading: str) -> tuple[Excerpt, ...]:
        """One for each page that the words lie on."""
        pages = groupby(self.fragments, key=lambda fragment: fragment.page)
        return tuple(_excerpt(page, list(fragments), heading) for page, fragments in pages)

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(fragment.text) + 1 for fragment in self.fragments), initial=0))


def with_plain_spaces(text: str) -> str:
    """Text that was copied from a web page has no-break spaces. The length stays the same."""
    return _OTHER_SPACE.sub(" ", text)


def join_spans(runs: Iterable[TextSpan]) -> TextSpan:
    return TextSpan(tuple(fragment for words in runs for fragment in words.fragments))


def _excerpt(page: Page, fragments: list[Fragment], heading: str) -> Excerpt:
    return Excerpt(
        source=page.source,
        path=page.path,
        start_line=fragments[0].line,
        end_line=fragments[-1].line,
        page=page.number,
        unit=page.unit,
        page_label=page.label,
        heading=heading,
        text="\n".join(fragment.text for fragment in fragments),
    )
