"""Requests from Java and Kotlin: declared clients, fluent clients and the clients of tests."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.code.types import chain, is_interface, type_of
from codeloupe.inventory.findings import VERBS, Framework, HttpCall
from codeloupe.inventory.frameworks.jvm.annotations import value
from codeloupe.inventory.frameworks.jvm.configuration import configured_text
from codeloupe.inventory.frameworks.jvm.paths import context_path
from codeloupe.inventory.frameworks.jvm.spring_mappings import mappings
from codeloupe.inventory.model import ANY_METHOD, Kind
from codeloupe.inventory.paths import joined

_UPPER_VERBS = tuple(verb.upper() for verb in VERBS)
_TEMPLATE_METHODS = {
    **dict.fromkeys(("getForObject", "getForEntity"), "GET"),
    **dict.fromkeys(("postForObject", "postForEntity", "postForLocation"), "POST"),
    "put": "PUT",
    "delete": "DELETE",
    "patchForObject": "PATCH",
    "headForHeaders": "HEAD",
    **dict.fromkeys(("exchange", "execute"), ""),
}
_TEMPLATES = ("RestTemplate", "RestOperations")
_URI_MAKERS = ("create", "URI", "URL", "fromHttpUrl", "fromUriString", "fromPath", "path")
_UNKNOWN_BASE = "{base}"


def read(project: Project) -> Iterator[HttpCall]:
    for file in project.files("jvm", "@FeignClient", "Exchange(", "Exchange\n"):
        yield from _declared(file)
    for file in project.importing("retrofit2.http", "feign"):
        yield from _annotated(file)
    for file in project.files("jvm", *_TEMPLATES, "restTemplate"):
        yield from _templates(file)
    for file in project.files("jvm", "WebClient", "RestClient", "WebTestClient"):
        yield from _fluent(file)
    for file in project.importing("java.net.http", "okhttp3"):
        yield from _built(file)
    for file in project.importing("org.springframework.test.web.servlet", "io.restassured"):
        yield from _of_tests(file)


def _declared(file: File) -> Iterator[HttpCall]:
    """Feign's clients and Spring's HTTP interfaces."""
    for owner in filter(is_interface, file.classes):
        feign = owner.decorator("FeignClient")
        service = configured_text(value(feign, "name"))
        base = configured_text(feign.keyword("url")) or (f"//{service}" if service else "")
        base = joined(base or _UNKNOWN_BASE, configured_text(feign.keyword("path")))
        for mapping in mappings(owner):
            if feign or mapping.at.name.endswith("Exchange"):
                method = next(iter(mapping.methods), "GET")
                yield HttpCall(at=mapping.versions[0], method=method, url=mapping.path, base=base)


def _annotated(file: File) -> Iterator[HttpCall]:
    """Retrofit's `@GET("a")` and Feign's `@RequestLine("GET /a")`."""
    for written in file.decorators("RequestLine", *_UPPER_VERBS):
        method, url = written.name, value(written).template()
        if method == "RequestLine":
            method, _, url = url.partition(" ")
        yield HttpCall(at=written.decorated, method=method, url=url, base=_UNKNOWN_BASE)


def _templates(file: File) -> Iterator[HttpCall]:
    for call in file.calls(*_TEMPLATE_METHODS):
        written = type_of(call.receiver).name
        if written.endswith(_TEMPLATES) or (call.receiver and not written and "For" in call.name):
            method = _TEMPLATE_METHODS[call.name] or _method(call.argument(1))
            base = _base(call.receiver, "rootUri", is_test=written == "TestRestTemplate")
            yield HttpCall(at=call, method=method, url=_url(call.argument(0)), base=base)


def _fluent(file: File) -> Iterator[HttpCall]:
    """`client.get().uri("/a")`."""
    for call in file.calls("uri"):
        start = call.receiver
        if start.is_call and (start.name == "method" or start.name in VERBS):
            method = _method(start.argument(0)) if start.name == "method" else start.name
            is_test = type_of(start.receiver).name == "WebTestClient"
            base = _base(start.receiver, "baseUrl", "create", is_test=is_test)
            url = _url(call.argument(0))
            base = base or ("" if url.startswith("{") else _UNKNOWN_BASE)
            yield HttpCall(at=call, method=method, url=url, base=base)


def _built(file: File) -> Iterator[HttpCall]:
    """The request builders of the JDK and OkHttp."""
    for call in file.calls("newBuilder", "Builder"):
        if "Request" in call.receiver.name or "Request.Builder" in call.callee.text:
            links = chain(call)
            given = (each.argument(0) for each in links if each.name in ("uri", "url"))
            verbs = (
                _method(each.argument(0)) if each.name == "method" else each.name
                for each in links
                if each.name.lower() in (*VERBS, "method")
            )
            url = _url(next(given, call.argument(0)))
            yield HttpCall(at=call, method=next(verbs, "GET"), url=url)


def _of_tests(file: File) -> Iterator[HttpCall]:
    """MockMvc and REST Assured, whose paths leave out the context path."""
    for call in file.calls(*VERBS, "multipart"):
        if call.arguments and _is_test_client(call):
            url = _url(call.argument(0))
            method = "POST" if call.name == "multipart" else call.name
            if url.startswith(("/", "http")):
                yield HttpCall(at=call, method=method, url=url, base=context_path(file))


def _is_test_client(call: Code) -> bool:
    start = call
    while start.receiver:
        start = start.receiver
    if start == call:
        return "tomakehurst" not in call.origin  # WireMock has the same names for its stubs
    names = ("given", "when", "with", "RestAssured", "RestAssuredMockMvc")
    is_builder = start.name in names or start.name.endswith("RequestBuilders")
    return is_builder or type_of(call.receiver).name == "MockMvc"


def _method(given: Code) -> str:
    name = given.string() or given.resolve().name
    return name if name in _UPPER_VERBS else ANY_METHOD


def _url(given: Code) -> str:
    """Also through `URI.create(a)` and builders such as `fromHttpUrl(a).path(b).build()`."""
    code = given.returns[-1] if given.is_function and given.returns else given.resolve()
    url = ""
    while code.is_call and code.string() is None:
        if code.name in _URI_MAKERS:
            url = configured_text(code.argument(0)) + url
        code = code.receiver.resolve()
    return url or configured_text(given)


def _base(client: Code, *setters: str, is_test: bool) -> str:
    """The base address that a client is built with, where its own class builds it."""
    if is_test:
        return context_path(client.file) or "/"
    assigned = (each.parent for each in client.enclosing_class.mentions(client.name))
    for made in (client, client.resolve(), *(each.value for each in assigned if each.target)):
        for call in made.calls(*setters):
            if call.arguments:
                return configured_text(call.argument(0))
    return ""


FRAMEWORK = Framework("Java HTTP clients", [Kind.REQUEST], read)
