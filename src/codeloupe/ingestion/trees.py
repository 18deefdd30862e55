"""Folders on disk and inside ZIP archives, behind one way of listing and reading them."""

import os
import stat
import time
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Protocol

from codeloupe.errors import ZIP_NEEDS_PASSWORD, UnreadableError

_CLOCK_STEP_NS = 2_000_000_000  # FAT keeps times to two seconds
# With any other method, zipfile unpacks a whole block at once, however large it turns out.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ODDLY_PACKED = "packed in a way that cannot be read; unpack the archive and ingest that"


class TreeEntry(Protocol):
    """A file or folder. `name` is safe to store; reading may raise OSError or UnreadableError."""

    name: str
    is_folder: bool

    def children(self) -> Mapping[str, "TreeEntry"]: ...

    def oddity(self) -> str:
        """Why this is neither an ordinary file nor a folder, or an empty string."""

    def size_and_stamp(self) -> tuple[int, str]: ...

    def read(self) -> bytes: ...


class DiskEntry:
    def __init__(self, location: str, name: str, root: Path) -> None:
        self.location = location
        self.name = _storable(name)
        self._root = root
        self._status = os.lstat(location)
        self.is_folder = stat.S_ISDIR(self._status.st_mode) and not self._is_link()

    def children(self) -> Mapping[str, TreeEntry]:
        nodes: dict[str, TreeEntry] = {}
        with os.scandir(self.location) as entries:
            for entry in entries:
                try:
                    node = DiskEntry(entry.path, entry.name, self._root)
                except FileNotFoundError:  # deleted since it was listed
                    continue
                nodes[node.name] = node
        return nodes

    def oddity(self) -> str:
        if not self._is_link():
            ordinary = self.is_folder or stat.S_ISREG(self._status.st_mode)
            return "" if ordinary else "not a regular file"
        target = Path(os.path.realpath(self.location))
        if target.is_relative_to(self._root):
            return f"a link to {_storable(target.relative_to(self._root).as_posix())}"
        return "a link that leads outside the source; ingest its target as a source of its own"

    def size_and_stamp(self) -> tuple[int, str]:
        status = self._status
        # A file written just now could change again and keep the same time.
        settled = abs(time.time_ns() - status.st_mtime_ns) > _CLOCK_STEP_NS
        stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
        return status.st_size, stamp if settled else ""

    def read(self) -> bytes:
        return Path(self.location).read_bytes()

    def _is_link(self) -> bool:
        junction = getattr(self._status, "st_reparse_tag", 0) == 0xA0000003
        return junction or stat.S_ISLNK(self._status.st_mode)


def _storable(text: str) -> str:
    """Spell out the bytes of a file name that is not valid Unicode."""
    return text if text.isascii() else os.fsencode(text).decode(errors="backslashreplace")


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 names without setting the flag that says so."""
    with suppress(UnicodeError):
        if not member.flag_bits & 0x800:
            return member.filename.encode("cp437").decode()
    return member.filename


class ZipEntry:
    """A member of an archive. Nothing is unpacked to disk, so no name can lead outside."""

    def __init__(self, name: str, archive: zipfile.ZipFile, passwords: Sequence[str]) -> None:
        self.name = name
        self.is_folder = True
        self._archive = archive
        self._passwords = passwords
        self._member = zipfile.ZipInfo()
        self._children: dict[str, ZipEntry] = {}

    @classmethod
    def root(cls, archive: zipfile.ZipFile, passwords: Sequence[str]) -> "ZipEntry":
        root = cls("", archive, passwords)
        for member in archive.infolist():
            parts = PurePosixPath(_member_name(member).replace("\\", "/")).parts
            names = [part for part in parts if part.strip("/") not in ("", "..")]
            if names and not member.filename.endswith(("/", "\\")):
                root._insert(names, member)
        return root

    def children(self) -> Mapping[str, TreeEntry]:
        return self._children

    def oddity(self) -> str:
        return "a link inside an archive" if stat.S_ISLNK(self._member.external_attr >> 16) else ""

    def size_and_stamp(self) -> tuple[int, str]:
        return self._member.file_size, f"{self._member.file_size}:{self._member.CRC}"

    def read(self) -> bytes:
        if self._member.compress_type not in _BOUNDED_METHODS:
            raise UnreadableError(_ODDLY_PACKED)
        failure = ""
        encrypted = self._member.flag_bits & 1
        for password in self._passwords if encrypted else [""]:
            try:
                with self._archive.open(self._member, pwd=password.encode()) as member:
                    return member.read(self._member.file_size + 1)  # the size may be a lie
            except NotImplementedError:
                failure = _ODDLY_PACKED
            except (RuntimeError, zipfile.BadZipFile, zlib.error, EOFError):
                failure = "" if encrypted else "damaged inside its archive"
        raise UnreadableError(failure or ZIP_NEEDS_PASSWORD)

    def _insert(self, names: list[str], member: zipfile.ZipInfo) -> None:
        node = self
        for depth, name in enumerate(names, 1):
            # Two members may share a name, and neither may hide the other.
            while (taken := node._children.get(name)) and (
                depth == len(names) or not taken.is_folder
            ):
                name = f"_{len(node._children)}_{name}"
            node = node._children.setdefault(name, ZipEntry(name, self._archive, self._passwords))
        node.is_folder, node._member = False, member
