"""Which definitions a git diff touches, whether the index is from before it or after it."""

from collections.abc import Sequence
from dataclasses import dataclass

from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Symbol
from codeloupe.graph.extract import has_facts
from codeloupe.reading.text import with_line_feeds
from codeloupe.storage.generation import Generation, IndexedFile
from codeloupe.text.diffs import FileChange, parse_diff
from codeloupe.text.hunks import Edit, locate_edits
from codeloupe.tools.value_readers import definitions_around, innermost


@dataclass(frozen=True)
class ChangedSymbols:
    symbols: tuple[str, ...]
    unmatched: tuple[str, ...]
    """Source files of the diff that the index has in neither state."""


def touched_by(diff: str, generation: Generation, parts: Sequence[Symbol] = ()) -> ChangedSymbols:
    """`parts` are further symbols to tell apart, such as columns and anonymous handlers."""
    changes = parse_diff(with_line_feeds(diff))
    if not changes:
        raise CodeloupeError("That is not a unified diff. Give the output of `git diff`.")
    symbols: list[str] = []
    unmatched = []
    for change in changes:
        path = change.new_path or change.old_path or ""
        file = _indexed(generation, change.new_path) or _indexed(generation, change.old_path)
        own = [part for part in parts if file and part.path == file.path]
        if own or has_facts(path) or (file and file.type.is_parsed):
            found = _touched(change, generation, file, own) if file else None
            symbols += found or []
            unmatched += [path] if found is None else []
    return ChangedSymbols(tuple(dict.fromkeys(symbols)), tuple(unmatched))


def _touched(
    change: FileChange, generation: Generation, file: IndexedFile, parts: list[Symbol]
) -> list[str] | None:
    """The innermost definition around each edit. Moving a file changes all that it defines."""
    lines, symbols = generation.text(file).split("\n"), generation.symbols(file)
    edits = locate_edits(change, lines)
    if edits is None:
        return None
    if change.old_path != change.new_path:
        return [symbol.id for symbol in symbols if "." not in symbol.qualified]
    every = sorted((*symbols, *parts), key=lambda symbol: (symbol.start_line, -symbol.end_line))
    owners = (_around(edit, every, lines) for edit in edits)
    return [innermost(around, file.path) for around in owners if around or file.type.is_parsed]


def _around(edit: Edit, symbols: Sequence[Symbol], lines: Sequence[str]) -> list[Symbol]:
    around = definitions_around(symbols, edit.line)
    if not edit.absent:
        return around
    if edit.absent[-1].lstrip().startswith(("@", "#[")):
        following = [symbol for symbol in symbols if symbol.start_line == edit.line + 1]
        if following:
            return following
    # What follows a definition's last line is a part of it only if it is indented further.
    return [
        symbol
        for symbol in around
        if symbol.end_line > edit.line
        or _indentation(edit.absent[0]) > _indentation(lines[symbol.start_line - 1])
    ]


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def _indexed(generation: Generation, path: str | None) -> IndexedFile | None:
    """The source may be a folder inside the repository that the diff is relative to."""
    fitting = [file for file in generation.files if path and f"/{path}".endswith(f"/{file.path}")]
    return max(fitting, key=lambda file: len(file.path), default=None)
