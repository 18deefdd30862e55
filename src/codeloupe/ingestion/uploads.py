"""Files that the browser sent. They wait in the home folder until Ingest is pressed."""

import itertools
import re
import shutil
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from codeloupe.errors import CodeloupeError, LimitError, NotFoundError
from codeloupe.ingestion.ingestor import Ingestor
from codeloupe.ingestion.origins import checked_name
from codeloupe.ingestion.removal import replaced_uploads
from codeloupe.ingestion.scan import size_reason
from codeloupe.settings import Settings
from codeloupe.storage.catalog import SourceKind, SourceRecord
from codeloupe.storage.home import plain_storage_errors
from codeloupe.storage.journal import write_atomically
from codeloupe.storage.store import Store
from codeloupe.text.wording import natural_order

_FORBIDDEN = re.compile(r'[<>:"|?*]')
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|\.git", re.IGNORECASE)
_LONGEST_PART = 150  # bytes
_MOMENT = "%Y%m%dT%H%M%S.%fZ"

File = tuple[str, bytes]
"""A name and its content."""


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


@dataclass(frozen=True)
class Replaced:
    """A version of an uploaded file that a later upload took the place of."""

    path: str
    folder: Path
    uploaded_at: datetime
    replaced_at: datetime

    @property
    def file(self) -> Path:
        return self.folder / self.path


class Uploads:
    def __init__(self, store: Store, settings: Callable[[], Settings], ingestor: Ingestor) -> None:
        self._store = store
        self._settings = settings
        self._ingestor = ingestor

    def add(self, source: str, name: str, data: bytes, replace: bool = False) -> str:
        """Keep a file and return its path.

        A different file of that name is kept as a replaced version with `replace`. Otherwise it
        stays, and the new file gets a number.
        """
        source, path = checked_name(source), safe_path(name)
        if reason := size_reason(path.name, len(data), self._settings()):
            raise LimitError(f"{path} is {reason}.")
        with plain_storage_errors(f"{path} was not added."):
            self._ingestor.settle_removal(source)  # or its uploads would come back
            self._store.catalog.register(SourceRecord(source, SourceKind.UPLOAD, "uploaded files"))
            folder = self._folder(source)
            if replace and _differs(folder / path, data):
                self._keep_replaced(source, path)
            else:
                numbered = (path.with_stem(f"{path.stem} ({n})") for n in itertools.count(2))
                choices = itertools.chain([path], numbered)
                path = next(choice for choice in choices if _can_hold(folder / choice, data))
                if (folder / path).exists():  # the same bytes, so it keeps its time
                    return path.as_posix()
            write_atomically(folder / path, data, self._store.folder(source))
        return path.as_posix()

    def add_all(self, source: str, files: Iterable[File], replace: bool = False) -> list[str]:
        """Keep what can be kept, and return why the rest was refused."""
        problems = []
        # Files are ordered by their times, so those that come together are written in name order.
        for name, data in sorted(files, key=lambda file: natural_order(file[0])):
            try:
                self.add(source, name, data, replace)
            except CodeloupeError as error:
                problems.append(str(error))
        return list(dict.fromkeys(problems))

    def add_new(self, source: str, files: Iterable[File]) -> tuple[list[File], list[str]]:
        """Keep the files whose names are free. Return the others, to ask about, and refusals."""
        record, sent = self._store.catalog.find(source.strip()), list(files)
        if record is None:
            return [], self.add_all(source, sent)
        folder = self._store.folder(record.name).uploads
        with plain_storage_errors(""):
            clashing = [
                (name, data) for name, data in sent if _differs(folder / safe_path(name), data)
            ]
        return clashing, self.add_all(source, (file for file in sent if file not in clashing))

    def files(self, source: str) -> list[str]:
        folder = self._folder(source)
        return sorted(f.relative_to(folder).as_posix() for f in folder.rglob("*") if f.is_file())

    def replaced(self, source: str) -> list[Replaced]:
        """The most recently replaced first. Each lies in a folder named by that moment."""
        versions = replaced_uploads(self._store.folder(source))
        found = [
            Replaced(
                path=file.relative_to(folder).as_posix(),
                folder=folder,
                uploaded_at=datetime.fromtimestamp(file.stat().st_mtime, UTC),
                replaced_at=datetime.strptime(folder.name, _MOMENT).replace(tzinfo=UTC),
            )
            for folder in versions.glob("[0-9]*Z")
            for file in folder.rglob("*")
            if file.is_file()
        ]
        return sorted(found, key=lambda version: version.replaced_at, reverse=True)

    def replaced_since_ingest(self, source: str) -> list[Replaced]:
        indexed_at = self._store.catalog.get(source).indexed_at
        return [v for v in self.replaced(source) if not indexed_at or v.replaced_at > indexed_at]

    def pending(self, source: str) -> list[str]:
        """The uploaded files that no ingest has seen yet, replacements included."""
        record = self._store.catalog.get(source)
        if record.kind is not SourceKind.UPLOAD:
            return []
        seen = self._store.generation(record).entries() if record.generation else {}
        # An archive is listed by its members, and a skipped folder in place of its files.
        containers = {str(parent) for path in seen for parent in PurePosixPath(path).parents}
        skipped_folders = tuple(path for path in seen if path.endswith("/"))
        revised = {version.path for version in self.replaced_since_ingest(source)}
        return [
            path
            for path in self.files(source)
            if path in revised
            or not (path in seen or path in containers or path.startswith(skipped_folders))
        ]

    def discard(self, source: str, path: str) -> None:
        """Delete an uploaded file. If it was indexed, it leaves search with the next update.

        Discarding a replacement that waits for Ingest puts the replaced version back.
        """
        if path not in self.files(source):
            raise NotFoundError(f"{source} has no uploaded file {path!r}.")
        file = self._folder(source) / path
        earlier = [v for v in self.replaced_since_ingest(source) if v.path == path]
        with plain_storage_errors(f"{path} was not deleted."):
            if earlier:
                earlier[0].file.replace(file)
            else:
                file.unlink()
        if not self.files(source) and self._store.catalog.get(source).generation is None:
            self._store.catalog.delete(source)

    def restore(self, source: str, version: Replaced) -> None:
        """Make a replaced version current again. The current one is kept in its turn."""
        with plain_storage_errors(f"{version.path} was not restored."):
            self.add(source, version.path, version.file.read_bytes(), replace=True)

    def discard_replaced(self, version: Replaced) -> None:
        with plain_storage_errors(f"That version of {version.path} was not deleted."):
            version.file.unlink(missing_ok=True)

    def _keep_replaced(self, source: str, path: PurePosixPath) -> None:
        folder = self._store.folder(source)
        current = folder.uploads / path
        kept = replaced_uploads(folder) / datetime.now(UTC).strftime(_MOMENT) / path
        write_atomically(kept, current.read_bytes(), folder)
        shutil.copystat(current, kept)

    def _folder(self, source: str) -> Path:
        if self._store.catalog.get(source).kind is not SourceKind.UPLOAD:
            raise CodeloupeError(f"{source} does not hold uploads. Choose another name for them.")
        return self._store.folder(source).uploads


def _differs(file: Path, data: bytes) -> bool:
    return file.is_file() and file.read_bytes() != data


def _can_hold(file: Path, data: bytes) -> bool:
    return not file.exists() or (file.is_file() and file.read_bytes() == data)
