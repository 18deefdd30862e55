"""A map beyond its layers: its exports, and the words of a model."""

from codeloupe.app.application import Application


class Maps:
    def __init__(self, app: Application) -> None:
        self._app = app
