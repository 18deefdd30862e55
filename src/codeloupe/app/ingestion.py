"""Sources: background ingests, uploads, removal and what was left out."""

from codeloupe.app.application import Application


class Ingestion:
    def __init__(self, app: Application) -> None:
        self._app = app
