"""The wiring of one home folder. The pages use it; the package does not export it."""

from collections.abc import Mapping
from pathlib import Path

from codeloupe.answering.asker import Asker
from codeloupe.answering.conversations import Conversations
from codeloupe.answering.quoting import Quoter
from codeloupe.answering.state import Toolkit
from codeloupe.ingestion.ingestor import Ingestor
from codeloupe.ingestion.jobs import Jobs
from codeloupe.ingestion.uploads import Uploads
from codeloupe.search.browsing import Browser
from codeloupe.search.searcher import Searcher
from codeloupe.settings import Settings, load_settings, save_settings
from codeloupe.storage.store import Store
from codeloupe.toolbox.graphs import Graphs


class Services:
    def __init__(self, home: Path) -> None:
        self.store = Store(home)
        self._settings = load_settings(home)
        self.ingestor = Ingestor(self.store, self.settings)
        self.jobs = Jobs(self.store, self.ingestor)
        self.uploads = Uploads(self.store, self.settings)
        self.searcher = Searcher(self.store, self.settings)
        self.browser = Browser(self.store)
        self.graphs = Graphs(self.store, self.ingestor)
        self.conversations = Conversations(self.store.database)
        self.asker = Asker(self.store.catalog, self.conversations, self._toolkit)

    def settings(self) -> Settings:
        return self._settings

    def trial_settings(self, changes: Mapping[str, object]) -> Settings:
        """The settings as they would be with these changes, which are not saved."""
        return load_settings(self.store.home, changes)

    def change_settings(self, values: Mapping[str, object]) -> None:
        save_settings(self.store.home, values)
        self._settings = load_settings(self.store.home)

    def close(self) -> None:
        self.ingestor.close()
        self.jobs.join()
        self.store.close()

    def _toolkit(self) -> Toolkit:
        quoter = Quoter(self.searcher)
        return Toolkit(self._settings, self.searcher, quoter, self.uploads, self.store, self.graphs)
