"""Stored conversations, and answers that are written in the background."""

from codeloupe.app.application import Application


class Conversations:
    def __init__(self, app: Application) -> None:
        self._app = app
