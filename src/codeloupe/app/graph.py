"""The call graph of a source, symbol by symbol."""

from codeloupe.app.application import Application


class Graph:
    def __init__(self, app: Application) -> None:
        self._app = app
