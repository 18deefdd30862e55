"""Ignore rules: git's own verdict inside a work tree, and .gitignore files anywhere else."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from pathspec import GitIgnoreSpec

from codeloupe.errors import UnreadableError
from codeloupe.ingestion import git
from codeloupe.ingestion.trees import DiskEntry, TreeEntry
from codeloupe.reading.text import decode

_SUBMODULE_PATH = re.compile(r"^\s*path\s*=\s*(.*\S)", re.MULTILINE)

Specs = tuple[tuple[str, GitIgnoreSpec], ...]
"""Patterns with the folder that they are relative to, outermost first."""


@dataclass(frozen=True)
class Rules:
    """The rules in force in one folder. Paths are the source's; a folder's ends in a slash."""

    work_tree: str = ""
    tracked: frozenset[str] = frozenset()
    ignored_by_git: frozenset[str] | None = None
    ignores: Specs = ()
    vendored: Specs = ()
    submodules: frozenset[str] = frozenset()
    inherited: str = ""
    """Why the folder around is left out, when it is entered only for something included."""

    def inside(self, folder: TreeEntry, path: str, children: Mapping[str, TreeEntry]) -> Self:
        rules = self
        if isinstance(folder, DiskEntry) and (not path or ".git" in children):
            ignored = git.ignored_paths(Path(folder.location))
            if ignored is not None:
                tracked = git.tracked_files(Path(folder.location)) or frozenset()
                rules = type(self)(path, _with_folders(tracked), ignored, inherited=self.inherited)
        if rules.ignored_by_git is None and (lines := _lines(children.get(".gitignore"))):
            rules = replace(rules, ignores=(*rules.ignores, (path, _spec(lines))))
        if lines := _vendored_patterns(_lines(children.get(".gitattributes"))):
            rules = replace(rules, vendored=(*rules.vendored, (path, _spec(lines))))
        if listed := _SUBMODULE_PATH.findall("\n".join(_lines(children.get(".gitmodules")))):
            rules = replace(rules, submodules=rules.submodules | {f"{path}{p}/" for p in listed})
        return rules

    def lifted(self) -> Self:
        """The rules for a folder that the user included, which would else hide all its files."""
        return replace(self, ignores=(), vendored=(), inherited="")

    def tracks(self, path: str) -> bool:
        return path.removeprefix(self.work_tree) in self.tracked

    def reason(self, path: str) -> str:
        by_git = path.removeprefix(self.work_tree) in (self.ignored_by_git or ())
        if by_git or _matches(self.ignores, path):
            return "ignored by .gitignore"
        if not path.endswith("/") and _matches(self.vendored, path):
            return "vendored, according to .gitattributes"
        return self.inherited


def _with_folders(files: frozenset[str]) -> frozenset[str]:
    folders: set[str] = set()
    for path in files:
        while (path := path.rpartition("/")[0]) and f"{path}/" not in folders:
            folders.add(f"{path}/")
    return files | folders


def _matches(specs: Specs, path: str) -> bool:
    for base, spec in reversed(specs):
        verdict = spec.check_file(path.removeprefix(base)).include
        if verdict is not None:
            return verdict
    return False


def _lines(file: TreeEntry | None) -> list[str]:
    if file is None or file.is_folder or file.oddity():
        return []
    try:
        return decode(file.read()).split("\n")
    except (OSError, UnreadableError):  # the file is reported when its own turn comes
        return []


def _spec(lines: list[str]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(filter(_is_pattern, lines))


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, where pathspec raises."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _vendored_patterns(attribute_lines: list[str]) -> list[str]:
    patterns = []
    for pattern, *attributes in filter(None, map(str.split, attribute_lines)):
        if {"linguist-vendored", "linguist-vendored=true"}.intersection(attributes):
            patterns.append(pattern)
        elif {"-linguist-vendored", "linguist-vendored=false"}.intersection(attributes):
            patterns.append(f"!{pattern}")
    return patterns
