"""Golden sets, and the runs that measure them."""

from codeloupe.app.application import Application


class Evaluations:
    def __init__(self, app: Application) -> None:
        self._app = app
