"""What every feature reads the sources with."""

from collections.abc import Callable
from dataclasses import dataclass

from codeloupe.llm.models import Models
from codeloupe.search.browsing import Browser
from codeloupe.search.searcher import Searcher
from codeloupe.settings import Settings
from codeloupe.storage.store import Store
from codeloupe.toolbox.graphs import Graphs


@dataclass(frozen=True)
class Kit:
    store: Store
    settings: Callable[[], Settings]
    searcher: Searcher
    browser: Browser
    graphs: Graphs
    models: Models
