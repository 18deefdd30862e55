"""Finds a diff's edits in a text by their content, since the text may have other line numbers."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from codeloupe.text.diffs import DiffLine, FileChange, LineKind

_CONTEXTS = (3, 2, 1, 0)


class Edit(NamedTuple):
    """A changed line of the text, or the line after which the text lacks the `absent` lines."""

    line: int
    absent: tuple[str, ...] = ()


class _Run(NamedTuple):
    """Changed lines that stand together, as one side of the diff has them."""

    start: int
    """The number of lines before them, by the diff's count."""
    above: list[str]
    own: list[str]
    below: list[str]
    absent: list[str]
    heading: str


def locate_edits(change: FileChange, lines: Sequence[str]) -> list[Edit] | None:
    """The text may be from before the change or after it. None if it fits neither.

    As `patch` does, this asks for less context each time that more is not found.
    """
    text = [_plain(line) for line in lines]
    # A side with no changed lines is the easier to fit, so it is tried last.
    kinds: list[LineKind] = ["added", "removed"] if change.new_lines else ["removed", "added"]
    sides = [list(_runs(change, kind)) for kind in kinds]
    for context in _CONTEXTS:
        for runs in sides:
            starts = [_find(run, text, context) for run in runs]
            found = [start for start in starts if start is not None]
            if len(found) == len(runs):
                return [edit for pair in zip(runs, found, strict=True) for edit in _edits(*pair)]
    return None


def _plain(line: str) -> str:
    """Pasting adds and drops spaces at the end, and an index has no byte order mark."""
    return line.rstrip().removeprefix("\ufeff")


def _runs(change: FileChange, kind: LineKind) -> Iterator[_Run]:
    for hunk, header in zip(change.hunks, change.headers, strict=True):
        side = _texts([line for line in hunk if line.kind in (kind, "same")])
        first, at = header.new_before if kind == "added" else header.old_before, 0
        for is_context, group in groupby(hunk, key=lambda line: line.kind == "same"):
            run = list(group)
            own = _texts([line for line in run if line.kind in (kind, "same")])
            if not is_context:
                absent = _texts([line for line in run if line.kind != kind])
                yield _Run(
                    first + at, side[:at], own, side[at + len(own) :], absent, header.heading
                )
            at += len(own)


def _texts(lines: Sequence[DiffLine]) -> list[str]:
    return [_plain(line.text[1:]) for line in lines]


def _find(run: _Run, text: list[str], context: int) -> int | None:
    """Where the diff says, or else in the only other place that fits."""
    above, below = run.above[max(0, len(run.above) - context) :], run.below[:context]
    sought = [*above, *run.own, *below]
    if not any(sought):
        has_no_context = not (run.above or run.below)
        fits = has_no_context and text[run.start : run.start + len(sought)] == sought
        return run.start if fits and _is_under_heading(run, text) else None
    places = [
        at + len(above)
        for at, line in enumerate(text)
        if line == sought[0] and text[at : at + len(sought)] == sought
    ]
    has_dropped_context = len(above) + len(below) < min(len(run.above), 3) + min(len(run.below), 3)
    if run.start in places and not (has_dropped_context and len(places) > 1):
        return run.start
    return places[0] if len(places) == 1 else None


def _is_under_heading(run: _Run, text: list[str]) -> bool:
    """A diff with no context still names the last definition that begins above each hunk."""
    if run.start > len(text):
        return False
    for line in reversed(text[: run.start] if run.heading else []):
        if line.lstrip().startswith(run.heading):
            return True
        if line[:1].isalpha():
            return False
    return not run.heading


def _edits(run: _Run, start: int) -> list[Edit]:
    changed = [Edit(number) for number, line in enumerate(run.own, start + 1) if line]
    absent = tuple(filter(None, run.absent))
    return changed or ([Edit(start, absent)] if absent else [])
