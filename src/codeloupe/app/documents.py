"""Versions of a document, and what an RFP analysis exports."""

from codeloupe.app.application import Application


class Documents:
    def __init__(self, app: Application) -> None:
        self._app = app
