"""Who changed a file or a definition, when and why."""

from codeloupe.app.application import Application
from codeloupe.history.model import CommitSearch, History
from codeloupe.tools.lookups import history_of


class SourceHistory:
    def __init__(self, app: Application) -> None:
        self._app = app

    def of(self, source: str, target: str = "") -> History:
        """The commits that touch a path or a definition, or with neither the whole source."""
        return history_of(self._app.resources, source, target)

    def search(self, source: str, query: str, k: int = 10) -> CommitSearch:
        """The commits whose message matches, or which added or removed a name in the query."""
        return self._app.resources.histories.search(source, query, k)

    def fetch(self, source: str) -> None:
        """Download the history of a source that was added by git URL."""
        self._app.resources.histories.fetch(source)
        self._app.maps.forget(source)
