"""Stored plans: editing, running and applying them."""

from codeloupe.app.application import Application


class Plans:
    def __init__(self, app: Application) -> None:
        self._app = app
