"""Middleware that checks the Host, Origin, rate and key of a request before any route sees it."""

from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from codeloupe.interfaces.http.access import KEY_HEADER, PREFIX, Access, host_in, is_loopback
from codeloupe.interfaces.http.errors import ApiError
from codeloupe.interfaces.http.rate_limit import RateLimit

_HEALTH = f"{PREFIX}/health"


class Guard:
    """Keeps other sites from the whole server, pages included, and strangers from the API."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access
        self._rate = RateLimit(access.rate)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] != "lifespan":
            try:
                self._check(scope, Headers(scope=scope))
            except ApiError as refusal:
                app = refusal.response() if scope["type"] == "http" else WebSocketClose()
        await app(scope, receive, send)

    def _check(self, scope: Scope, headers: Headers) -> None:
        self._check_address(scope, headers)
        self._check_origin(headers)
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        if path.startswith(f"{PREFIX}/") and path != _HEALTH:
            self._check_site(headers)
            self._check_rate(scope)  # first, so that it also slows the guessing of keys
            self._check_key(headers)
            if "\n" in path:  # no route's pattern matches one, so the pages would answer
                raise ApiError(HTTPStatus.NOT_FOUND, "No route or name has a line break.")

    def _check_address(self, scope: Scope, headers: Headers) -> None:
        # Another ASGI server can listen where Streamlit's configuration does not say.
        address, port = scope.get("server") or ("", None)
        if port is not None and not (self._access.exposed or is_loopback(address)):
            raise ApiError(
                HTTPStatus.FORBIDDEN,
                "This server is set up for loopback only. Start it with codeloupe --host ADDRESS.",
            )
        if host_in(headers.get("Host", "")) not in self._access.hosts:
            raise ApiError(
                HTTPStatus.FORBIDDEN,
                "The Host header is not a name of this server. If it should be, add it to "
                "CODELOUPE_API_HOSTS.",
            )

    def _check_origin(self, headers: Headers) -> None:
        origin = headers.get("Origin")
        own = [f"{scheme}://{headers['Host']}".lower() for scheme in ("http", "https")]
        if origin is not None and origin.lower() not in own:
            raise ApiError(
                HTTPStatus.FORBIDDEN, "The Origin header is another site's. Call from a program."
            )

    def _check_site(self, headers: Headers) -> None:
        """An image or a frame in another site's page sends no Origin, but does send this."""
        if headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
            raise ApiError(
                HTTPStatus.FORBIDDEN,
                "Another site's page made this request. Type the address, or call from a program.",
            )

    def _check_rate(self, scope: Scope) -> None:
        client, _ = scope.get("client") or ("", None)
        if seconds := self._rate.seconds_to_wait(client):
            raise ApiError(
                HTTPStatus.TOO_MANY_REQUESTS,
                f"That is more than {self._access.rate:,} requests a minute, the limit "
                f"(CODELOUPE_API_RATE). Try again in {seconds} s.",
                {"Retry-After": str(seconds)},
            )

    def _check_key(self, headers: Headers) -> None:
        if not self._access.admits(headers.get(KEY_HEADER, "").encode("latin-1")):
            raise ApiError(
                HTTPStatus.UNAUTHORIZED,
                f"The {KEY_HEADER} header is missing or wrong. Send CODELOUPE_API_KEY's value.",
                {"WWW-Authenticate": "APIKey"},
            )
