"""Reads a unified diff into its files, hunks and numbered lines."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from unidiff.errors import UnidiffParseError
from unidiff.patch import Hunk, PatchedFile, PatchSet

from codeloupe.errors import CodeloupeError

LineKind = Literal["added", "removed", "same"]

_KINDS: dict[str, LineKind] = {"+": "added", "-": "removed", " ": "same"}
_ESCAPE = re.compile(rb'\\(?:[0-3][0-7]{2}|[abfnrtv"\\])')
# Git's usual prefixes, and those of `diff.mnemonicPrefix`.
_PREFIXES = ("a/", "b/", "c/", "i/", "o/", "w/")
_HEADER_WITH_OTHER_PREFIXES = re.compile(
    r'^diff --git (?!"?a/.* "?b/)(?P<names>.*)\n(?P<details>(?:(?!diff )[a-z].*\n)*)'
    r"--- (?P<old>[^\t\n]*).*\n\+\+\+ (?P<new>[^\t\n]*).*",
    re.MULTILINE,
)
_SPACES_AFTER_HEADER = re.compile(
    r"(?m)^((?:diff --git|---|\+\+\+|index|rename|(?:new|deleted) file) .*\S) +$"
)
# Pasting or stripping a diff loses the blank context lines at its end.
_BLANK_CONTEXT = "\n" * 10


class LineRange(NamedTuple):
    first: int
    last: int


class DiffLine(NamedTuple):
    kind: LineKind
    text: str
    """With its leading `+`, `-` or space."""
    number: int
    """In the old file for a removed line, and otherwise in the new file."""


class HunkHeader(NamedTuple):
    old_before: int
    """The number of lines before the hunk in the old file."""
    new_before: int
    heading: str
    """The start of the definition that git takes the hunk to be in."""


@dataclass(frozen=True, kw_only=True)
class FileChange:
    """The changes to one file. A path is None on the side where the file does not exist."""

    old_path: str | None
    new_path: str | None
    old_lines: tuple[LineRange, ...] = ()
    """Removed or replaced lines, numbered as in the old file."""
    new_lines: tuple[LineRange, ...] = ()
    """Added lines, numbered as in the new file."""
    old_gaps: tuple[int, ...] = ()
    """The old lines after which lines were only inserted; 0 is the top of the file."""
    new_gaps: tuple[int, ...] = ()
    """The new lines after which lines were only removed."""
    hunks: tuple[tuple[DiffLine, ...], ...] = field(default=(), compare=False)
    """The lines of each hunk, with their context, for display."""
    headers: tuple[HunkHeader, ...] = field(default=(), compare=False)


def parse_diff(diff: str) -> list[FileChange]:
    """One change for each file. Text that is no diff gives none, and a damaged diff is an error."""
    diff = _SPACES_AFTER_HEADER.sub(r"\1", diff.replace("\r\n", "\n"))
    diff = _HEADER_WITH_OTHER_PREFIXES.sub(_usual_header, diff)
    try:
        files = PatchSet(diff + _BLANK_CONTEXT)
    except UnidiffParseError as error:
        if not re.search(r"(?m)^--- .*\n\+\+\+ ", diff):
            return []
        raise CodeloupeError(
            f"That diff is cut short or damaged ({str(error).strip()[:120]}). "
            "Give the whole output of `git diff`."
        ) from error
    return [_file_change(file) for file in files]


def _usual_header(header: re.Match[str]) -> str:
    """unidiff reads a path with spaces only if it has the prefix `a/` or `b/`."""
    old, new = _paths(header["old"], header["new"])
    if (written := _unquoted(header["new" if new else "old"])) and header[
        "names"
    ] == f"{written} {written}":
        old, new = old and written, new and written
    names = f"--- {f'a/{old}' if old else '/dev/null'}\n+++ {f'b/{new}' if new else '/dev/null'}"
    return f"diff --git a/{old or new} b/{new or old}\n{header['details']}{names}"


def _file_change(file: PatchedFile) -> FileChange:
    edits = [edit for hunk in file for edit in _edits(hunk)]
    old_path, new_path = _paths(file.source_file, file.target_file)
    return FileChange(
        old_path=old_path,
        new_path=new_path,
        old_lines=tuple(LineRange(old[0], old[-1]) for old, _ in edits if old),
        new_lines=tuple(LineRange(new[0], new[-1]) for _, new in edits if new),
        old_gaps=tuple(old.start - 1 for old, _ in edits if not old),
        new_gaps=tuple(new.start - 1 for _, new in edits if not new),
        hunks=tuple(tuple(_lines(hunk)) for hunk in file),
        headers=tuple(map(_header, file)),
    )


def _header(hunk: Hunk) -> HunkHeader:
    # The header of an empty range names the line before it.
    return HunkHeader(
        hunk.source_start - bool(hunk.source_length),
        hunk.target_start - bool(hunk.target_length),
        hunk.section_header.strip(),
    )


def _lines(hunk: Hunk) -> Iterator[DiffLine]:
    for line in hunk:
        if number := line.target_line_no or line.source_line_no:
            text = line.line_type + line.value.removesuffix("\n")
            yield DiffLine(_KINDS[line.line_type], text, number)


def _edits(hunk: Hunk) -> Iterator[tuple[range, range]]:
    """The old and the new line numbers of each run of changed lines."""
    header = _header(hunk)
    old, new = header.old_before + 1, header.new_before + 1
    for is_context, run in groupby(_lines(hunk), key=lambda line: line.kind == "same"):
        kinds = [line.kind for line in run]
        old_end = old + len(kinds) - kinds.count("added")
        new_end = new + len(kinds) - kinds.count("removed")
        if not is_context:
            yield range(old, old_end), range(new, new_end)
        old, new = old_end, new_end


def _paths(written_old: str, written_new: str) -> tuple[str | None, str | None]:
    """Git gives each side another prefix, so one that both have is a folder."""
    old, new = _unquoted(written_old), _unquoted(written_new)

    def plain(path: str) -> str | None:
        if path in ("", "/dev/null"):
            return None
        return path[2:] if path.startswith(_PREFIXES) and old[:2] != new[:2] else path

    return plain(old), plain(new)


def _unquoted(name: str) -> str:
    """Git quotes an unusual name and writes its bytes as C escapes."""
    if not (name.startswith('"') and name.endswith('"')):
        return name
    raw = _ESCAPE.sub(
        lambda escape: codecs.decode(escape[0], "unicode_escape").encode("latin-1"),
        name[1:-1].encode(errors="replace"),
    )
    return raw.decode(errors="replace")
