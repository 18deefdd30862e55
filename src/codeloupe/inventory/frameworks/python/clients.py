"""Requests from Python: requests, httpx, aiohttp, urllib and the frameworks' test clients."""

import re
from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import VERBS, Finding, Framework, HttpCall
from codeloupe.inventory.frameworks.python.django.urls import url_patterns
from codeloupe.inventory.model import ANY_METHOD, Kind

_LIBRARIES = ("requests", "httpx", "aiohttp", "urllib3", "niquests")
_SENDS = (*VERBS, "request", "stream")
_CLIENT_CALL = re.compile(rf"lient\w*(?:\(\))?\.(?:{'|'.join(_SENDS)})\(")
_ADDRESS = re.compile(r"/|https?://|\{\w+\}/")


def read(project: Project) -> Iterator[Finding]:
    importers = set(project.importing(*_LIBRARIES))
    for file in project.files("python"):
        if file in importers or ("lient" in file.text and _CLIENT_CALL.search(file.text)):
            for call in file.calls(*_SENDS):
                if (
                    file in importers or "client" in call.receiver.name.lower()
                ) and not call.decorated:
                    yield from _sent(call)
    for file in project.importing("urllib"):
        for call in file.calls("urlopen"):
            request = call.argument(0, "url").resolve()
            made = request if request.name == "Request" else call
            has_body = made.argument(1, "data") or call.argument(1, "data")
            method = made.keyword("method").string() or ("POST" if has_body else "GET")
            yield HttpCall(at=call, method=method, url=made.argument(0, "url"))


def _sent(call: Code) -> Iterator[HttpCall]:
    is_verb = call.name in VERBS
    url = call.argument(0 if is_verb else 1, "url", "path")
    is_test_client = call.file.is_test and "client" in call.receiver.name.lower()
    client = call.absent if is_test_client else call.receiver.resolve()
    origin = client.origin or client.declared_type.origin
    is_library = origin.partition(".")[0] in _LIBRARIES and _is_sender(origin)
    if not (url and (is_library or "client" in call.receiver.name.lower())):
        return
    address = _reversed(url) or url.template()
    if is_library or _ADDRESS.match(address):
        method = call.name if is_verb else call.argument(0, "method").string() or ANY_METHOD
        base = client.keyword("base_url")
        yield HttpCall(at=call, method=method, url=address, base=base)


def _is_sender(origin: str) -> bool:
    """The library itself or a session of it, and not a response or its headers."""
    return "." not in origin or origin.lower().endswith(("session", "client", "poolmanager"))


def _reversed(url: Code) -> str:
    """The path of `reverse("name")` in Django."""
    first = next(iter(url.pieces()), "")
    call = url.absent if isinstance(first, str) else first.resolve()
    if call.name not in ("reverse", "reverse_lazy"):
        return ""
    paths, name = url_patterns(url.file.project).paths, call.argument(0, "viewname").template()
    path = paths.get(name, paths.get(name.rpartition(":")[2]))
    return "" if path is None else f"/{path}"


FRAMEWORK = Framework("Python", [Kind.REQUEST], read)
