"""Requests from Go: net/http, httptest and Resty."""

from collections.abc import Iterator

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import VERBS, Finding, Framework, HttpCall
from codeloupe.inventory.frameworks.go.repeated import instances
from codeloupe.inventory.frameworks.go.values import http_method, made_by
from codeloupe.inventory.model import Kind

_RESTY = ("github.com/go-resty/resty", "resty.dev")
_SENDERS = ("net/http", "net/http.Client", "net/http.DefaultClient")
_VERBS = {verb.title(): verb for verb in VERBS} | {"PostForm": "post"}


def read(project: Project) -> Iterator[Finding]:
    for file in project.importing("net/http", *_RESTY):
        for call in file.calls(*file.called & {"NewRequest", "NewRequestWithContext", *_VERBS}):
            if call.name in _VERBS:
                sender = made_by(call.receiver)
                if sender not in _SENDERS and not (
                    sender.startswith(_RESTY) and call.receiver.is_call
                ):
                    continue
                method, url = call.absent, call.argument(0)
            elif call.origin.startswith("net/http"):
                first = int(call.name == "NewRequestWithContext")
                method, url = call.argument(first), call.argument(first + 1)
            else:
                continue
            for each in instances(call, url):
                pieces = (
                    p if isinstance(p, str) else each.value(p).template() for p in url.pieces()
                )
                verb = _VERBS.get(call.name) or http_method(each.value(method))
                yield HttpCall(at=each.at, method=verb, url="".join(pieces))


FRAMEWORK = Framework("Go", [Kind.REQUEST], read)
