"""Requests from Ruby: those of Rails's request tests, and of Faraday, HTTParty and the like."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import VERBS, Finding, Framework, HttpCall
from codeloupe.inventory.frameworks.ruby.routes import path_named
from codeloupe.inventory.model import Kind

_CLIENTS = ("Faraday", "HTTParty", "RestClient", "HTTP", "Excon", "Typhoeus")
_METHODS = {verb: verb for verb in VERBS} | {"get_response": "get", "post_form": "post"}


def read(project: Project) -> Iterator[Finding]:
    for file in project.files("ruby"):
        is_sender = file.is_test or any(name in file.text for name in _CLIENTS)
        for call in file.calls(*file.called & _METHODS.keys()) if is_sender else ():
            client, given = call.receiver.resolve(), call.argument(0)
            if not call.receiver:
                if file.is_test and (path := _path(given)):
                    yield HttpCall(at=call, method=_METHODS[call.name], url=path)
            elif client.name in _CLIENTS or (
                client.name == "new" and client.receiver.name in _CLIENTS
            ):
                address = given.resolve()
                url = address.argument(0) if address.name in ("URI", "parse") else given
                base = client.argument(0, "url")
                yield HttpCall(at=call, method=_METHODS[call.name], url=url, base=base)


def _path(given: Code) -> str:
    name, _, ending = given.name.rpartition("_")
    path = path_named(given.file.project, name) if ending in ("path", "url") else None
    if path is not None:
        return "/" + path.lstrip("/")
    return given.template() if given.template().startswith("/") else ""


FRAMEWORK = Framework("Ruby", [Kind.REQUEST], read)
