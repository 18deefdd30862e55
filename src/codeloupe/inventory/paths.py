"""The paths of endpoints and requests: one spelling, and which fits which."""

import re
from collections.abc import Iterable
from functools import lru_cache

from codeloupe.inventory.model import ANY_METHOD, Endpoint

_PARAMETER = re.compile(
    r"\{[*]{0,2}(\w+)(?:[^{}]|\{[^{}]*\})*\}"  # {id}, {id:[0-9]{2}}, {*rest}
    r"|<(?:[^<>]*:)?(\w+)>"  # <int:id>
    r"|(?<![^/.-]):([A-Za-z_]\w*)(?:\([^()]*\))?[?*+]?"  # :id(\d+)?
    r"|(?<![^/])\*(\w+)"  # *rest
)
_REGEX_TOKEN = re.compile(
    r"(?P<nothing>[$^?]|/\?|\\[AZ])|(?P<opens>\((?:\?P?<(?P<name>\w+)>)?)"
    r"|(?P<closes>\)[?*+]?)|(?P<any>(?:\[(?:\\.|[^]])+\]|\\[dwS]|\.(?=[*+]))(?:[*+]|\{[\d,]+\})?)"
    r"|\\?."
)
_PLAIN_GROUP = re.compile(r"\(\?:((?:[^()|]|\([^()]*\))+)\)\??")
_BRACES = re.compile(r"\{\w+\}|(?<=/)\*(?=/)")


def normalised(path: str) -> str:
    """With a slash at the start, and each parameter as `{name}`."""
    path = _PARAMETER.sub(lambda found: "{" + found[found.lastindex or 0] + "}", path)
    return re.sub(r"/{2,}", "/", f"/{path}")


def from_regex(pattern: str) -> str:
    """The path that a regular expression matches, with `{name}` for each group."""
    path, depth = "", 0
    pattern = _PLAIN_GROUP.sub(r"\1", pattern)
    for token in _REGEX_TOKEN.finditer(pattern):
        if token["opens"]:
            path += "" if depth else "{" + (token["name"] or "value") + "}"
            depth += 1
        elif token["closes"]:
            depth = max(depth - 1, 0)
        elif not depth and not token["nothing"]:
            path += "{value}" if token["any"] else token[0].removeprefix("\\")
    return path


def joined(prefix: str, path: str) -> str:
    if not (prefix and path):
        return prefix or path
    return f"{prefix.rstrip('/')}/{path.lstrip('/')}"


def reached(method: str, route: str, endpoints: Iterable[Endpoint]) -> Endpoint | None:
    """The endpoint that fits a request best. A slash at the end counts only to choose."""
    best, best_fit = None, (-1, False, False)
    asked = _segments(route)
    for endpoint in endpoints:
        if ANY_METHOD in (method, endpoint.method) or method == endpoint.method:
            score = _fit(asked, _segments(endpoint.route))
            same_end = route.endswith("/") == endpoint.route.endswith("/")
            if score >= 0 and (fit := (score, same_end, method == endpoint.method)) > best_fit:
                best, best_fit = endpoint, fit
    return best


@lru_cache(maxsize=16384)
def _segments(route: str) -> tuple[str, ...]:
    """In lower case, since ASP.NET and Express match paths whatever their case."""
    return tuple(_BRACES.sub("{}", route).lower().strip("/").split("/"))


def _fit(asked: tuple[str, ...], offered: tuple[str, ...]) -> int:
    """The number of equal segments, or -1 if the request does not fit."""
    if len(asked) != len(offered):
        return -1
    for given, wanted in zip(asked, offered, strict=True):
        if given != wanted:
            start, mark, rest = wanted.partition("{}")
            if not (mark and given and given.startswith(start)):
                return -1
            if not given.endswith(rest.rpartition("{}")[2]):
                return -1
    return sum(given == wanted for given, wanted in zip(asked, offered, strict=True))
