"""Requests from C#: `HttpClient`, and the interfaces of Refit."""

import re
from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import type_of
from codeloupe.inventory.findings import VERBS, Framework, HttpCall
from codeloupe.inventory.model import ANY_METHOD, Kind

_METHODS = {
    f"{verb}{form}Async": verb
    for verb in ("Get", "Post", "Put", "Patch", "Delete")
    for form in ("", "AsJson", "FromJson", "String", "Stream", "ByteArray")
}
_CLIENT_MAKERS = ("CreateClient", "CreateDefaultClient")
_UNKNOWN_BASE = "{base}"


def read(project: Project) -> Iterator[HttpCall]:
    for file in project.files("csharp"):
        for call in file.calls(*sorted(file.called.intersection(_METHODS))):
            if _is_client(call):
                yield _request(call, _METHODS[call.name], call.argument(0, "requestUri"))
    for file in project.files("csharp", "new HttpRequestMessage("):
        for call in file.calls("HttpRequestMessage"):
            if call.argument(1):
                verb = call.argument(0).resolve().name.lower()
                yield _request(call, verb if verb in VERBS else ANY_METHOD, call.argument(1))
    for file in project.importing("Refit"):
        for written in file.decorators(*(verb.title() for verb in VERBS)):
            url = written.argument(0)
            yield HttpCall(at=written.decorated, method=written.name, url=url, base=_UNKNOWN_BASE)


def _request(call: Code, method: str, given: Code) -> HttpCall:
    url = _address(given).template()
    if url.startswith("{"):  # a base of its own, which by custom ends in a slash
        return HttpCall(at=call, method=method, url=re.sub(r"^(\{\w+\})(?=\w)", r"\1/", url))
    return HttpCall(at=call, method=method, url=url, base=_base(call))


def _is_client(call: Code) -> bool:
    if written := type_of(call.receiver).name:
        return written == "HttpClient"
    return "Json" in call.name or call.receiver.resolve().name in _CLIENT_MAKERS


def _address(given: Code) -> Code:
    made = given.resolve()
    return made.argument(-1) if made.is_call and made.name == "Uri" else given


def _base(call: Code) -> Code | str:
    """The `BaseAddress` that the class sets, or that is set where the class is registered."""
    if call.file.is_test:
        return ""
    owner = call.enclosing_class
    registered = call.file.project.shared(_registrations)
    for holder in (owner, registered.get(owner.name, call.absent)):
        for mention in holder.mentions("BaseAddress"):
            if mention.parent.target == mention:
                return _address(mention.parent.value)
    return _UNKNOWN_BASE


def _registrations(project: Project) -> dict[str, Code]:
    return {
        client.name: call
        for file in project.files("csharp", "AddHttpClient<")
        for call in file.calls("AddHttpClient")
        for client in call.type_arguments
    }


FRAMEWORK = Framework("HttpClient", [Kind.REQUEST], read)
