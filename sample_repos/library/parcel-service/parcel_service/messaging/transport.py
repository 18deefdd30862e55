"""The one place where the service makes HTTP requests."""

from collections.abc import Callable
from urllib.request import Request, urlopen

TIMEOUT_SECONDS = 5

Post = Callable[[str, bytes, dict[str, str]], None]


def post_json(url: str, body: bytes, headers: dict[str, str]) -> None:
    """Send a JSON body. Raises OSError if the server is unreachable or refuses it."""
    request = Request(url, body, {"Content-Type": "application/json", **headers})
    urlopen(request, timeout=TIMEOUT_SECONDS).close()
