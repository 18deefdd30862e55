"""htmx: the requests that a page states in attributes such as `hx-post`."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from codeloupe.graph.model import symbol_id
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import VERBS, Framework, HttpCall
from codeloupe.inventory.frameworks.javascript.requests import named_route
from codeloupe.inventory.model import Kind, Use

_ATTRIBUTES = {f"{start}hx-{verb}": verb for start in ("", "data-") for verb in VERBS}
_TEMPLATE_CODE = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|<%.*?%>", re.DOTALL)


def read(project: Project) -> Iterator[HttpCall]:
    for path, text in project.texts.items():
        if path.endswith((".js", ".ts")) or "hx-" not in text:
            continue
        page = _Page(path)
        page.feed(text)
        yield from page.requests


class _Page(HTMLParser):
    def __init__(self, path: str) -> None:
        super().__init__()
        self._path = path
        self.requests: list[HttpCall] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if name in _ATTRIBUTES:
                before = (self.get_starttag_text() or "").partition(name)[0]
                line = self.getpos()[0] + before.count("\n")
                url = _TEMPLATE_CODE.sub("{value}", value or "")
                request = HttpCall(
                    at=Use(path=self._path, line=line, symbol=symbol_id(self._path)),
                    method=_ATTRIBUTES[name],
                    url=url if url.startswith(("/", "http")) else "",
                    route_name=named_route(value or ""),
                )
                self.requests.append(request)


FRAMEWORK = Framework("htmx", [Kind.REQUEST], read)
