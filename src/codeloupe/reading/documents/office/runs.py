"""Runs of formatted text as one line: scripts are marked, and withdrawn text is set aside."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from codeloupe.reading.documents.common.normalization import UNSPACED, one_line, superscript
from codeloupe.reading.withdrawn import Mark, Withdrawn

BOUNDARY = "\u2063"
"""Stands between texts that must not fuse. It becomes a space between letters or digits."""
_SPACED_LETTER = rf"[^\W{UNSPACED}]"
_SUBSCRIPT_END = "\u2064"
"""Like `BOUNDARY`, but only between digits."""
_FUSING = re.compile(
    rf"(?<={_SPACED_LETTER}){_SUBSCRIPT_END}?{BOUNDARY}+(?={_SPACED_LETTER})"
    rf"|(?<=\d){_SUBSCRIPT_END}(?=\d)"
)


class Script(Enum):
    NORMAL = auto()
    SUPER = auto()
    SUB = auto()


class Run(NamedTuple):
    text: str
    mark: Mark | None = None
    script: Script = Script.NORMAL
    deleted: bool = False
    """A tracked deletion, whose neighbours close up when it is accepted."""


@dataclass
class RunReader:
    """Joins runs, and collects the withdrawn text of one document."""

    where: str = ""
    withdrawn: list[Withdrawn] = field(default_factory=list)

    def line(self, runs: Iterable[Run]) -> str:
        text, gap = "", ""
        for (mark, script, deleted), alike in groupby((r for r in runs if r.text), key=_format):
            piece = "".join(run.text for run in alike)
            if mark:
                self.leave_out([piece.replace(BOUNDARY, " ")], mark)
                # Hidden text takes no room on the page, so its neighbours are seen as one.
                if mark is Mark.STRUCK and not deleted:
                    gap += _gap(text, piece)
            elif script is Script.NORMAL or not piece.strip():
                text += (gap if piece[0].isalnum() else gap.replace(" ", "")) + piece
                gap = ""
            else:
                text += _script(piece, script, text.rstrip(BOUNDARY))
                gap = ""
        if BOUNDARY in text or _SUBSCRIPT_END in text:
            text = _FUSING.sub(" ", text).replace(BOUNDARY, "").replace(_SUBSCRIPT_END, "")
        return one_line(text)

    def leave_out(self, lines: Iterable[str], mark: Mark) -> None:
        if text := one_line(" ".join(lines)):
            self.withdrawn.append(Withdrawn(text, mark, self.where))


def _format(run: Run) -> tuple[Mark | None, Script, bool]:
    return run.mark, Script.NORMAL if run.mark else run.script, run.deleted


def _gap(before: str, struck: str) -> str:
    """What stands in for struck text. The space after a comma may have been struck with it."""
    return " " if " " in struck and before.endswith((".", ",", ";", ":")) else BOUNDARY


def _script(piece: str, script: Script, before: str) -> str:
    """`10^6` and `101_2`, but `CO2` and `H2O`, as people type and search for them."""
    core = piece.strip()
    lead, _, trail = piece.partition(core)
    if script is Script.SUPER:
        return lead + superscript(core, before + lead) + (trail or BOUNDARY)
    if not lead and before[-1:].isalpha():
        return piece + _SUBSCRIPT_END
    return (lead or ("_" if before[-1:].strip() else "")) + core + (trail or BOUNDARY)
