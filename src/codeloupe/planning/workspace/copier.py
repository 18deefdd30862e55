"""Copying a source as it is now, uncommitted changes included. The original is only read."""

import os
import posixpath
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

from codeloupe.errors import LimitError, UnreadableError
from codeloupe.ingestion.filters import folder_reason
from codeloupe.ingestion.ignore_rules import Rules
from codeloupe.ingestion.scan import MEGABYTE, is_archive, size_reason
from codeloupe.ingestion.secrets_filter import secret_reason
from codeloupe.ingestion.trees import DiskEntry, TreeEntry, ZipEntry
from codeloupe.jobs import check_cancelled
from codeloupe.settings import Settings
from codeloupe.storage.catalog import SourceKind
from codeloupe.storage.generation import Generation

_DEPENDENCIES = ("node_modules", "vendor")
PACKED = (SourceKind.UPLOAD, SourceKind.FILE)
"""The kinds of source whose archives are unpacked in the copy."""


def project_root(kind: SourceKind, generation: Generation) -> str:
    """Where the checks run and the patch applies: inside an uploaded folder or archive."""
    folders = [posixpath.dirname(file.path) for file in generation.files if file.symbols]
    if kind not in PACKED or not folders:
        return ""
    top = folders[0].partition("/")[0]
    inside = [posixpath.dirname(f.path) for f in generation.files if f.path.startswith(f"{top}/")]
    if not top or any(folder.partition("/")[0] != top for folder in folders):
        return ""
    return "/".join(posixpath.commonpath(inside).split("/")[: 1 + is_archive(top)]) + "/"


class Copier:
    """Takes what checks may need: all but environments, caches, ignored folders and secrets."""

    def __init__(self, target: Path, home: Path, settings: Settings) -> None:
        self.copied: list[str] = []
        self.dependencies: list[str] = []
        """Folders of installed packages, which are copied but not committed."""
        self.left_out: list[str] = []
        self._target, self._home, self._settings = target, str(home), settings
        self._origin = Path()
        self._unpack = False
        self._included: tuple[str, ...] = ()

    def copy(self, origin: Path, unpack: bool, included: frozenset[str]) -> None:
        self._origin, self._unpack, self._included = origin.resolve(), unpack, tuple(included)
        self._target.mkdir(parents=True)
        top = DiskEntry(str(self._origin), origin.name, self._origin)
        self._visit(top, "" if top.is_folder else top.name, Rules())

    def _visit(self, node: TreeEntry, path: str, rules: Rules) -> None:
        check_cancelled()
        try:
            if node.oddity():
                self._link(node, path)
            elif node.is_folder:
                self._folder(node, path and f"{path}/", rules)
            elif self._unpack and is_archive(path) and isinstance(node, DiskEntry):
                self._archive(node, path)
            else:
                self._file(node, path, rules)
        except (PermissionError, FileNotFoundError, UnreadableError, zipfile.BadZipFile):
            self.left_out.append(path)

    def _folder(self, node: TreeEntry, path: str, rules: Rules) -> None:
        if isinstance(node, DiskEntry) and node.location == self._home:
            return
        if path and not rules.tracks(path) and not self._is_included(path):
            if node.name in _DEPENDENCIES and _is_ignored(path, rules):
                self.dependencies.append(path)
                rules = Rules()
            elif self._is_clutter(node, path, rules):
                return
        children = node.children()
        (self._target / path).mkdir(parents=True, exist_ok=True)
        if not path.startswith(tuple(self.dependencies)):
            rules = rules.inside(node, path, children)
        for name, child in children.items():
            if name.lower() != ".git":
                self._visit(child, path + name, rules)

    def _is_clutter(self, node: TreeEntry, path: str, rules: Rules) -> bool:
        reason = folder_reason(node.name, node.children(), tracked=False)
        return _is_ignored(path, rules) or (bool(reason) and "vendored" not in reason)

    def _is_included(self, path: str) -> bool:
        named = (f"{name.rstrip('/')}/" for name in self._included)
        return any(name.startswith(path) or f"{path}/".startswith(name) for name in named)

    def _archive(self, node: DiskEntry, path: str) -> None:
        with zipfile.ZipFile(node.location) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if size > self._settings.max_unzipped_mb * MEGABYTE:
                self.left_out.append(path)
            else:
                self._folder(ZipEntry.root(archive, ()), f"{path}/", Rules())

    def _file(self, node: TreeEntry, path: str, rules: Rules) -> None:
        # An ignored file may be generated code or a compiled module that the tests import.
        if _is_ignored(path, rules) and not self._is_included(path):
            size = node.size_and_stamp()[0]
            if size_reason(path, size, self._settings) or secret_reason(path, node.read()):
                self.left_out.append(path)
                return
        if not (self._target / path).resolve().is_relative_to(self._target):
            self.left_out.append(path)  # such as a drive's name in an archive
        elif isinstance(node, DiskEntry):
            shutil.copy(node.location, self._target / path)
            self._note(path)
        else:
            (self._target / path).write_bytes(node.read())
            self._note(path)

    def _link(self, node: TreeEntry, path: str) -> None:
        """A link within the source is pointed at the copy. Any other could lead to the original."""
        if isinstance(node, DiskEntry) and Path(node.location).is_symlink():
            real, link = Path(os.path.realpath(node.location)), self._target / path
            if real.is_relative_to(self._origin):
                inside = self._target / real.relative_to(self._origin)
                with suppress(OSError):  # Windows lets few users make links
                    link.symlink_to(os.path.relpath(inside, link.parent), real.is_dir())
                    self._note(path)
                    return
        self.left_out.append(path)

    def _note(self, path: str) -> None:
        if not path.startswith(tuple(self.dependencies)):
            self.copied.append(path)
        if len(self.copied) > self._settings.max_files:
            raise LimitError(
                f"The copy has more than {self._settings.max_files:,} files, the limit "
                "(CODELOUPE_MAX_FILES). Ingest a smaller folder, or raise the limit."
            )


def _is_ignored(path: str, rules: Rules) -> bool:
    return rules.reason(path).startswith("ignored")
