"""Streamlit takes uploads and serves downloads and images without asking the pages for the key."""

import re
import secrets
from http import HTTPStatus

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from codeloupe.interfaces.http.access import PREFIX
from codeloupe.interfaces.http.errors import ApiError
from codeloupe.interfaces.ui import key_gate

_UPLOAD = re.compile(r"/_stcore/upload_file/([^/]+)")


class FileGuard:
    """An upload's address names its tab. A media address does not, so a cookie names the browser.

    The cookie is random, and opens nothing until the key is given in a tab that sent it.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        base = st.get_option("server.baseUrlPath").strip("/")
        self._media = f"/{base}/media/" if base else "/media/"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and key_gate.access().exposed:
            path = scope["path"].removeprefix(scope.get("root_path", ""))
            browser = HTTPConnection(scope).cookies.get(key_gate.BROWSER_COOKIE)
            upload, is_media = _UPLOAD.search(path), path.startswith(self._media)
            if (upload and not key_gate.is_open_to(upload[1])) or (
                is_media and not key_gate.is_known_browser(browser)
            ):
                refusal = ApiError(HTTPStatus.FORBIDDEN, "Give the key in this tab first.")
                app = refusal.response()
            elif is_media:  # a shared proxy must not hand it to others
                send = _with_header(send, "Cache-Control", "private")
            elif not browser and not path.startswith(f"{PREFIX}/"):
                send = _with_header(send, "Set-Cookie", _new_cookie(scope))
        await app(scope, receive, send)


def _new_cookie(scope: Scope) -> str:
    cookie = f"{key_gate.BROWSER_COOKIE}={secrets.token_urlsafe()}; Path=/; HttpOnly; SameSite=Lax"
    return f"{cookie}; Secure" if scope["scheme"] == "https" else cookie


def _with_header(send: Send, name: str, value: str) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).append(name, value)
        await send(message)

    return sending
