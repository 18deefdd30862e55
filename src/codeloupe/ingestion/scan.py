"""Listing a source: every path becomes a candidate or is skipped with its reason."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from codeloupe.errors import CodeloupeError, LimitError, raise_if_out_of_files
from codeloupe.ingestion import filters
from codeloupe.ingestion.ignore_rules import Rules
from codeloupe.ingestion.trees import DiskEntry, TreeEntry, ZipEntry
from codeloupe.reading.filetypes import Category, file_type
from codeloupe.reading.html_kind import is_html, is_program
from codeloupe.settings import Settings, variable
from codeloupe.storage.manifest import Skipped

MEGABYTE = 1_000_000
_DEEPEST_FOLDER = 100


class Candidate(NamedTuple):
    path: str
    node: TreeEntry
    stamp: str
    tracked: bool
    among_code: bool = False
    """Set for HTML, whose reading depends on it."""


@contextmanager
def scan(
    location: Path,
    settings: Settings,
    home: Path,
    included: frozenset[str],
    passwords: Sequence[str] = (),
) -> Iterator[list[Candidate | Skipped]]:
    """List a folder or one file. Candidates can be read until the block ends."""
    with ExitStack() as archives:
        scanner = _Scanner(settings, home, included, passwords, archives)
        try:
            scanner.walk(location)
        except OSError as error:
            raise CodeloupeError(
                f"Cannot read {location}: {error.strerror}. Check the path and its permissions."
            ) from error
        yield sorted(_with_neighbours(scanner.found), key=lambda found: found.path)


def _with_neighbours(found: list[Candidate | Skipped]) -> list[Candidate | Skipped]:
    among_code = any(isinstance(one, Candidate) and is_program(one.path) for one in found)
    return [
        one._replace(among_code=True, stamp=one.stamp and f"{one.stamp}:code")
        if among_code and isinstance(one, Candidate) and is_html(one.path)
        else one
        for one in found
    ]


def size_reason(name: str, size: int, settings: Settings) -> str:
    kind = file_type(name)
    large = is_archive(name) or (kind.category is Category.DOCUMENT and kind.name != "csv")
    return _past_limit(size, settings, "max_document_mb" if large else "max_text_mb")


def is_archive(name: str) -> bool:
    return name.lower().endswith(".zip")


def _past_limit(size: int, settings: Settings, field: str) -> str:
    limit = getattr(settings, field)
    if size <= limit * MEGABYTE:
        return ""
    return (
        f"too large: {size / MEGABYTE:,.1f} MB is over the limit of {limit:g} MB "
        f"({variable(field)})"
    )


class _Scanner:
    def __init__(
        self,
        settings: Settings,
        home: Path,
        included: frozenset[str],
        passwords: Sequence[str],
        archives: ExitStack,
    ) -> None:
        self.found: list[Candidate | Skipped] = []
        self._settings = settings
        self._home = str(home)
        self._included = {path.removeprefix("./").rstrip("/") for path in included}
        self._on_the_way = {
            f"{up}/" for path in self._included for up in PurePosixPath(path).parents
        }
        self._passwords = passwords
        self._archives = archives
        self._files = 0
        self._waiting: list[tuple[TreeEntry, str, Rules]] = []

    def walk(self, location: Path) -> None:
        real = location.resolve()
        top = DiskEntry(str(real), location.name, real)
        if top.is_folder:
            self._enter(top, "", Rules())
        else:
            self._waiting.append((top, top.name, Rules()))
        while self._waiting:
            node, path, rules = self._waiting.pop()
            try:
                self._visit(node, path, rules)
            except OSError as error:
                raise_if_out_of_files(error)
                self.found.append(Skipped(path, f"cannot be read: {error.strerror}"))

    def _visit(self, node: TreeEntry, path: str, rules: Rules) -> None:
        if reason := node.oddity():
            self.found.append(Skipped(path, reason))
        elif isinstance(node, DiskEntry) and node.location == self._home:
            self.found.append(Skipped(path, "Codeloupe's own home folder"))
        elif node.is_folder and path.count("/") > _DEEPEST_FOLDER:
            reason = f"more than {_DEEPEST_FOLDER} folders deep; ingest it as a source of its own"
            self.found.append(Skipped(path, reason))
        elif node.is_folder:
            self._enter(node, path, rules)
        elif not self._leaves_out(path, rules.reason(path)):
            self._take(node, path, rules)

    def _enter(self, folder: TreeEntry, path: str, rules: Rules) -> None:
        reason = rules.reason(path) if path else ""
        if path not in self._on_the_way and self._leaves_out(path, reason):
            return
        children = folder.children()
        if path and not reason:
            reason = filters.folder_reason(folder.name, children, rules.tracks(path))
        if path.rstrip("/") in self._included:
            rules = rules.lifted()
        elif path in self._on_the_way:
            rules = replace(rules, inherited=reason)
        elif self._leaves_out(path, reason):
            return
        if not children and path in rules.submodules:
            self.found.append(Skipped(path, "a git submodule; ingest its URL as another source"))
        rules = rules.inside(folder, path, children)
        self._waiting += [
            (child, f"{path}{name}/" if child.is_folder else path + name, rules)
            for name, child in children.items()
            if name != ".git"
        ]

    def _take(self, file: TreeEntry, path: str, rules: Rules) -> None:
        self._files += 1
        if self._files > self._settings.max_files:
            raise LimitError(
                f"The source has more than {self._settings.max_files:,} files, the limit "
                f"({variable('max_files')}). Ingest a smaller folder, or raise the limit."
            )
        size, stamp = file.size_and_stamp()
        reason = filters.format_reason(file.name) or size_reason(file.name, size, self._settings)
        if self._leaves_out(path, reason):
            return
        if is_archive(file.name):
            self._open_archive(file, path)
        else:
            tracked = rules.tracks(path)  # the filters ask, so it is part of what can change
            self.found.append(Candidate(path, file, stamp and f"{stamp}:{tracked:d}", tracked))

    def _open_archive(self, file: TreeEntry, path: str) -> None:
        if not isinstance(file, DiskEntry):
            self.found.append(Skipped(path, "an archive inside an archive; unpack the outer one"))
            return
        try:
            archive = self._archives.enter_context(zipfile.ZipFile(file.location))
        except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
            self.found.append(Skipped(path, "not a ZIP archive, or a damaged one"))
            return
        unzipped = sum(member.file_size for member in archive.infolist())
        if not unzipped:
            self.found.append(Skipped(path, "an empty archive"))
        elif not self._leaves_out(path, _past_limit(unzipped, self._settings, "max_unzipped_mb")):
            self._enter(ZipEntry.root(archive, self._passwords), f"{path}/", Rules())

    def _leaves_out(self, path: str, reason: str) -> bool:
        if not reason or path.rstrip("/") in self._included:
            return False
        self.found.append(Skipped(path, reason, overridable=True))
        return True
