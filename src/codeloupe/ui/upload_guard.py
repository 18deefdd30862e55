"""Streamlit keeps an upload in memory for any open tab, even one that has not given the key."""

import re
from http import HTTPStatus

from starlette.types import ASGIApp, Receive, Scope, Send

from codeloupe.api.problems import RefusalError
from codeloupe.ui.key_gate import is_open_to

_UPLOAD = re.compile(r"/_stcore/upload_file/([^/]+)")


class UploadGuard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        upload = _UPLOAD.search(scope["path"]) if scope["type"] == "http" else None
        if upload and not is_open_to(upload[1]):
            app = RefusalError(HTTPStatus.FORBIDDEN, "Give the key in this tab first.").response()
        await app(scope, receive, send)
