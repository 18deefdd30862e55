"""Requests, each with the endpoint that it reaches."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from codeloupe.graph.model import bare_name
from codeloupe.inventory.assembly.found import Found
from codeloupe.inventory.assembly.places import context_of, place, use
from codeloupe.inventory.findings import HttpCall, Text, gap
from codeloupe.inventory.model import Context, Endpoint, Gap, Kind, Request
from codeloupe.inventory.paths import joined, normalised, reached
from codeloupe.text.masking import masked

_HOST = re.compile(r"(?:[\w+{}]+:)?//(?:[^/?#@]*@)?([^/?#]*)")
_COMPUTED_BASE = re.compile(r"(?:\{\w+\})+(?=[/?]|$)")
_MAY_HOLD_KEY = re.compile(r"[\w:-]{16}")
_QUERY = re.compile(r"[?#].*|(?<=[^/.{}-])\{\w+\}$", re.DOTALL)
# A host without a dot is a service of a compose file or a cluster.
_OWN_HOST = re.compile(r"(?:[^.]*|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::[\w{}]+)?")


def assemble(found: Found, endpoints: Sequence[Endpoint]) -> Iterator[Request | Gap]:
    offered = Endpoints(endpoints)
    own_hosts: set[str] = set()
    requests: list[Request] = []
    for framework, call in found.named(HttpCall):
        context = call.context or context_of(call.at.path)
        url = offered.route_of(call.route_name) or _text(call.url)
        url = url if _HOST.match(url) else joined(_text(call.base), url)
        start = _HOST.match(url) or _COMPUTED_BASE.match(url)
        host = (start[1] if start.re is _HOST else start[0]) if start else ""
        rest = _QUERY.sub("", url[start.end() if start else 0 :])
        is_unknown = not rest and (not host or host.startswith("{"))
        if is_unknown:
            if context is Context.APPLICATION:
                reason = "The address of this request is computed when the program runs."
                yield gap(Kind.REQUEST, reason, call.at)
            continue
        method, route = call.method.upper(), normalised(rest)
        is_own = _OWN_HOST.fullmatch(host) and context is not Context.OUTSIDE
        endpoint = offered.reached(method, route, call.at.path, host) if is_own else None
        if host and not endpoint and context is Context.APPLICATION:
            # With no endpoints here, a computed base may be the back end in another source.
            context = Context.OUTSIDE if endpoints or not is_own else context
        if not endpoint and host and _MAY_HOLD_KEY.search(route):  # as a webhook's address does
            route = (
                "/" + masked(f"https://{host}{route}").removeprefix("https://").partition("/")[2]
            )
        request = Request(
            **place(call.at),
            name=f"{method} {route}",
            context=context,
            framework=framework,
            method=method,
            route=route,
            host="" if endpoint else host,
            caller=use(call.at).symbol,
        )
        if endpoint:
            request = replace(request, name=f"{method} {endpoint.route}", endpoint=endpoint.name)
            own_hosts.add(host)
        requests.append(request)
    for request in requests:
        # Where other requests show a host to be this application, a miss is no other system.
        is_missed = request.context is Context.OUTSIDE and request.host in own_hosts
        is_named = request.host and not request.host.startswith("{")
        yield replace(request, context=Context.APPLICATION) if is_missed and is_named else request


def _text(text: Text) -> str:
    return text if isinstance(text, str) else text.template()


class Endpoints:
    def __init__(self, endpoints: Sequence[Endpoint]) -> None:
        self._own = [each for each in endpoints if each.context is not Context.TEST]
        self._in_tests: dict[str, list[Endpoint]] = defaultdict(list)
        for endpoint in endpoints:
            if endpoint.context is Context.TEST:
                self._in_tests[endpoint.path].append(endpoint)
        self._known: dict[tuple[str, str, bool], Endpoint | None] = {}

    def route_of(self, name: str) -> str:
        """The path of the handler of a name. Among namesakes, `main.` picks one in `main/`."""
        *groups, last = re.split(r"[.:]", name.replace("-", "_"))
        found = [each for each in self._own if last and bare_name(each.handler) == last]
        inside = [each for each in found if all(group in each.path for group in groups)]
        routes = {each.route for each in inside or found}
        return routes.pop() if len(routes) == 1 else ""

    def reached(self, method: str, route: str, path: str, host: str) -> Endpoint | None:
        key = (method, route, host.startswith("{"))
        if key not in self._known:
            found = reached(method, route, self._own)
            self._known[key] = found or (self._under_a_prefix(method, route) if key[2] else None)
        return reached(method, route, self._in_tests.get(path, ())) or self._known[key]

    def _under_a_prefix(self, method: str, route: str) -> Endpoint | None:
        """A computed base may end in a prefix such as `/api`. It counts if just one fits."""
        depth = route.strip("/").count("/") + 1
        prefixes = {each.route.rstrip("/").rsplit("/", depth)[0] for each in self._own}
        first = "/" + route.split("/")[1]
        fitting = {
            found
            for prefix in prefixes
            if prefix and "{" not in prefix + first
            if (found := reached(method, prefix + route, self._own))
            if found.route.startswith(prefix + first)
        }
        return fitting.pop() if len(fitting) == 1 else None
