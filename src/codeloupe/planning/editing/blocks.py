"""The edit format: a path, then search and replace blocks. Code fences mean nothing in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from codeloupe.errors import CodeloupeError
from codeloupe.reading.text import with_line_feeds

_OPENING = re.compile(r"\s*<{5,9} ?SEARCH\s*", re.IGNORECASE)
_CLOSING = re.compile(r"\s*>{5,9} ?REPLACE\s*", re.IGNORECASE)
_DIVIDER = re.compile(r"={7}\s*")
_LOOSE_DIVIDER = re.compile(r"\s*={5,9}\s*")
_FENCE = re.compile(r"\s*(?:`{3,}|~{3,})[\w+#-]*\s*")
_LABEL = re.compile(r"[\s#*`-]*(FILE|PATH|DELETE)[*`]*:(.+)", re.IGNORECASE)
_BARE_PATH = re.compile(r"[\w.\\/@+-]*[./]\w[\w.\\/@+-]*")
_BEGINNING = re.compile(r"[\s#*`-]*(?:FILE|PATH)[*`]*(?::(?!.*NO CHANGE)|$)|\s*<(?:<|$)")
_NO_CHANGE = re.compile(r"\W*NO CHANGE\b")


class RefusedError(CodeloupeError):
    """An edit is not safe to make. The message also tells the model how to correct it."""


@dataclass(frozen=True)
class Block:
    path: str
    lines: tuple[str, ...]
    dividers: tuple[int, ...]
    """Where the search may end. There are several if the text itself has a row of equals signs."""

    def readings(self) -> list[tuple[Sequence[str], Sequence[str]]]:
        """Each way to split it into search and replacement, the longest search first."""
        return [(self.lines[:at], self.lines[at + 1 :]) for at in reversed(self.dividers)]


@dataclass(frozen=True)
class Edits:
    blocks: tuple[Block, ...] = ()
    deletions: tuple[str, ...] = ()


def read_edits(reply: str, files: Sequence[str]) -> Edits:
    """`files` are the step's. With only one, a block need not name it."""
    lines = with_line_feeds(reply).split("\n")
    blocks: list[Block] = []
    deletions: list[str] = []
    path, at = files[0] if len(files) == 1 else "", 0
    while at < len(lines):
        if _OPENING.fullmatch(lines[at]):
            path = _named_above(lines[:at], files) or path
            end = _closing(lines, at)
            blocks.append(_block(path, lines[at + 1 : end]))
            at = end
        elif label := _LABEL.fullmatch(lines[at]):
            if label[1] == "DELETE":
                deletions.append(_bare(label[2]))
            elif label[1].upper() != "DELETE":
                path = _bare(label[2])
        at += 1
    _refuse_begun_block(lines)
    if not blocks and not deletions and not _NO_CHANGE.match(reply):
        raise RefusedError("The reply holds no edit. Write FILE: and SEARCH/REPLACE blocks.")
    return Edits(tuple(blocks), tuple(deletions))


def _refuse_begun_block(lines: Sequence[str]) -> None:
    """A reply that stops between a path and its block was cut off, whatever the server says."""
    last = next((line for line in lines[::-1] if line.strip() and not _FENCE.fullmatch(line)), "")
    if _BEGINNING.match(last):
        raise RefusedError("The reply stops at the start of a block. Write every block in full.")


def _named_above(lines: Sequence[str], files: Sequence[str]) -> str:
    """Models often leave out `FILE:` and write the path alone."""
    above = next((line for line in lines[::-1] if line.strip() and not _FENCE.fullmatch(line)), "")
    name = _bare(above.lstrip("# "))
    return name if name in files or (_BARE_PATH.fullmatch(name) and ":" not in name) else ""


def _bare(path: str) -> str:
    return (
        path.strip().removesuffix("(new)").strip(" \t*`\"':").replace("\\", "/").removeprefix("./")
    )


def _closing(lines: Sequence[str], opening: int) -> int:
    depth = 0
    for at in range(opening, len(lines)):
        depth += bool(_OPENING.fullmatch(lines[at])) - bool(_CLOSING.fullmatch(lines[at]))
        if not depth:
            return at
    raise RefusedError("A block is not closed. End each with a line >>>>>>> REPLACE.")


def _block(path: str, lines: Sequence[str]) -> Block:
    if not path:
        raise RefusedError("A block names no file. Put a line FILE: <path> above it.")
    for divider in (_DIVIDER, _LOOSE_DIVIDER):
        if found := tuple(at for at, line in enumerate(lines) if divider.fullmatch(line)):
            return Block(path, tuple(lines), found)
    raise RefusedError(f"A block for {path} has no line ======= between its two halves.")
