"""A source's call graph on disk: its links, its inventory, and each file's facts."""

import zipfile
from collections.abc import Mapping
from pathlib import Path

from codeloupe.errors import raise_if_out_of_files
from codeloupe.storage.catalog import SourceRecord
from codeloupe.storage.garbage_collection import collect_graphs
from codeloupe.storage.generation import Generation
from codeloupe.storage.home import flush, unique_name
from codeloupe.storage.store import Store

# A ZIP file is a table of named byte strings with a checksum on each.
_GRAPH = "graph.zip"
_INVENTORY = "inventory.zip"
_LINKS = "links"
_ITEMS = "items"
_DAMAGED = (OSError, KeyError, zipfile.BadZipFile)


def publish(
    store: Store, generation: Generation, version: str, facts: Mapping[str, bytes], links: bytes
) -> None:
    """The caller holds the graph lock."""
    parent, name = store.folder(generation.source).graphs, unique_name(version)
    (parent / name).mkdir(parents=True)
    _write(parent / name / _GRAPH, {**facts, _LINKS: links})
    store.catalog.attach_graph(generation.source, name, generation.folder.name)
    collect_graphs(store.folder(generation.source), store.catalog)


def add_inventory(store: Store, record: SourceRecord, inventory: bytes) -> None:
    """The caller holds the graph lock. A file that is half written reads as missing."""
    _write(_folder(store, record) / _INVENTORY, {_ITEMS: inventory})


def read_links(store: Store, record: SourceRecord) -> bytes | None:
    """None if the graph is damaged, or was replaced since the record was read."""
    return _read(_folder(store, record) / _GRAPH, _LINKS)


def read_inventory(store: Store, record: SourceRecord) -> bytes | None:
    """Also None if it has not been taken yet."""
    return _read(_folder(store, record) / _INVENTORY, _ITEMS)


def read_facts(store: Store, record: SourceRecord) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(_folder(store, record) / _GRAPH) as archive:
            return {key: archive.read(key) for key in archive.namelist() if key != _LINKS}
    except _DAMAGED as error:
        raise_if_out_of_files(error)
        return {}


def _write(file: Path, entries: Mapping[str, bytes]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for key, data in entries.items():
            archive.writestr(key, data)
    flush(file.parent)


def _read(file: Path, key: str) -> bytes | None:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.read(key)
    except _DAMAGED as error:
        raise_if_out_of_files(error)
        return None


def _folder(store: Store, record: SourceRecord) -> Path:
    return store.folder(record.name).graphs / str(record.graph)
