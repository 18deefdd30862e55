"""Cited files that changed on disk after they were indexed."""

import functools
import hashlib
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from codeloupe.errors import CodeloupeError, NotFoundError, UnreadableError
from codeloupe.evidence import Place
from codeloupe.ingestion.origins import origin_of_record
from codeloupe.ingestion.secrets_filter import without_keys
from codeloupe.ingestion.trees import DiskEntry, TreeEntry, ZipEntry
from codeloupe.storage.catalog import SourceRecord
from codeloupe.storage.store import Store
from codeloupe.text.wording import some_of

_FILES_NAMED = 3


class Outdated(NamedTuple):
    source: str
    paths: tuple[str, ...]

    @property
    def notice(self) -> str:
        return (
            f"{some_of(self.paths, _FILES_NAMED)} changed on disk after {self.source} was indexed, "
            f"so this may be out of date. Update {self.source} and try again."
        )


class CitedFile(NamedTuple):
    source: str
    path: str


def outdated(store: Store, cited: Iterable[Place | CitedFile]) -> list[Outdated]:
    """By source, the cited files that were edited or deleted. A git remote is not asked."""
    paths: dict[str, set[str]] = {}
    for place in cited:
        paths.setdefault(place.source, set()).add(place.path)
    records = filter(None, map(store.catalog.find, sorted(paths)))
    found = (Outdated(r.name, _changed(store, r, paths[r.name])) for r in records)
    return [one for one in found if one.paths]


def _changed(store: Store, record: SourceRecord, paths: set[str]) -> tuple[str, ...]:
    try:
        files = store.generation(record).files
    except CodeloupeError:  # a damaged index has a message of its own
        return ()
    indexed = {file.path: file.digest for file in files if file.path in paths}
    try:
        where = origin_of_record(store, record).where
    except NotFoundError:
        return tuple(indexed)
    if not isinstance(where, Path):
        return ()
    return tuple(path for path, digest in indexed.items() if _differs(where, path, digest))


def _differs(root: Path, path: str, digest: str) -> bool:
    with ExitStack() as archives:
        try:
            node = _node(root, path, archives)
            if node is None or node.is_folder or node.oddity():
                return True
            stamp = node.size_and_stamp()[1]
            if isinstance(node, DiskEntry) and stamp:
                return digest not in _settled_digests(node.location, path, stamp)
            return digest not in _digests(path, node.read())
        except (FileNotFoundError, NotADirectoryError, zipfile.BadZipFile):
            return True
        except (OSError, UnreadableError):  # locked or encrypted, so nothing is known
            return False


def _node(root: Path, path: str, archives: ExitStack) -> TreeEntry | None:
    """The file at a path of the index, which may lead into an archive."""
    on_disk = root if root.is_dir() else root.parent
    names = path.split("/")
    while names and on_disk.is_dir():
        on_disk /= names.pop(0)
    if not names:
        real = on_disk if root.is_dir() else on_disk.resolve()  # a source may be a link to a file
        return DiskEntry(str(real), real.name, root)
    node: TreeEntry | None = ZipEntry.root(archives.enter_context(zipfile.ZipFile(on_disk)), ())
    for name in names:
        node = node and node.children().get(name)
    return node


@functools.lru_cache(maxsize=1000)
def _settled_digests(location: str, path: str, stamp: str) -> frozenset[str]:
    """Remembered by size and times, since a page asks again each time that it is drawn."""
    return _digests(path, Path(location).read_bytes())


def _digests(path: str, data: bytes) -> frozenset[str]:
    """A file is indexed with its keys blanked, unless the user included it as it is."""
    return frozenset(hashlib.sha256(one).hexdigest() for one in {data, without_keys(path, data)})
