"""The commits that touch a definition's lines."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from codeloupe.evidence import Symbol
from codeloupe.history.log import log
from codeloupe.history.model import Commit
from codeloupe.history.repository import NoHistoryError, Repository
from codeloupe.text.diffs import LineRange

_EDITED = (
    "The indexed definition differs from the last commit: it has uncommitted changes, or the "
    "source needs an update."
)
_UNCOMMITTED = "No history: the last commit does not have this definition."


def commits_of_definition(
    repository: Repository, symbol: Symbol, indexed_text: str, most: int
) -> tuple[list[Commit], list[str]]:
    """The commits, and notices. A folder's files may have been indexed with uncommitted edits."""
    path = symbol.path.removeprefix(repository.prefix)
    indexed, committed = _lines(indexed_text), _lines(repository.text_of(path) or "")
    lines = _same_lines(LineRange(symbol.start_line, symbol.end_line), indexed, committed)
    if lines is None:
        raise NoHistoryError(_UNCOMMITTED)
    options = (f"-L{lines.first},{lines.last}:{path}", "--no-patch", f"--max-count={most}")
    commits = [commit for commit, _ in log(repository, *options)]
    before = committed[lines.first - 1 : lines.last]
    return commits, [] if before == indexed[symbol.start_line - 1 : symbol.end_line] else [_EDITED]


def _lines(text: str) -> list[str]:
    """Without what depends on the encoding or on the line endings of a checkout."""
    lines = text.removesuffix("\n").split("\n") if text else []
    return [line.encode("ascii", "ignore").decode().rstrip() for line in lines]


def _same_lines(lines: LineRange, here: Sequence[str], there: Sequence[str]) -> LineRange | None:
    """Where a range of lines is in another version of its file, if any of it is."""
    if here == there:
        return lines
    found: list[int] = []
    shares_text = False
    for kind, start, end, other_start, other_end in SequenceMatcher(
        None, here, there
    ).get_opcodes():
        first, stop = max(start, lines.first - 1), min(end, lines.last)
        if kind == "equal" and first < stop:
            found += [first - start + other_start + 1, stop - start + other_start]
            shares_text |= any(map(str.isalnum, "".join(here[first:stop])))
        elif kind == "replace" and (first, stop) == (start, end):
            found += [other_start + 1, other_end]
    return LineRange(min(found), max(found)) if shares_text else None
