"""Which definitions a git diff touches, whether the index is from before it or after it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from codeloupe.errors import CodeloupeError
from codeloupe.graph.extract import has_facts
from codeloupe.reading.text import with_line_feeds
from codeloupe.storage.generation import Generation, IndexedFile
from codeloupe.text.diffs import FileChange, LineRange, parse_diff
from codeloupe.tools.value_readers import definitions_around, innermost

_BYTE_ORDER_MARK = re.compile("(?m)(?<=^[+-])\ufeff")  # a diff has it, and the index does not


@dataclass(frozen=True)
class ChangedSymbols:
    symbols: tuple[str, ...]
    unmatched: tuple[str, ...]
    """Source files of the diff that the index has in neither state."""


def touched_by(diff: str, generation: Generation) -> ChangedSymbols:
    diff = with_line_feeds(diff)
    changes = parse_diff(diff)
    if not changes:
        raise CodeloupeError("That is not a unified diff. Give the output of `git diff`.")
    written = set(_BYTE_ORDER_MARK.sub("", diff).split("\n"))
    symbols: list[str] = []
    unmatched = []
    for change in changes:
        if has_facts(path := change.new_path or change.old_path or ""):
            found = _in_either_state(change, generation, written)
            symbols += found or []
            unmatched += [path] if found is None else []
    return ChangedSymbols(tuple(dict.fromkeys(symbols)), tuple(unmatched))


def _in_either_state(
    change: FileChange, generation: Generation, written: set[str]
) -> list[str] | None:
    after = (change.new_path, "+", change.new_lines, change.new_gaps)
    before = (change.old_path, "-", change.old_lines, change.old_gaps)
    # A side with no changed lines fits any text, so it is tried last.
    for path, mark, ranges, gaps in (after, before) if change.new_lines else (before, after):
        if file := _indexed(generation, path):
            lines = generation.text(file).split("\n")
            numbers = list(_numbers(ranges))
            if all(n <= len(lines) and mark + lines[n - 1] in written for n in numbers):
                changed = [n for n in numbers if lines[n - 1].strip()] + list(gaps)
                return _owners(
                    generation, file, changed, renamed=change.old_path != change.new_path
                )
    return None


def _owners(
    generation: Generation, file: IndexedFile, lines: list[int], renamed: bool
) -> list[str]:
    """The innermost definition around each change. Moving a file changes all that it defines."""
    symbols = generation.symbols(file)
    if renamed:
        return [symbol.id for symbol in symbols if "." not in symbol.qualified]
    return [innermost(definitions_around(symbols, line), file.path) for line in lines]


def _numbers(ranges: Sequence[LineRange]) -> Iterator[int]:
    return (number for first, last in ranges for number in range(first, last + 1))


def _indexed(generation: Generation, path: str | None) -> IndexedFile | None:
    """The source may be a folder inside the repository that the diff is relative to."""
    fitting = [file for file in generation.files if path and f"/{path}".endswith(f"/{file.path}")]
    return max(fitting, key=lambda file: len(file.path), default=None)
