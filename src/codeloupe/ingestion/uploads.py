"""Files that the browser sent. They wait in the home folder until Ingest is pressed."""

import itertools
import re
import unicodedata
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath

from codeloupe.errors import CodeloupeError, LimitError, NotFoundError
from codeloupe.ingestion.origins import checked_name
from codeloupe.ingestion.scan import size_reason
from codeloupe.settings import Settings
from codeloupe.storage.catalog import SourceKind, SourceRecord
from codeloupe.storage.home import plain_storage_errors
from codeloupe.storage.store import Store

_FORBIDDEN = re.compile(r'[<>:"|?*]')
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|\.git", re.IGNORECASE)
_LONGEST_PART = 150  # bytes


def safe_path(name: str) -> PurePosixPath:
    """Make a browser's file name a relative path that is valid on every system."""
    name = re.sub(r"^[A-Za-z]:(?=[\\/])", "", unicodedata.normalize("NFC", name))
    parts = filter(None, map(_safe_part, re.split(r"[\\/]", name)))
    return PurePosixPath("/".join(parts) or "upload")


def _safe_part(part: str) -> str:
    part = "".join(filter(str.isprintable, re.sub(r"\s", " ", part)))
    part = _FORBIDDEN.sub("_", part).strip().rstrip(". ")
    if len(part.encode()) > _LONGEST_PART:
        ending = PurePosixPath(part).suffix[:12]
        part = part.encode()[:_LONGEST_PART].decode(errors="ignore") + ending
    return f"_{part}" if _RESERVED.fullmatch(part) else part


class Uploads:
    def __init__(self, store: Store, settings: Callable[[], Settings]) -> None:
        self._store = store
        self._settings = settings

    def add(self, source: str, name: str, data: bytes) -> str:
        """Keep a file and return its path. A different file of the same name is never replaced."""
        source, path = checked_name(source), safe_path(name)
        if reason := size_reason(path.name, len(data), self._settings()):
            raise LimitError(f"{path} is {reason}.")
        self._store.catalog.register(SourceRecord(source, SourceKind.UPLOAD, "uploaded files"))
        folder = self._folder(source)
        numbered = (path.with_stem(f"{path.stem} ({number})") for number in itertools.count(2))
        with plain_storage_errors(f"{path} was not added."):
            path = next(p for p in itertools.chain([path], numbered) if _can_hold(folder / p, data))
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            partial = self._store.folder(source).root / f"{uuid.uuid4().hex}.partial"
            partial.parent.mkdir(parents=True, exist_ok=True)
            try:
                partial.write_bytes(data)
                partial.replace(folder / path)
            finally:
                partial.unlink(missing_ok=True)
        return path.as_posix()

    def add_all(self, source: str, files: Iterable[tuple[str, bytes]]) -> list[str]:
        """Keep what can be kept, and return why the rest was refused."""
        problems = []
        for name, data in files:
            try:
                self.add(source, name, data)
            except CodeloupeError as error:
                problems.append(str(error))
        return list(dict.fromkeys(problems))

    def files(self, source: str) -> list[str]:
        folder = self._folder(source)
        return sorted(f.relative_to(folder).as_posix() for f in folder.rglob("*") if f.is_file())

    def pending(self, source: str) -> list[str]:
        """The uploaded files that no ingest has seen yet."""
        record = self._store.catalog.get(source)
        if record.kind is not SourceKind.UPLOAD:
            return []
        seen = self._store.generation(record).entries() if record.generation else {}
        # An archive is listed by its members, and a skipped folder in place of its files.
        containers = {str(parent) for path in seen for parent in PurePosixPath(path).parents}
        skipped_folders = tuple(path for path in seen if path.endswith("/"))
        return [
            path
            for path in self.files(source)
            if path not in seen and path not in containers and not path.startswith(skipped_folders)
        ]

    def discard(self, source: str, path: str) -> None:
        """Delete an uploaded file. If it was indexed, it leaves search with the next update."""
        if path not in self.files(source):
            raise NotFoundError(f"{source} has no uploaded file {path!r}.")
        with plain_storage_errors(f"{path} was not deleted."):
            (self._folder(source) / path).unlink()
        if not self.files(source) and self._store.catalog.get(source).generation is None:
            self._store.catalog.delete(source)

    def _folder(self, source: str) -> Path:
        if self._store.catalog.get(source).kind is not SourceKind.UPLOAD:
            raise CodeloupeError(f"{source} does not hold uploads. Choose another name for them.")
        return self._store.folder(source).uploads


def _can_hold(file: Path, data: bytes) -> bool:
    return not file.exists() or (file.is_file() and file.read_bytes() == data)
