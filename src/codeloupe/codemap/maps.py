"""Serves each source's map: the computed one, with a language model's annotations laid over it."""

import gc
import threading
from collections.abc import Sequence
from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from codeloupe.codemap.analysis.computed_map import ComputedMap
from codeloupe.codemap.analysis.git_history import GitLog, read_log
from codeloupe.codemap.model import Layer, Narration, Overview
from codeloupe.codemap.narration.annotations import Annotations
from codeloupe.codemap.narration.narrator import Narrator
from codeloupe.codemap.summary import Summary, summary
from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Excerpt
from codeloupe.graph.gc_pause import collector_paused
from codeloupe.jobs import Job, JobRunner
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.chat import ModelError, Usage
from codeloupe.llm.models import Task
from codeloupe.settings import Provider
from codeloupe.storage.maps import LayerKey, read_annotations, write_annotations
from codeloupe.tools.graphs import SourceGraph
from codeloupe.tools.resources import Resources
from codeloupe.verification.checker import Checker

_MANY_OBJECTS = 20_000
_STOPPED = "The model was stopped."
_SECONDS_TO_STOP = 2
_VERSION = 4
"""Raise it when the same code would give other nodes, so that the model describes them again."""
_JSON = TypeAdapter(Annotations)

_LayerAddress = tuple[str, tuple[str, ...]]
"""A source and breadcrumbs."""


class MapService:
    """With `wait=False` no model is called, and only what it wrote earlier is used."""

    def __init__(self, resources: Resources, checker: Checker) -> None:
        self._resources = resources
        self._checker = checker
        self._computing = threading.Lock()
        self._describing = threading.Lock()
        self._jobs: JobRunner[_LayerAddress, None, None] = JobRunner()
        self._last_requested: _LayerAddress | None = None
        self._failed: dict[LayerKey, Annotations] = {}

    def overview(self, source: str, wait: bool = True) -> Overview:
        computed = self._computed(source)
        annotations = self._annotations(computed, (), wait)
        return (
            annotations.apply_to_overview(computed.overview) if annotations else computed.overview
        )

    def drill(self, source: str, breadcrumbs: Sequence[str], wait: bool = True) -> Layer:
        if not isinstance(breadcrumbs, list | tuple) or not all(
            isinstance(c, str) for c in breadcrumbs
        ):
            raise CodeloupeError("Breadcrumbs are a list of ids, such as [component.id, node.id].")
        if not (crumbs := tuple(breadcrumbs)):
            return self.overview(source, wait).top_layer()
        computed = self._computed(source)
        layer = computed.layer(crumbs)
        above = (self._annotations(computed, crumbs[:depth], False) for depth in range(len(crumbs)))
        steps = zip(above, crumbs, layer.trail, strict=True)
        trail = tuple(found.name(crumb, name) if found else name for found, crumb, name in steps)
        annotations = self._annotations(computed, crumbs, wait)
        return replace(annotations.apply_to_layer(layer) if annotations else layer, trail=trail)

    def summary(self, source: str) -> Summary:
        return summary(self.overview(source, wait=False))

    def lines(self, source: str, path: str, first: int = 1, last: int | None = None) -> Excerpt:
        """Lines as the map numbers them, which for a notebook runs across its cells."""
        index = self._computed(source).index
        return index.excerpt(path, first, last or len(index.lines(path)))

    def needs_description(self, layer: Layer) -> bool:
        has_model = self._resources.settings().provider is not Provider.NONE
        return has_model and bool(layer.nodes) and not layer.narration

    def start_description(self, source: str, breadcrumbs: Sequence[str]) -> None:
        """Layers are described one at a time. One that the user left while it waited is skipped."""
        self._last_requested = address = (source, tuple(breadcrumbs))

        def describe(_: Job[None, None]) -> None:
            with self._describing:
                is_wanted = self._last_requested == address
                if is_wanted and self.needs_description(self.drill(*address, wait=False)):
                    self.drill(*address)

        self._jobs.start(address, Job(describe, None, _STOPPED))

    def stop_descriptions(self) -> None:
        """A stopped layer counts as failed, so it is not tried again until `forget_failures`."""
        jobs = self._jobs.all().values()
        for job in jobs:
            job.cancel()
        for job in jobs:
            job.wait(_SECONDS_TO_STOP)  # so that the page can show at once that it stopped

    def forget_failures(self) -> None:
        self._failed.clear()

    def close(self) -> None:
        self._jobs.close()

    def forget(self, source: str) -> None:
        """Compute the map again when it is next asked for, as after its history was fetched."""
        store = self._resources.store
        with self._computing:
            store.generation(store.catalog.get(source)).derived.pop("map", None)

    def _computed(self, source: str) -> ComputedMap:
        graph = self._resources.graphs.of(source)
        derived = graph.generation.derived
        if "map" not in derived:
            with self._computing:
                if "map" not in derived:
                    store = self._resources.store
                    log = read_log(store.catalog.get(source), store.folder(source))
                    derived["map"] = _compute(graph, log)
        computed: ComputedMap = derived["map"]
        return computed

    def _annotations(
        self, computed: ComputedMap, crumbs: tuple[str, ...], wait: bool
    ) -> Annotations | None:
        try:
            assistant = self._resources.models.assistant(Task.MAP)
        except ModelError as error:
            return _failure(error, None)
        if assistant is None or not (layer := computed.layer(crumbs)).nodes:
            return None
        writer = f"{_VERSION} {assistant.name} {assistant.prompts.fingerprint}"
        key = LayerKey(layer.source, computed.index.generation.folder.name, writer, crumbs)
        if (annotations := self._stored(key)) or not wait:
            return annotations or self._failed.get(key)
        try:
            annotations = Narrator(
                self._resources, self._checker, assistant, computed, layer
            ).write()
            database = self._resources.store.database
            write_annotations(database, key, _JSON.dump_json(annotations).decode())
        except Exception as error:  # remembered, or else the page would repeat a paid request
            annotations = self._failed[key] = _failure(error, assistant)
            if not isinstance(error, CodeloupeError):
                raise
        return annotations

    def _stored(self, key: LayerKey) -> Annotations | None:
        text = read_annotations(self._resources.store.database, key)
        try:
            return _JSON.validate_json(text) if text else None
        except ValidationError:  # another version wrote it, so it is written again
            return None


@collector_paused()
def _compute(graph: SourceGraph, log: GitLog) -> ComputedMap:
    computed = ComputedMap(graph, log)
    if gc.get_count()[0] > _MANY_OBJECTS:
        gc.collect()  # so many make a full collection due, which would otherwise stall a click
    return computed


def _failure(error: Exception, assistant: Assistant | None) -> Annotations:
    name, usage = (assistant.name, assistant.usage) if assistant else ("", Usage())
    return Annotations(
        Narration(model=name, usage=usage, notice=f"{error} The computed words stand.")
    )
