"""The calls that send a request, and where each client takes its method and its address from."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import VERBS
from codeloupe.inventory.frameworks.javascript.functions import (
    declared,
    function_in,
    imported,
    is_from,
)
from codeloupe.inventory.frameworks.javascript.readings import (
    Reading,
    first_reading,
    merged_in,
    template,
)
from codeloupe.languages.modules import closest

_PACKAGES = (
    *("axios", "redaxios", "ky", "got", "superagent", "superagent-promise", "supertest", "ofetch"),
    *("node-fetch", "cross-fetch", "isomorphic-fetch", "isomorphic-unfetch", "undici", "jquery"),
    *("request", "request-promise", "umi-request", "openapi-fetch", "chai-http", "swr"),
)
_FACTORIES = ("supertest", "jquery", "chai-http", "superagent-promise", "openapi-fetch")
_TYPES = ("HttpClient", "Http", "HttpService", "AxiosInstance", "APIRequestContext", "KyInstance")
_GLOBALS = ("axios", "$axios", "$http", "$", "jQuery", "superagent")
_FUNCTIONS = ("fetch", "$fetch", "useFetch", "useLazyFetch", "EventSource", "ofetch")
_VERBS = {
    **{name: verb.upper() for verb in VERBS for name in (verb, verb.upper(), f"${verb}")},
    "del": "DELETE",
    "getJSON": "GET",
    "postForm": "POST",
    "sendBeacon": "POST",
}
_GENERAL = ("request", "ajax")
_AFTER_A_REQUEST = ("then", "pipe", "subscribe", "expect", "send", "set", "end", "json", "done")
_BASES = ("baseURL", "baseUrl", "prefixUrl")
_MATCHERS = ("intercept", "toEqual", "toHaveBeenCalledWith", "expectOne", "objectContaining")
_MAKERS = ("create", "extend", "agent", "request", "createClient")
_ADDRESS = re.compile(r"""["'`}]/[\w$]|https?://|\burl\b|axios|\$http|\$\.""", re.IGNORECASE)
_METHOD_ENTRY = re.compile(r"""method["']?: *["'`]""")


class Sent(NamedTuple):
    """What a call gives. `method` is absent if it is left to the client."""

    method: Code | str
    url: Code
    options: Code


def sending_calls(project: Project) -> Iterator[Code]:
    """The calls that are known to send, by their client or by what they are given."""
    users = {*project.importing(*_PACKAGES, "@angular/common/http", "@nestjs/axios")}
    users |= {*project.files("javascript", "axios.create", "AxiosInstance")}
    instances: dict[File, set[str]] = defaultdict(set)
    for link in project.links.imports:
        if project.file(link.target) in users:
            file = project.file(link.path)
            instances[file] |= {s.name for s in file.unit.facts.imports if s.line == link.line}
    for file in project.files("javascript"):
        names = {*_FUNCTIONS, *instances.get(file, ())}
        if file in users or file in instances or _ADDRESS.search(file.text):
            names |= {*_VERBS, *_GENERAL, "axios", "$http"}
        if file in users:
            names |= {name for name in file.imports if _imports_client(file, name)}
            names |= {call.assignment.name for call in file.calls(*_MAKERS)}
        if "XMLHttpRequest" in file.text:
            names.add("open")
        found = [call for call in file.calls(*sorted(names & file.called)) if _sends(call)]
        yield from dict.fromkeys([*found, *_described(file)])


def _imports_client(file: File, name: str) -> bool:
    return name in file.called and next(file.mentions(name), file.absent).origin.startswith(
        _PACKAGES
    )


def _described(file: File) -> Iterator[Code]:
    for key in file.mentions("url", "path") if _METHOD_ENTRY.search(file.text) else ():
        record = key.parent if key.parent.is_record else key.parent.parent
        if record.is_record and _describes_request(record):
            yield record.parent.parent
    for key in (
        file.mentions("query") if "Endpoints" in file.text or "createApi" in file.text else ()
    ):
        # Redux Toolkit's `build.query({ query: () => "/shops" })`
        owner = key.parent.parent.parent.parent
        if owner.is_call and owner.name in ("query", "mutation", "infiniteQuery"):
            yield from (key.parent.child("value") or key.parent).returns


def _sends(call: Code) -> bool:
    if not call.arguments or call.parent.callee == call != call.parent:
        return False
    if call.argument(0).argument(1).text == "import.meta.url":
        return False  # a file of the bundle
    if call.name == "open":
        return declared(call.receiver).name == "XMLHttpRequest" or (
            call.argument(0).string() in _VERBS.values()
        )
    if call.name in _FUNCTIONS:
        owner = call.receiver.text
        return owner in ("window", "globalThis", "self") or not (owner or _is_own(call))
    if not call.receiver or call.name not in (*_VERBS, *_GENERAL):
        return _is_client(call.callee) and _is_callable(call)
    return call.name == "sendBeacon" or _is_client(call.receiver) or _looks_sent(call)


def _is_callable(call: Code) -> bool:
    """Whether calling a client sends, rather than making or setting up another."""
    if is_from(call, "swr"):
        key = first_reading().value(call.argument(0))
        return key.is_function or "/" in template(
            first_reading().pieces(next(iter(key.items), key))
        )
    package, _, member = imported(_maker(call.callee)).partition(".")
    return package not in _FACTORIES and member in ("", *_MAKERS, *_FUNCTIONS)


