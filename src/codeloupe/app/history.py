"""Who changed a file or a definition, when and why."""

from codeloupe.app.application import Application
from codeloupe.errors import NotFoundError
from codeloupe.history.model import CommitSearch, Coverage, History
from codeloupe.tools import symbols


class SourceHistory:
    def __init__(self, app: Application) -> None:
        self._app = app

    def of(self, source: str, target: str = "") -> History:
        """The commits that touch a path or a definition, or with neither the whole source."""
        store, histories = self._app.store, self._app.resources.histories
        generation = store.generation(store.catalog.get(source))
        is_path = any(f"{file.path}/".startswith(f"{target}/") for file in generation.files)
        if target and not is_path and symbols.candidates([generation], target):
            return histories.of_symbol(symbols.only([generation], target))
        found = histories.of_path(source, target)
        if target and not (is_path or found.commits) and found.coverage is Coverage.WHOLE:
            raise NotFoundError(
                f"{source} has no file, folder or definition {target!r}. If it was removed, "
                "search the history for its name."
            )
        return found

    def search(self, source: str, query: str, k: int = 10) -> CommitSearch:
        """The commits whose message matches, or which added or removed a name in the query."""
        return self._app.resources.histories.search(source, query, k)

    def fetch(self, source: str) -> None:
        """Download the history of a source that was added by git URL."""
        self._app.resources.histories.fetch(source)
        self._app.maps.forget(source)
