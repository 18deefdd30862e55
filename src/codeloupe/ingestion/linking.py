"""Building a source's call graph in the background, and then its inventory."""

import threading
from collections.abc import Iterator
from contextlib import closing

from codeloupe.graph.extract import FACTS_VERSION
from codeloupe.graph.model import Links
from codeloupe.graph.resolve import is_manifest
from codeloupe.ingestion.background import BackgroundStep
from codeloupe.ingestion.link_worker import NO_FACTS, evaluator_for, extract_batch, inventory, link
from codeloupe.ingestion.report import Progress, Stage
from codeloupe.ingestion.tasks import Task
from codeloupe.ingestion.workers import WorkerPool
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.inputs import is_inventoried
from codeloupe.settings import Settings
from codeloupe.storage import graphs
from codeloupe.storage.catalog import SourceRecord
from codeloupe.storage.generation import Generation, IndexedFile
from codeloupe.storage.store import Store

VERSION = f"f{FACTS_VERSION}l1i3"
"""Raise the number after `l` when the same facts would be resolved differently, and the one after
`i` when they would give another inventory."""

# Each takes a set of workers, so memory would grow with the number of sources added together.
# With two, a small source need not wait for a large one.
_slots = threading.Semaphore(2)


class LinkingStep(BackgroundStep):
    @staticmethod
    def is_needed(store: Store, record: SourceRecord, settings: Settings) -> bool:
        current = LinkingStep.is_attached(record)
        return record.generation is not None and not (current and graphs.read_links(store, record))

    @staticmethod
    def is_attached(record: SourceRecord) -> bool:
        return record.graph_for == record.generation and _is_current(record.graph)

    def _execute(self) -> None:
        lock = self._store.folder(self._name).graph_lock()
        self._build_until_current(Stage.LINKING, _slots, lock, self._build)

    def _build(self, record: SourceRecord) -> None:
        generation = self._store.generation(record)
        known = graphs.read_facts(self._store, record) if _is_current(record.graph) else {}
        code = {file.path: file for file in generation.files if file.type.is_parsed}
        manifests = {f.path: generation.text(f) for f in generation.files if is_manifest(f.path)}
        facts = {_key(file): known[_key(file)] for file in code.values() if _key(file) in known}
        missing = {_key(file): file for file in code.values() if _key(file) not in known}
        with closing(WorkerPool(self._workers, self._settings)) as pool:
            found = pool.map(extract_batch, _tasks(generation, missing), lambda *_: NO_FACTS)
            for done, (task, data) in enumerate(found, 1):
                facts[task.key] = data
                self.progress = Progress(Stage.LINKING, done, len(missing))
            by_path = {path: facts[_key(file)] for path, file in code.items()}
            links = pool.call(link, by_path, manifests) if by_path else link({}, {})
        kept = {key: data for key, data in facts.items() if data != NO_FACTS}  # the rest is retried
        graphs.publish(self._store, generation, VERSION, kept, links)


class InventoryStep(LinkingStep):
    """A step of its own, so that the calls need not wait for it."""

    @staticmethod
    def is_needed(store: Store, record: SourceRecord, settings: Settings) -> bool:
        return LinkingStep.is_needed(store, record, settings) or (
            record.generation is not None and not graphs.read_inventory(store, record)
        )

    def _build(self, record: SourceRecord) -> None:
        links = graphs.read_links(self._store, record) if self.is_attached(record) else None
        if not links:  # an update has overtaken the graph
            return super()._build(record)
        self._enter(Stage.INVENTORY)
        generation = self._store.generation(record)
        texts = {f.path: generation.text(f) for f in generation.files if _is_read(f)}
        arguments = (_stored_facts(self._store, record, generation), texts, links)
        with closing(WorkerPool(self._workers, self._settings)) as pool:
            taken = pool.call(inventory, *arguments) if texts else inventory(*arguments)
        return graphs.add_inventory(self._store, record, taken)


def stored_project(
    store: Store, record: SourceRecord, generation: Generation, links: Links
) -> Project:
    """The code of a generation, from the facts that linking it has left."""
    read = (f for f in generation.files if f.type.is_parsed or is_manifest(f.path))
    texts = {file.path: generation.text(file) for file in read}
    return Project(texts, evaluator_for(_stored_facts(store, record, generation), texts), links)


def _stored_facts(store: Store, record: SourceRecord, generation: Generation) -> dict[str, bytes]:
    known = graphs.read_facts(store, record) if _is_current(record.graph) else {}
    code = (file for file in generation.files if file.type.is_parsed and _key(file) in known)
    return {file.path: known[_key(file)] for file in code}


def _is_current(graph: str | None) -> bool:
    return graph is not None and graph.startswith(f"{VERSION}-")


def _is_read(file: IndexedFile) -> bool:
    return is_manifest(file.path) or is_inventoried(file.path, file.type)


def _key(file: IndexedFile) -> str:
    return f"{file.digest}:{file.type.name}"


def _tasks(generation: Generation, files: dict[str, IndexedFile]) -> Iterator[Task]:
    return (Task(key, f.path, generation.text(f).encode()) for key, f in files.items())
