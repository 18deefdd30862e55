"""The settings, the language model in use and the health checks."""

from codeloupe.app.application import Application


class Configuration:
    def __init__(self, app: Application) -> None:
        self._app = app
