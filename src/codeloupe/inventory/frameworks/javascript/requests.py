"""Requests from scripts. One that a wrapper sends is listed where the wrapper is called."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import VERBS, Framework, HttpCall
from codeloupe.inventory.frameworks.javascript import clients
from codeloupe.inventory.frameworks.javascript.functions import callers, is_rest
from codeloupe.inventory.frameworks.javascript.readings import (
    Pieces,
    Reading,
    each_reading,
    merged_in,
    template,
)
from codeloupe.inventory.model import ANY_METHOD, Kind
from codeloupe.languages.html.grammar import PLACEHOLDER

_MAX_WRAPPERS = 5
_PLACEHOLDER = re.compile(re.escape(PLACEHOLDER) + r"\w*")
_NAMED_ROUTE = re.compile(r"""(?:\burl_for\(|\{%\s*url\s|\b(?:route|path)\()\s*["']([\w.:-]+)""")
_ADDRESS_NAMES = ("url", "uri", "path", "endpoint", "route")
_STATIC_FILE = re.compile(r"\.(?:m?js|css|wasm|svg|png|jpe?g|gif|ttf|woff2?)$")
_PATH = re.compile(r"(?:[\w+{}]+:)?//[^/]*|(?:\{\w+\})+|[?#].*", re.DOTALL)


class _Request(NamedTuple):
    at: Code
    method: str
    url: Pieces
    base: Pieces
    awaits: Code
    """A parameter that its method or its address depends on."""

    @property
    def known(self) -> str:
        """What is known of its path."""
        return _PATH.sub("", template(self.url)).strip("/")

    @property
    def depth(self) -> int:
        return template(self.url).partition("?")[0].rstrip("/").count("/")


def read(project: Project) -> Iterator[HttpCall]:
    direct: dict[Code, list[_Request]] = {}
    wrapped: dict[Code, list[_Request]] = {}
    for call in clients.sending_calls(project):
        found = _requests(call, call, {})
        for at in dict.fromkeys(request.at for request in found):
            here = [request for request in found if request.at == at]
            # A wrapper's call may look like a client's too, but says more through the wrapper.
            if at != call:
                wrapped.setdefault(at, []).extend(here)
            else:
                direct[at] = here
    for requests in (direct | wrapped).values():
        yield from (_finding(each) for each in requests if not _STATIC_FILE.search(each.known))


def _requests(call: Code, at: Code, calls: Mapping[Code, Code]) -> list[_Request]:
    """The requests of a call, given the calls of the wrappers around it. `at` is the outermost."""
    read = each_reading(partial(_request, call, at, calls), calls)
    found = list(dict.fromkeys(filter(None, read)))
    wrapper = next((each.awaits.enclosing_function for each in found if each.awaits), None)
    if not wrapper or wrapper in calls or len(calls) >= _MAX_WRAPPERS:
        return found
    outer = [r for c in callers(wrapper) for r in _requests(call, c, {**calls, wrapper: c})]
    if callers(wrapper) and not outer:
        return []  # each of those calls is known to reach another function
    own = [each for each in outer if at.file.is_test or not each.at.file.is_test]
    return outer if own and _say_more(own, found[0]) else found


def _say_more(outer: list[_Request], inner: _Request) -> bool:
    """Callers that pass only an id or a query leave the request where it is."""
    if inner.method == ANY_METHOD and any(each.method != ANY_METHOD for each in outer):
        return True
    if not inner.known:
        return any(each.known for each in outer)
    if any(each.known and each.depth > inner.depth for each in outer):
        return True
    return "/" not in inner.known and all(len(each.known) > len(inner.known) for each in outer)


def _request(call: Code, at: Code, calls: Mapping[Code, Code], reading: Reading) -> _Request | None:
    """None where `api[method]()` is known to call another function than the wrapper."""
    keys = {
        wrapper.name or wrapper.parent.name: reading.string(outer.callee.child("index"))
        for wrapper, outer in calls.items()
        if outer.callee.type == "subscript_expression"
    }
    if any(key not in (name, None) for name, key in keys.items()):
        return None
    sent = clients.sent_by(call, reading)
    url = reading.pieces(sent.url)
    written = (sent.method,) if isinstance(sent.method, str) else reading.pieces(sent.method)
    method = ANY_METHOD if None in keys.values() else template(written).upper() or "GET"
    base = reading.pieces(clients.base_of(call, sent, reading))
    if base and isinstance(base[-1], Code) and base[-1].name == "url":
        base = base[:-1]  # an interceptor's `base + request.url`
    in_path = url[: next((n for n, p in enumerate(url) if isinstance(p, str) and "?" in p), None)]
    unknown = (p for p in (*written, *in_path[-1:], *in_path[:2]) if isinstance(p, Code))
    awaits = next(filter(None, map(partial(_parameter, reading), unknown)), call.absent)
    return _Request(at, method if method.lower() in VERBS else ANY_METHOD, url, base, awaits)


def _parameter(reading: Reading, code: Code) -> Code:
    """The parameter that an unknown value is, or is part of."""
    unpacked = code.definition().parent.parent.value  # `const { url } = options`
    wholes = [reading.value(each) for each in (code, code.receiver, unpacked)]
    parts = [reading.value(part) for whole in wholes for part in merged_in(whole)]
    return next((v for v in wholes + parts if v.is_parameter or is_rest(v)), code.absent)


def _finding(request: _Request) -> HttpCall:
    last = request.url[-1] if request.url else ""
    is_address = isinstance(last, Code) and last.name.lower() in _ADDRESS_NAMES
    url = "" if is_address and "/" not in request.known else template(request.url)
    is_in_page = request.at.file.language == "html"
    return HttpCall(
        at=request.at,
        method=request.method,
        url=_PLACEHOLDER.sub("{value}", url).lstrip(" ."),
        base=template(request.base) if url or not last else "",
        route_name=_route_name(request.at)
        if is_in_page and not request.known[:1].isalpha()
        else "",
    )


def _route_name(call: Code) -> str:
    """The name in `{{ url_for("name") }}`. Parsing blanks it, but keeps the offsets."""
    first = call.argument(0).resolve()
    node = ((first.keyword("url") or first).resolve()).node
    written = call.file.text.encode()[node.start_byte : node.end_byte] if node else b""
    return named_route(written.decode(errors="replace"))


def named_route(template_code: str) -> str:
    found = _NAMED_ROUTE.search(template_code)
    return found[1] if found else ""


FRAMEWORK = Framework("JavaScript", [Kind.REQUEST], read)
