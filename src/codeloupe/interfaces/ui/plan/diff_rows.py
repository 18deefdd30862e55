"""The rows of a plan's unified diff, with their line numbers."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Kind = Literal["file", "hunk", "added", "removed", "same"]

_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
_KINDS: dict[str, Kind] = {"+": "added", "-": "removed"}


class Row(NamedTuple):
    kind: Kind
    text: str = ""
    line: int | None = None


def diff_rows(diff: str) -> Iterator[Row]:
    old, new, left, name = 0, 0, 0, ""
    for line in diff.removesuffix("\n").split("\n"):
        if left:  # counted, since a removed line may itself begin with two dashes
            kind = _KINDS.get(line[:1], "same")
            yield Row(kind, line, old if kind == "removed" else new)
            old, new = old + (kind != "added"), new + (kind != "removed")
            left -= 2 if kind == "same" else 1
        elif hunk := _HUNK.match(line):
            old, new, left = int(hunk[1]), int(hunk[3]), int(hunk[2] or 1) + int(hunk[4] or 1)
            yield Row("hunk")
        elif line.startswith("--- "):
            name = line.removeprefix("--- a/")
        elif line == "+++ /dev/null":
            yield Row("file", f"{name} (deleted)")
        else:
            yield Row("file", line.removeprefix("+++ b/"))
