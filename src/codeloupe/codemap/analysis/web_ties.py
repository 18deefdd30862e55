"""The lines of the mapped code that send a request or name a template."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import NamedTuple

from codeloupe.codemap.analysis.file_selection import TEMPLATE_ENDINGS
from codeloupe.graph.model import Call, path_of, symbol_id
from codeloupe.reading.filetypes import file_type

_TEMPLATE = re.compile(r"(?:.*/)?(?:templates|views)/(.+)", re.IGNORECASE)
_STRING = re.compile(r"""(?:(return |(?:render\w*|[vV]iew)[( ]\s*)|(= ))?(["'`])([\w./-]+)\3""")
_VERSION = re.compile(r"api|rest|v\d+")
_MOST_WRAPPERS = 3


class Tie(NamedTuple):
    """`line` of the definition `user` reaches `used`, which is known there as `name`."""

    user: str
    used: str
    name: str
    line: int


def resource_path(endpoint: str) -> str:
    """`/api/v1/users` for the endpoint `GET /api/v1/users/{id}`."""
    kept: list[str] = []
    for segment in filter(None, endpoint.partition(" ")[2].split("/")):
        if "{" in segment:
            break
        kept.append(segment)
        if not _VERSION.fullmatch(segment):
            break
    return "/" + "/".join(kept)


def request_ties(
    requests: Iterable[Call], calls: Iterable[Call], code: Container[str]
) -> Iterator[Tie]:
    """A request in a file off the map, such as a generated client, counts where it is called."""
    callers: dict[str, list[Call]] = defaultdict(list)
    for call in calls:
        callers[call.callee].append(call)
    for request in requests:
        sites = {(request.caller, request.line)}
        for _ in range(_MOST_WRAPPERS):
            outside = {site for site in sites if path_of(site[0]) not in code}
            sites -= outside
            sites |= {(c.caller, c.line) for caller, _ in outside for c in callers.get(caller, ())}
        for caller, line in sorted(sites):
            yield Tie(caller, request.callee, request.name, line)


def is_template(path: str) -> bool:
    is_markup = file_type(path).name in ("html", "jinja") or path.endswith(TEMPLATE_ENDINGS)
    return is_markup and bool(_TEMPLATE.match(path))


def template_folder(path: str) -> str:
    return path.removesuffix(_TEMPLATE.sub(r"\1", path))


def template_ties(templates: Iterable[str], texts: Mapping[str, str]) -> Iterator[Tie]:
    """Strings that name a template.

    A name with no ending may be a route or a key. It counts where it is returned or rendered, and
    with its folder also where it is assigned.
    """
    named: dict[str, list[str]] = defaultdict(list)
    for path in templates:
        name = path.removeprefix(template_folder(path))
        stem = name.partition(".")[0]
        for spelling in {name, stem.replace("/", ".") if path.endswith(".php") else stem}:
            named[spelling].append(path)
    for path, text in texts.items() if named else ():
        for found in _STRING.finditer(text):
            rendered, assigned, _, name = found.groups()
            if len(targets := named.get(name, [])) == 1 and (
                rendered or targets[0].endswith(name) or (assigned and "/" in name)
            ):
                line = text.count("\n", 0, found.end()) + 1
                yield Tie(symbol_id(path), symbol_id(targets[0]), name, line)
