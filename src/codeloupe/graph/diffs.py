"""The lines that a unified diff changes."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_QUOTED = r'"(?:\\.|[^"\\])*"'
_GIT_PATHS = re.compile(rf"({_QUOTED}) ({_QUOTED})|(\w/(.*)) (\w/\4)|((.*)) (\7)")
_ESCAPE = re.compile(rb'\\(?:[0-3][0-7]{2}|[abfnrtv"\\])')
# Git's usual prefixes, and those of `diff.mnemonicPrefix`.
_PREFIXES = ("a/", "b/", "c/", "i/", "o/", "w/")


class LineRange(NamedTuple):
    first: int
    last: int


@dataclass(frozen=True, kw_only=True)
class FileChange:
    """A path is None on the side where the file does not exist. Context lines are left out."""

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


@dataclass
class _Side:
    path: str | None = None
    ranges: list[LineRange] = field(default_factory=list)
    gaps: list[int] = field(default_factory=list)
    line: int = 0
    left: int = 0
    pending: int = 0

    def begin(self, start: str, count: str | None) -> None:
        self.left = int(count or 1)
        # An empty range names the line before it.
        self.line = int(start) - bool(self.left)

    def advance(self, is_changed: bool) -> None:
        self.line += 1
        self.left -= 1
        self.pending += is_changed

    def close_run(self) -> None:
        if self.pending:
            self.ranges.append(LineRange(self.line - self.pending + 1, self.line))
        else:
            self.gaps.append(self.line)
        self.pending = 0


@dataclass
class _File:
    old: _Side = field(default_factory=_Side)
    new: _Side = field(default_factory=_Side)
    has_hunks: bool = False

    def takes(self, line: str) -> bool:
        """Count a line of the open hunk. Only its counts tell `--- x` from a header."""
        mark = line[:1] or " "
        sides = {" ": (self.old, self.new), "-": (self.old,), "+": (self.new,), "\\": ()}.get(mark)
        if sides is None or any(side.left <= 0 for side in sides):
            self.close_run()
            self.old.left = self.new.left = 0
            return False
        if mark == " ":
            self.close_run()
        for side in sides:
            side.advance(mark != " ")
        return True

    def close_run(self) -> None:
        if self.old.pending or self.new.pending:
            self.old.close_run()
            self.new.close_run()

    def read_header(self, line: str) -> None:
        if hunk := _HUNK.match(line):
            self.has_hunks = True
            self.old.begin(hunk[1], hunk[2])
            self.new.begin(hunk[3], hunk[4])
        elif line.startswith(("--- ", "+++ ")):
            (self.old if line[0] == "-" else self.new).path = _path(line[4:])
        elif line.startswith(("rename from ", "rename to ", "copy to ")):
            _, end, name = line.split(" ", 2)
            (self.old if end == "from" else self.new).path = _unquoted(name)
        elif line.startswith(("new file mode", "deleted file mode")):
            (self.old if line[0] == "n" else self.new).path = None
        elif paths := _GIT_PATHS.fullmatch(line.partition("diff --git ")[2]):
            self.old.path = _path(paths[1] or paths[3] or paths[6] or "")
            self.new.path = _path(paths[2] or paths[5] or paths[8] or "")


def parse_diff(diff: str) -> list[FileChange]:
    """One change for each file in the diff. Text that is no diff gives none."""
    return [
        FileChange(
            old_path=file.old.path,
            new_path=file.new.path,
            old_lines=tuple(file.old.ranges),
            new_lines=tuple(file.new.ranges),
            old_gaps=tuple(file.old.gaps),
            new_gaps=tuple(file.new.gaps),
        )
        for file in _files(diff)
        if (file.old.path or file.new.path) and (file.has_hunks or "diff --git " in diff)
    ]


def _files(diff: str) -> Iterator[_File]:
    file = _File()
    for ended_line in diff.split("\n"):
        line = ended_line.removesuffix("\r")
        if file.takes(line):
            continue
        if line.startswith("diff --git ") or (line.startswith("--- ") and file.has_hunks):
            yield file
            file = _File()
        file.read_header(line)
    file.close_run()
    yield file


def _path(written: str) -> str | None:
    path = _unquoted(written.partition("\t")[0])
    if path in ("", "/dev/null"):
        return None
    return path[2:] if path.startswith(_PREFIXES) else path


def _unquoted(name: str) -> str:
    """Git quotes an unusual name and writes its bytes as C escapes."""
    if not re.fullmatch(_QUOTED, name):
        return name
    raw = _ESCAPE.sub(
        lambda escape: codecs.decode(escape[0], "unicode_escape").encode("latin-1"),
        name[1:-1].encode(errors="replace"),
    )
    return raw.decode(errors="replace")
