"""What every feature reads the sources with."""

from collections.abc import Callable
from dataclasses import dataclass

from codeloupe.history.histories import Histories
from codeloupe.llm.models import Models
from codeloupe.search.index_reader import IndexReader
from codeloupe.search.searcher import Searcher
from codeloupe.settings import Settings
from codeloupe.storage.store import Store
from codeloupe.tools.graphs import Graphs


@dataclass(frozen=True)
class Resources:
    store: Store
    settings: Callable[[], Settings]
    searcher: Searcher
    reader: IndexReader
    graphs: Graphs
    models: Models

    @property
    def histories(self) -> Histories:
        return Histories(self.store, self.settings)
