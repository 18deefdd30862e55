"""Deleting what no source publishes and no reader holds. Whatever resists waits for next time."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

from codeloupe.errors import StorageError
from codeloupe.storage.catalog import Catalog
from codeloupe.storage.home import SourceFolder, erase
from codeloupe.storage.leases import delete_if_unused
from codeloupe.storage.vectors import remove_residue


def collect_all(home: Path, catalog: Catalog) -> None:
    """A part that is being written is left to its writer."""
    for record in catalog.all():
        folder = SourceFolder(home, record.name)
        if _has_unpublished(folder.generations, record.generation) or folder.clone.exists():
            _if_free(folder.text_lock(), collect_generations, folder, catalog)
        if _has_unpublished(folder.graphs, record.graph):
            _if_free(folder.graph_lock(), collect_graphs, folder, catalog)
        if _has_unpublished(folder.vectors, record.vectors):
            _if_free(folder.vector_lock(), collect_vectors, folder, catalog)
        if record.vectors:
            with suppress(OSError):
                remove_residue(folder.vectors / record.vectors)
    _erase_unlisted(home, catalog)


def collect_generations(folder: SourceFolder, catalog: Catalog) -> None:
    """The caller holds the part's lock, as for the next two."""
    record = catalog.find(folder.name)
    _collect(folder.generations, record.generation if record else None)
    erase(folder.clone)


def collect_graphs(folder: SourceFolder, catalog: Catalog) -> None:
    record = catalog.find(folder.name)
    _collect(folder.graphs, record.graph if record else None)


def collect_vectors(folder: SourceFolder, catalog: Catalog) -> None:
    record = catalog.find(folder.name)
    _collect(folder.vectors, record.vectors if record else None)


def _has_unpublished(parent: Path, published: str | None) -> bool:
    """A look without the lock, since most sources have nothing to collect."""
    try:
        return any(folder.name != published for folder in parent.glob("*/"))
    except OSError:
        return False


def _collect(parent: Path, published: str | None) -> None:
    for folder in parent.glob("*/"):
        if folder.name != published:
            delete_if_unused(folder)


def _if_free(
    lock: BaseFileLock,
    collect: Callable[[SourceFolder, Catalog], None],
    folder: SourceFolder,
    catalog: Catalog,
) -> None:
    with suppress(OSError, StorageError), lock.acquire(timeout=0):
        collect(folder, catalog)


def _erase_unlisted(home: Path, catalog: Catalog) -> None:
    """What a killed first build or an unfinished removal left."""

    def listed() -> set[Path]:
        return {SourceFolder(home, record.name).root for record in catalog.all()}

    for root in set((home / "sources").glob("*/")) - listed():
        with suppress(OSError), FileLock(home / "locks" / f"{root.name}.text", timeout=0):
            if root not in listed():  # its first build may have ended meanwhile
                erase(root)
