"""A source's call graph on disk: its links, its inventory, and each file's facts."""

import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from codeloupe.errors import raise_if_out_of_files
from codeloupe.storage.catalog import SourceRecord
from codeloupe.storage.garbage_collection import collect_graphs
from codeloupe.storage.generation import Generation
from codeloupe.storage.home import flush, unique_name
from codeloupe.storage.store import Store

# A ZIP file is a table of named byte strings with a checksum on each.
_FILE = "graph.zip"
_DAMAGED = (OSError, KeyError, zipfile.BadZipFile)


class Linked(NamedTuple):
    """What is computed from the facts of all files."""

    links: bytes
    inventory: bytes


def publish(
    store: Store, generation: Generation, version: str, facts: Mapping[str, bytes], linked: Linked
) -> None:
    """The caller holds the graph lock."""
    parent, name = store.folder(generation.source).graphs, unique_name(version)
    (parent / name).mkdir(parents=True)
    with zipfile.ZipFile(parent / name / _FILE, "w") as archive:
        for key, data in {**facts, **linked._asdict()}.items():
            archive.writestr(key, data)
    flush(parent / name)
    store.catalog.attach_graph(generation.source, name, generation.folder.name)
    collect_graphs(store.folder(generation.source), store.catalog)


def read_linked(store: Store, record: SourceRecord) -> Linked | None:
    """None if the graph is damaged, or was replaced since the record was read."""
    try:
        with zipfile.ZipFile(_file(store, record)) as archive:
            return Linked(*map(archive.read, Linked._fields))
    except _DAMAGED as error:
        raise_if_out_of_files(error)
        return None


def read_facts(store: Store, record: SourceRecord) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(_file(store, record)) as archive:
            keys = (key for key in archive.namelist() if key not in Linked._fields)
            return {key: archive.read(key) for key in keys}
    except _DAMAGED as error:
        raise_if_out_of_files(error)
        return {}


def is_whole(store: Store, record: SourceRecord) -> bool:
    return read_linked(store, record) is not None


def _file(store: Store, record: SourceRecord) -> Path:
    return store.folder(record.name).graphs / str(record.graph) / _FILE
