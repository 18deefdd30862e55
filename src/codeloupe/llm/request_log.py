"""The last request to a model, kept in memory so that the user can read what was sent."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime

from codeloupe.llm.chat import Message
from codeloupe.llm.endpoint import Endpoint
from codeloupe.llm.request import Request
from codeloupe.storage.catalog import Catalog


@dataclass(frozen=True)
class SentRequest:
    destination: str
    """The host and port."""
    model: str
    sent_at: datetime
    text: str
    """Every message and tool declaration as it was sent, each under a heading."""


class RequestLog:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._last: tuple[SentRequest, set[tuple[str, str]]] | None = None

    def record(self, endpoint: Endpoint, request: Request) -> None:
        text = _transcript(request)
        sent = SentRequest(endpoint.address.host, endpoint.model, datetime.now(UTC), text)
        self._last = sent, self._indexes()

    def last(self) -> SentRequest | None:
        """None once a source that it may quote is removed or updated, by whichever process."""
        if (last := self._last) and last[1] <= self._indexes():
            return last[0]
        self._last = None
        return None

    def _indexes(self) -> set[tuple[str, str]]:
        return {(r.name, r.generation) for r in self._catalog.all() if r.generation}


def _transcript(request: Request) -> str:
    sections = list(map(_section, request.messages))
    if tools := request.tools:
        sections.append("\n".join(["=== tools", *(json.dumps(tool.declaration) for tool in tools)]))
    return "\n\n".join(sections)


def _section(message: Message) -> str:
    heading = f"tool {message.result_of.name}" if message.result_of else message.role
    calls = (f"{c.name}({json.dumps(c.arguments, ensure_ascii=False)})" for c in message.calls)
    return "\n".join(filter(None, (f"=== {heading}", message.text, *calls)))
