"""The traceability matrix, its reviews and its exports."""

from codeloupe.app.application import Application


class Reviews:
    def __init__(self, app: Application) -> None:
        self._app = app
