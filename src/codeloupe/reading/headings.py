"""Divide Markdown and reStructuredText into sections, each with its path of headings."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codeloupe.reading.chunking import Span
from codeloupe.reading.model import HEADING_SEPARATOR

MAX_TITLE_LENGTH = 200

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?=\S).*?\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_MARKDOWN_BLOCK = re.compile(
    r"""^(?:
        [ \t]*(?:(?:[-*+]|\d+[.)])[ ]+)?(?P<fence>`{3,}+(?![^\n]*`)|~{3,}).*
      | [ ]{0,3}(?P<comment><!--)
      | [ ]{0,3}(?P<hashes>\#{1,6})[ \t\xa0]+(?P<title>\S.*)
      | [ ]{0,3}(?![-*+][ ]|\d+[.)][ ]|[>|<]|[-=]+$)(?P<underlined>\S.*)\n
        [ ]{0,3}(?P<underline>={2,}|-{2,})[ \t]*$
    )""",
    re.MULTILINE | re.VERBOSE,
)
_MARKDOWN_DECORATION = re.compile(r"\s#+$|\{#[^{}]*\}$|!\[[^\]]*\]\([^)]*\)|</?a\b[^>]*>|\*\*")
_MARKDOWN_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")

_RST_UNDERLINE = re.compile(r"""\n(([-=~^"'`#*+_.:])\2+)[ \t]*$""", re.MULTILINE)
_RST_ROLE = re.compile(r":[\w:]+:(?=`)")
_RST_LABEL = re.compile(r"\.\. _[^\n]+:[ \t]*")
_RST_SHORT_UNDERLINE = 4
"""An underline shorter than its title still counts from this length on."""


class _Heading(NamedTuple):
    start: int
    end: int
    level: int
    title: str


def markdown_sections(text: str) -> Iterator[Span]:
    return _sections(text, _markdown_headings(text))


def underlined_sections(text: str) -> Iterator[Span]:
    """The sections of reStructuredText, or of plain text that underlines its titles."""
    return _sections(text, _rst_headings(text))


def _sections(text: str, headings: Iterable[_Heading]) -> Iterator[Span]:
    path: list[_Heading] = []
    start = 0
    for heading in headings:
        # A title with nothing under it but a subtitle opens the subtitle's section.
        only_title = (
            path
            and path[-1].level < heading.level
            and not text[path[-1].end : heading.start].strip()
        )
        if not only_title:
            yield Span(start, heading.start, _joined(path))
            start = heading.start
        path = [*(outer for outer in path if outer.level < heading.level), heading]
    yield Span(start, len(text), _joined(path))


def _joined(path: list[_Heading]) -> str:
    return HEADING_SEPARATOR.join(heading.title for heading in path if heading.title)


def _markdown_headings(text: str) -> Iterator[_Heading]:
    front_matter = _FRONT_MATTER.match(text)
    position = front_matter.end() if front_matter else 0
    while block := _MARKDOWN_BLOCK.search(text, position):
        position = block.end()
        if fence := block["fence"]:
            closing = re.compile(rf"^[ \t]*{fence}{fence[0]}*[ \t]*$", re.M).search(text, position)
            position = closing.end() if closing else len(text)
        elif block["comment"]:
            closing_at = text.find("-->", position)
            position = closing_at if closing_at >= 0 else len(text)
        elif block["hashes"]:
            yield _Heading(*block.span(), len(block["hashes"]), _markdown_title(block["title"]))
        else:
            level = 1 if block["underline"].startswith("=") else 2
            yield _Heading(*block.span(), level, _markdown_title(block["underlined"]))


def _markdown_title(source: str) -> str:
    title = _MARKDOWN_DECORATION.sub("", source[: 4 * MAX_TITLE_LENGTH].rstrip())
    return _plain(_MARKDOWN_LINK.sub(r"\1", title))


def _plain(title: str) -> str:
    return " ".join(title.replace("`", "").split())[:MAX_TITLE_LENGTH]


def _rst_headings(text: str) -> Iterator[_Heading]:
    """A style of underline gets its level from the order in which the styles first appear."""
    levels: dict[tuple[str, bool], int] = {}
    previous_end = 0
    for match in _RST_UNDERLINE.finditer(text):
        underline = match[1]
        start, title = _line_above(text, match.start(1))
        above_start, above = _line_above(text, start)
        overlined = above.rstrip() == underline and above_start >= previous_end
        if overlined:
            start = above_start
        elif title[:1].isspace() or (above.strip() and above_start >= previous_end):
            continue
        title = title.strip()
        if (
            len(title) > MAX_TITLE_LENGTH
            or len(underline) < min(len(title), _RST_SHORT_UNDERLINE)
            or not any(map(str.isalnum, title))
        ):
            continue
        level = levels.setdefault((underline[0], overlined), len(levels))
        start = _with_labels(text, start)
        previous_end = match.end()
        yield _Heading(start, match.end(), level, _plain(_RST_ROLE.sub("", title)))


def _line_above(text: str, line_start: int) -> tuple[int, str]:
    end = max(line_start - 1, 0)
    start = text.rfind("\n", 0, end) + 1
    return start, text[start:end]


def _with_labels(text: str, start: int) -> int:
    """Move `start` up over the link targets that name the section below them."""
    while start:
        above_start, above = _line_above(text, start)
        if above.strip() and not _RST_LABEL.fullmatch(above):
            break
        start = above_start
    return start
