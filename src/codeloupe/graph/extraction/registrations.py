"""Entry points that the code states: mains, and handlers of routes and commands."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codeloupe.graph.extraction.definitions import decorator_name
from codeloupe.graph.extraction.expressions import ExpressionBuilder
from codeloupe.graph.extraction.outline import Captures, ScopedDefinition
from codeloupe.graph.model import EntryKind
from codeloupe.languages.dialect import Shape, parts
from codeloupe.languages.facts import UNKNOWN, Registration
from codeloupe.languages.scopes import ScopeKind

_VERBS = "get|post|put|patch|delete|head|options"
# get, Get, GET, HttpGet, GetMapping, MapGet
_VERB_NAME = re.compile(rf"(?:http|map)?({_VERBS}|all|any|websocket)(?:mapping)?", re.IGNORECASE)
_STATED_VERB = re.compile(rf"""(?:["']|Method\.?)({_VERBS})\b["']?|\b({_VERBS})\(""", re.IGNORECASE)
_FIRST_STRING = re.compile(
    r"""\(\s*(?:(?:value|path|name|rule)\s*[=:]\s*)?[{\[]?\s*\w?(["'`])(.*?)\1""", re.DOTALL
)
_ROUTE_DECORATORS = frozenset({"route", "api_route", "Route", "RequestMapping", "Path"})
_PREFIX_DECORATORS = _ROUTE_DECORATORS | {"Controller", "RoutePrefix"}
_COMMAND_DECORATORS = frozenset({"command", "group", "Command"})
_ROUTE_CALLS = frozenset(
    {"route", "Handle", "HandleFunc", "add_url_rule", "add_route", "add_api_route", "Route"}
)
_URL_PATTERNS = frozenset({"path", "re_path", "url"})
_HANDLER_KEYWORDS = ("view_func", "endpoint", "handler", "view")
_HTTP_CLIENT = re.compile(r"(?:axios|https?|\$|jQuery|\w*[cC]lient|requests?|session|agent)\b")
_COMMAND_NAME = re.compile(r"""(?:\bcommand\(|\badd_parser\(|\bUse:)\s*["'`]([\w:.-]+)""")
_MAX_TEXT = 400


def find_registrations(
    builder: ExpressionBuilder,
    defined: list[ScopedDefinition],
    nodes: Captures,
    calls: list[tuple[str, Node]],
) -> tuple[Registration, ...]:
    found = list(_from_definitions(builder, defined))
    for node in nodes["main"]:
        found.append(_registered(builder, EntryKind.MAIN, "__main__", node, None))
    for node in nodes["command"]:
        found.append(
            _registered(builder, EntryKind.COMMAND, _command_name(builder, node), node, node)
        )
    for name, call in calls:
        if route := _route_call(builder, name, call):
            found.append(route)
    return tuple(found)


def _registered(
    builder: ExpressionBuilder, kind: EntryKind, label: str, node: Node, handler: Node | None
) -> Registration:
    """An anonymous handler is represented by the definition that its calls are counted for."""
    scope, value = builder.scopes.around(node), UNKNOWN
    if handler and builder.shape(handler) is Shape.FUNCTION:
        scope = builder.scopes.at(handler.end_byte - 1)
    elif handler:
        value = builder.value(handler) or builder.literal
    return Registration(kind.value, label, builder.line(node), value, scope.caller)


def _from_definitions(
    builder: ExpressionBuilder, defined: list[ScopedDefinition]
) -> Iterator[Registration]:
    prefixes: dict[int, str] = {}
    for match, scope, decorators in defined:
        name, number = match.path[-1], scope.declaration
        texts = [builder.text(node)[:_MAX_TEXT] for node in decorators]
        declaration = builder.declarations[number]
        labels = [(EntryKind.COMMAND, label) for label in _command_labels(texts, name)]
        if scope.kind is ScopeKind.TYPE:
            paths = (_string_in(t) for t in texts if decorator_name(t) in _PREFIX_DECORATORS)
            prefix = next(filter(None, paths), "")
            prefixes[number] = prefix.replace("[controller]", name.removesuffix("Controller"))
        elif scope.is_code:
            prefix = prefixes.get(declaration.parent, "")
            labels += ((EntryKind.ROUTE, label) for label in _route_labels(texts, prefix))
            if builder.dialect.is_main(match.qualified):
                labels.append((EntryKind.MAIN, match.qualified))
        for kind, label in labels:
            yield Registration(kind.value, label, declaration.line, UNKNOWN, number)


def _command_labels(decorators: list[str], name: str) -> list[str]:
    return [
        _string_in(text) or name
        for text in decorators
        if decorator_name(text) in _COMMAND_DECORATORS
    ]


def _route_labels(decorators: list[str], prefix: str) -> list[str]:
    """The verb and the path may stand in one decorator or in two."""
    routes: list[tuple[list[str], str | None]] = []
    for text in decorators:
        name, path = decorator_name(text), _string_in(text)
        if verb := _VERB_NAME.fullmatch(name):
            # A lower-case name such as `patch` has other uses, so it needs a path.
            if not name.islower() or (path is not None and path[:1] in ("", "/")):
                routes.append(([verb[1].upper()], path))
        elif name in _ROUTE_DECORATORS:
            stated = _stated_verbs(text)
            routes.append((stated or (["GET"] if name.islower() else []), path))
    lone_verbs = [verb for verbs, path in routes if path is None for verb in verbs]
    with_paths = [(verbs or lone_verbs, path) for verbs, path in routes if path is not None]
    return [
        _route_label(verb, prefix, path)
        for verbs, path in with_paths or [(lone_verbs, "")] * bool(routes)
        for verb in verbs or ["ANY"]
    ]


def _route_call(builder: ExpressionBuilder, name: str, call: Node) -> Registration | None:
    verb = _VERB_NAME.fullmatch(name)
    if not (verb or name in _ROUTE_CALLS or name in _URL_PATTERNS):
        return None
    arguments = [*builder.arguments(call), *filter(None, [call.child_by_field_name("block")])]
    path = builder.string(arguments[0]) if len(arguments) > 1 else None
    receiver = builder.text(builder.receiver(call))[:_MAX_TEXT]
    if path is None or (verb and _HTTP_CLIENT.match(receiver)):
        return None
    verbs = [verb[1].upper()] if verb else []
    if stated := re.fullmatch(r"([A-Z]+) (/.*)", path):
        verbs, path = [stated[1]], stated[2]
    if not (path.startswith("/") or name in _URL_PATTERNS or receiver == "Route"):
        return None
    handler = _handler(builder, arguments[1:2] if name in _URL_PATTERNS else arguments[1:])
    if handler is None:
        return None
    verbs = verbs or _stated_verbs(" ".join(builder.text(a)[:80] for a in arguments[1:]))
    label = _route_label("|".join(verbs) or "ANY", "", path.strip("^$"))
    return _registered(builder, EntryKind.ROUTE, label, call, handler)


def _handler(builder: ExpressionBuilder, arguments: list[Node]) -> Node | None:
    """The argument that is named as the handler, or else the last that may be one."""
    for argument in reversed(arguments):
        is_named = builder.shape(argument) is Shape.KEYWORD and len(parts(argument)) > 1
        if is_named and not builder.text(argument).startswith(_HANDLER_KEYWORDS):
            continue
        node = builder.unwrapped(argument)
        if builder.shape(node) not in (None, Shape.STRING, Shape.LITERAL, Shape.RECORD):
            return node
    return None


def _command_name(builder: ExpressionBuilder, handler: Node) -> str:
    """The name that was given last before the handler, in the same function."""
    frame = builder.scopes.around(handler).frame
    start = max(frame.start, handler.start_byte - 8 * _MAX_TEXT, 0)
    names = _COMMAND_NAME.findall(builder.between(start, handler.start_byte))
    return names[-1] if names else builder.last_name(builder.name_node(handler)) or "command"


def _stated_verbs(text: str) -> list[str]:
    arguments = text.partition("(")[2] if text[:1] in "@#[" else text
    return list(dict.fromkeys((a or b).upper() for a, b in _STATED_VERB.findall(arguments)))


def _string_in(decorator: str) -> str | None:
    found = _FIRST_STRING.match(decorator, max(decorator.find("("), 0))
    return found[2] if found else None


def _route_label(verb: str, prefix: str, path: str) -> str:
    joined = "/".join(filter(None, (prefix.strip("/"), path.lstrip("/"))))
    return f"{'ANY' if verb == 'ALL' else verb} /{joined}"
