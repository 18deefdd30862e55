"""The indexed text around a place, page images and search with its notices."""

from codeloupe.app.application import Application


class Files:
    def __init__(self, app: Application) -> None:
        self._app = app
