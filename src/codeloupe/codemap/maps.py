"""Each source's map: computed at once, and put into better words by a model if one is chosen."""

import gc
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from codeloupe.codemap.computed_map import ComputedMap, top_layer
from codeloupe.codemap.history import Log, read_log
from codeloupe.codemap.model import Layer, Narration, Overview
from codeloupe.codemap.summary import Summary, summary
from codeloupe.codemap.words import Key, Words, WordStore
from codeloupe.codemap.writing import Writer
from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Excerpt
from codeloupe.graph.gc_pause import collector_paused
from codeloupe.jobs import cancelled_by
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.chat import ModelError, Usage
from codeloupe.llm.models import Task
from codeloupe.settings import Provider
from codeloupe.tools.graphs import SourceGraph
from codeloupe.tools.resources import Resources
from codeloupe.verification.checker import Checker

_MANY_OBJECTS = 20_000
_STOPPED = "The model was stopped."
_SECONDS_TO_STOP = 2
_VERSION = 2
"""Raise it when the same code would give other nodes, so that stored words are written again."""


class Maps:
    """With `wait=False` no model is called, and only words that it wrote earlier are used."""

    def __init__(self, resources: Resources, checker: Checker) -> None:
        self._resources = resources
        self._checker = checker
        self._stored = WordStore(resources.store.database)
        self._computing = threading.Lock()
        self._writing = threading.Lock()
        self._failed: dict[Key, Words] = {}
        self._wanted: tuple[str, tuple[str, ...]] | None = None
        self._stop = threading.Event()

    def overview(self, source: str, wait: bool = True) -> Overview:
        atlas = self._atlas(source)
        words = self._words(atlas, (), wait)
        return words.over_overview(atlas.overview) if words else atlas.overview

    def drill(self, source: str, breadcrumbs: Sequence[str], wait: bool = True) -> Layer:
        if not isinstance(breadcrumbs, list | tuple) or not all(
            isinstance(c, str) for c in breadcrumbs
        ):
            raise CodeloupeError("Breadcrumbs are a list of ids, such as [component.id, node.id].")
        if not (crumbs := tuple(breadcrumbs)):
            return top_layer(self.overview(source, wait))
        atlas = self._atlas(source)
        layer = atlas.layer(crumbs)
        above = (self._words(atlas, crumbs[:depth], False) for depth in range(len(crumbs)))
        steps = zip(above, crumbs, layer.trail, strict=True)
        trail = tuple(words.name(crumb, name) if words else name for words, crumb, name in steps)
        words = self._words(atlas, crumbs, wait)
        return replace(words.over_layer(layer) if words else layer, trail=trail)

    def summary(self, source: str) -> Summary:
        return summary(self.overview(source, wait=False))

    def lines(self, source: str, path: str, first: int = 1, last: int | None = None) -> Excerpt:
        """Lines as the map saw them, to the end of the file by default."""
        survey = self._atlas(source).survey
        return survey.excerpt(path, first, last or len(survey.lines(path)))

    def describe_later(self, source: str, breadcrumbs: Sequence[str]) -> None:
        """Have the model write in the background. A layer that was left meanwhile is skipped."""
        wanted, stop = (source, tuple(breadcrumbs)), self._stop

        def describe() -> None:
            # The page meets the same error itself.
            with self._writing, suppress(CodeloupeError), cancelled_by(stop, _STOPPED):
                if self._wanted == wanted and self.awaits_words(self.drill(*wanted, wait=False)):
                    self.drill(*wanted)

        if self._wanted != wanted or not self._writing.locked():
            self._wanted = wanted
            threading.Thread(target=describe, name="map-words", daemon=True).start()

    def stop_describing(self) -> None:
        """Abandon the background work. Its layer is not tried again until `forget_failures`."""
        stop, self._stop = self._stop, threading.Event()
        stop.set()
        if self._writing.acquire(timeout=_SECONDS_TO_STOP):  # so that the next page shows it
            self._writing.release()

    def awaits_words(self, layer: Layer) -> bool:
        has_model = self._resources.settings().provider is not Provider.NONE
        return has_model and bool(layer.nodes) and not layer.narration

    def forget_failures(self) -> None:
        self._failed.clear()

    def _atlas(self, source: str) -> ComputedMap:
        graph = self._resources.graphs.of(source)
        derived = graph.generation.derived
        if "atlas" not in derived:
            with self._computing:
                if "atlas" not in derived:
                    derived["atlas"] = _drawn(
                        graph, read_log(self._resources.store.catalog.get(source))
                    )
        atlas: ComputedMap = derived["atlas"]
        return atlas

    def _words(self, atlas: ComputedMap, crumbs: tuple[str, ...], wait: bool) -> Words | None:
        try:
            assistant = self._resources.models.assistant(Task.MAP)
        except ModelError as error:
            return _failure(error, None)
        if assistant is None or not (layer := atlas.layer(crumbs)).nodes:
            return None
        writer = f"{_VERSION} {assistant.name} {assistant.prompts.fingerprint}"
        key = Key(layer.source, atlas.survey.generation.folder.name, writer, crumbs)
        if (words := self._stored.get(key)) or not wait:
            return words or self._failed.get(key)
        try:
            words = Writer(self._resources, self._checker, assistant, atlas, layer).write()
            self._stored.put(key, words)
        except Exception as error:  # whatever went wrong, the page must not pay for it in a loop
            words = self._failed[key] = _failure(error, assistant)
            if not isinstance(error, CodeloupeError):
                raise
        return words


@collector_paused()
def _drawn(graph: SourceGraph, log: Log) -> ComputedMap:
    atlas = ComputedMap(graph, log)
    if gc.get_count()[0] > _MANY_OBJECTS:
        gc.collect()  # so many make a full collection due, which would otherwise stall a click
    return atlas


def _failure(error: Exception, assistant: Assistant | None) -> Words:
    name, usage = (assistant.name, assistant.usage) if assistant else ("", Usage())
    return Words(Narration(model=name, usage=usage, notice=f"{error} The computed words stand."))