def _is_own(call: Code) -> bool:
    return declared(call.callee).is_function


def _is_client(code: Code) -> bool:
    value = declared(code)
    if code.is_call and code.receiver and code.name not in _MAKERS:
        return False
    if value.is_call and (value.name in (*_VERBS, *_FUNCTIONS) or value.callee.name == "axios"):
        return False  # a response
    if code.is_member and not code.definition() and code.name not in _GLOBALS:
        return False
    types = (
        code.definition().declared_type.name,
        value.argument(0).name * (value.name == "inject"),
    )
    if any(name in _TYPES for name in types) or (code.name in _GLOBALS and not code.is_call):
        return True
    made = _maker(code)
    return is_from(made, *_PACKAGES) and not imported(made).endswith((*_VERBS, "useSWRConfig"))


def _maker(code: Code) -> Code:
    return first_reading().value(code) or code


def _looks_sent(call: Code) -> bool:
    """A client that is injected or global shows in its use: `await api.get("/users")`."""
    first = call.argument(0)
    if first.is_record:
        return bool(first.keyword("url"))
    if call.name in _GENERAL or not re.match(r"(?:\{\w+\})?/\w|https?://", first.template()):
        return False
    if _is_own(call) or any(function_in(each) for each in call.arguments[1:]):
        return False
    outer = call.node.parent.type if call.node and call.node.parent else ""
    is_used = outer in ("await_expression", "return_statement", "arrow_function")
    is_store = declared(call.receiver).name in ("Map", "nock") or call.receiver.name == "cache"
    return not is_store and (is_used or call.chained.name in _AFTER_A_REQUEST)


def _describes_request(record: Code) -> bool:
    """Generated clients pass `{ method, url }` to a function of their own."""
    entries = record.keywords
    method = entries["method"].string() if "method" in entries else None
    if not method or method.upper() not in _VERBS.values() or "handler" in entries:
        return False
    call = record.parent.parent
    if record.parent.type != "arguments":
        return False
    is_known = call.name.lower().endswith(("request", "inject"))
    return is_known or ("url" in entries and call.name not in ("route", "push", *_MATCHERS))


def sent_by(call: Code, reading: Reading) -> Sent:
    first, second = call.argument(0), call.argument(1)
    if not call.is_call:
        return Sent(reading.entry(call, "method"), reading.entry(call, "url") or call, call)
    if call.name.startswith("useSWR"):
        key = reading.value(first)
        key = key.returns[-1] if key.is_function and key.returns else next(iter(key.items), key)
        return Sent("GET", key, call.absent)
    for options in map(reading.value, call.arguments):
        if options == reading.value(first) or _describes_request(options):
            method = _VERBS.get(call.name) or reading.entry(options, "method", "type")
            if url := reading.entry(options, "url", "uri", "path"):
                return Sent(method, url, options)
    if call.name == "open" or (call.name == "request" and reading.string(first) in _VERBS):
        return Sent(first, second, call.absent)
    if call.name in _VERBS:
        return Sent(_VERBS[call.name], first, call.absent)
    options = reading.value(second)
    method = reading.entry(options, "method", "type")
    return Sent(method or (options if _may_hold_more(reading, options) else method), first, options)


def _may_hold_more(reading: Reading, options: Code) -> bool:
    return any(reading.value(each).is_parameter for each in (options, *merged_in(options)))


def base_of(call: Code, sent: Sent, reading: Reading) -> Code:
    """The address that the client puts before each path."""
    client = call.receiver if call.name in (*_VERBS, *_GENERAL) else call.callee
    made = reading.value(client)
    own = reading.entry(sent.options, *_BASES) or reading.entry(made.argument(0), *_BASES)
    if own or is_from(made, "undici"):
        return own or made.argument(0)
    project = call.file.project
    shared: dict[str, dict[str, Code]] = project.remembered(_shared_bases, project, {})
    is_angular = "@angular/common/http" in call.file.modules
    is_axios = "axios" in client.text or is_from(made, "axios")
    kind = "angular" if is_angular else "axios" if is_axios else ""
    bases = shared.get(kind if call.is_call else "redux")
    return bases[closest(list(bases), call.path)[0]] if bases else call.absent


def _shared_bases(project: Project) -> dict[str, dict[str, Code]]:
    """By client and by file: `axios.defaults.baseURL`, and what an interceptor puts first."""
    found: dict[str, dict[str, Code]] = {"axios": {}, "angular": {}, "redux": {}}
    for file in project.importing("@reduxjs/toolkit"):
        for call in file.calls("fetchBaseQuery"):
            found["redux"][file.path] = call.argument(0).resolve().keyword("baseUrl")
    for file in project.files("javascript", "defaults.baseURL", ".clone("):
        for name in () if file.is_test else file.mentions("baseURL"):
            if name.parent.target == name and name.receiver.name == "defaults":
                found["axios"][file.path] = name.parent.value
        for call in file.calls("clone") if "@angular/common/http" in file.modules else ():
            if (url := call.argument(0).keyword("url")) and not file.is_test:
                found["angular"][file.path] = url
    return found
