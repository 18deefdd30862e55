"""What programmers commonly mean by the words in their names."""

from dataclasses import dataclass
from functools import lru_cache

from codeloupe.codemap.model import Position, Role
from codeloupe.graph.model import bare_name, path_of
from codeloupe.text.tokens import pieces, words


@dataclass(frozen=True)
class Concept:
    name: str
    role: Role | None
    position: Position | None


UTILITIES = Concept("utilities", None, None)
ERRORS = Concept("errors", None, Position.ERROR_HANDLING)
TESTING = Concept("testing", None, None)
COMMANDS = Concept("commands", Role.GATEWAY, Position.ENTRY_POINT)
HEART = Concept("core", None, Position.PROCESSING)
MIDDLEWARE = Concept("middleware", Role.MEDIATOR, Position.PROCESSING)
LANGUAGES = Concept("languages", Role.TRANSFORMER, Position.OUTPUT)
MODEL = Concept("model", None, None)

_NAMES_KEPT = 65536
_NOUNS = {
    UTILITIES: "util utility helper common shared misc compat typing constant const "
    "version macro debug deprecated support tool polyfill shim detail",
    ERRORS: "error exception recovery panic failure warning",
    TESTING: "test testing mock",
    COMMANDS: "cli cmd command main",
    MODEL: "domain entity",
    Concept("api", Role.GATEWAY, Position.ENTRY_POINT): "api controller endpoint gateway server "
    "view resource rest web frontend ui page screen admin dashboard",
    Concept("routing", Role.DISPATCHER, Position.PROCESSING): "route router routing url "
    "dispatcher scheduler executor runtime",
    Concept("events", Role.MEDIATOR, None): "event bus broker queue channel hook",
    HEART: "core kernel",
    MIDDLEWARE: "middleware interceptor",
    Concept("context", Role.MEDIATOR, Position.PROCESSING): "context ctx global",
    Concept("locking", Role.MEDIATOR, None): "sync lock mutex semaphore",
    Concept("application", Role.ORCHESTRATOR, Position.PROCESSING): "app application engine "
    "workflow pipeline orchestrator coordinator",
    Concept("work", Role.PROCESSOR, Position.PROCESSING): "service processor worker job task",
    Concept("storage", Role.REPOSITORY, Position.STORAGE): "db database storage store repository "
    "repo dao persistence cache orm session",
    Concept("settings", Role.REPOSITORY, None): "config conf configuration setting default",
    Concept("registry", Role.REPOSITORY, None): "registry catalog",
    Concept("outside", Role.ADAPTER, None): "adapter driver backend connector client transport "
    "platform integration wrapper net network socket fs filesystem io http sdk",
    Concept("checks", Role.VALIDATOR, Position.VALIDATION): "validator validation check checker "
    "schema form guard verifier",
    Concept("access", Role.VALIDATOR, Position.VALIDATION): "auth authentication authorization "
    "permission security csrf",
    Concept("formats", Role.TRANSFORMER, Position.TRANSFORMATION): "parser parse parsing lexer "
    "serializer serialization codec encoder decoder converter formatter formatting transformer "
    "mapper compiler json xml yaml binding",
    LANGUAGES: "locale translation",
    Concept("rendering", Role.TRANSFORMER, Position.OUTPUT): "template templating render renderer",
    Concept("totals", Role.AGGREGATOR, Position.AGGREGATION): "aggregator aggregate metric stat "
    "analytic report reporting collector",
    Concept("making", Role.FACTORY, None): "factory builder generator",
    Concept("choices", Role.STRATEGY, None): "strategy plugin policy provider extension",
    Concept("logs", Role.SINK, Position.OUTPUT): "log logging logger",
    Concept("sending", Role.SINK, Position.OUTPUT): "sink writer exporter output notifier "
    "notification messaging mail mailer email webhook",
}
_VERBS = {
    Concept("checking", Role.VALIDATOR, Position.VALIDATION): "validate check verify assert "
    "authenticate authorize",
    Concept("making", Role.FACTORY, None): "create make build new",
    Concept("keeping", Role.REPOSITORY, Position.STORAGE): "save store persist insert",
    Concept("turning", Role.TRANSFORMER, Position.TRANSFORMATION): "parse convert encode decode "
    "serialize deserialize format transform normalize compile to dump dumps loads",
    Concept("showing", Role.TRANSFORMER, Position.OUTPUT): "render",
    Concept("choosing", Role.DISPATCHER, Position.PROCESSING): "dispatch schedule",
    Concept("working", Role.PROCESSOR, Position.PROCESSING): "process preprocess compute calculate",
    Concept("summing", Role.AGGREGATOR, Position.AGGREGATION): "aggregate collect merge sum count",
    Concept("sending", Role.SINK, Position.OUTPUT): "send write emit log print notify publish",
}
_BY_NOUN = {word: concept for concept, listed in _NOUNS.items() for word in listed.split()}
_BY_VERB = {word: concept for concept, listed in _VERBS.items() for word in listed.split()}
_SENSITIVE = frozenset(
    """auth authenticate authentication authorization password secret credential crypto csrf xsrf
    encrypt decrypt hmac signing payment billing permission""".split()  # noqa: SIM905
)
# The words by which servers, runtimes and users set a system to work.
_DRIVING = frozenset(
    "call serve handle dispatch run request response execute invoke spawn main process send".split()  # noqa: SIM905
)
_ABOUT_REQUESTS = frozenset({"http", "url", "route", "router", "routing", "middleware", "view"})
_REFUSING = frozenset({"abort", "fail", "forbidden", "invalid", "not", "raise", "refuse", "reject"})
_SPELLED_OUT = {
    "app": "application",
    "auth": "authentication",
    "cli": "command line",
    "cmd": "commands",
    "conf": "configuration",
    "config": "configuration",
    "ctx": "context",
    "db": "database",
    "env": "environment",
    "fs": "file system",
    "io": "I/O",
    "net": "networking",
    "sync": "synchronization",
    "test": "test tools",
    "testing": "test tools",
    "urls": "URLs",
    "util": "utilities",
    "utils": "utilities",
}
_INITIALS = frozenset(
    """api asgi css csv dns gis grpc html http id jwt json llm lsp mcp orm os pdf rpc sdk sql ssl
    tcp tls udp ui url wsgi xml yaml""".split()  # noqa: SIM905
)


@lru_cache(maxsize=_NAMES_KEPT)
def name_words(name: str) -> tuple[str, ...]:
    return tuple(piece for word in words(name) for piece in pieces(word))


def singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


@lru_cache(maxsize=_NAMES_KEPT)
def concept_of(name: str) -> Concept | None:
    """By the head of the name: a `SessionError` is an error, and `routergroup` a router."""
    found = [singular(word) for word in name_words(name)]
    if found and found[-1] in ("interface", "base", "impl", "mixin", "manager", "group"):
        found.pop()
    if not found:
        return None
    head = found[-1]
    if head == "handler" and len(found) > 1 and _BY_NOUN.get(found[-2]) is ERRORS:
        return ERRORS
    ends = (end for size in range(len(head), 5, -1) for end in (head[-size:], head[:size]))
    return _BY_NOUN.get(head) or next(filter(None, map(_BY_NOUN.get, ends)), None)


def concept_of_function(name: str) -> Concept | None:
    found = name_words(name)
    if any(_BY_NOUN.get(singular(word)) is ERRORS or word in _REFUSING for word in found):
        return ERRORS
    return next((_BY_VERB[word] for word in found[:2] if word in _BY_VERB), None)


def is_about_requests(name: str) -> bool:
    return singular(name.lower()) in _ABOUT_REQUESTS


def is_test_tool(symbol: str) -> bool:
    """By its name, its file's or its folder's."""
    names = (*path_of(symbol).split("/")[-2:], bare_name(symbol))
    return any(_BY_NOUN.get(word) is TESTING for name in names for word in name_words(name)[:1])


def is_constructor(name: str) -> bool:
    return name.endswith((".__init__", ".__construct", ".constructor", ".new", ".default"))


def is_predicate(name: str) -> bool:
    found = name_words(name)
    return len(found) > 1 and found[0] in ("is", "has", "can")


def is_copying(name: str) -> bool:
    return name.strip("_").lower() in ("clone", "copy", "deepcopy")


def is_accessor(name: str) -> bool:
    return not {"get", "set", "reset", "next"}.isdisjoint(name_words(name)[:1])


def is_driving(name: str) -> bool:
    found = [
        word for word in name_words(name) if word not in ("http", "full", "do", "get", "async")
    ]
    return bool(found) and _DRIVING.issuperset(found)


@lru_cache(maxsize=_NAMES_KEPT)
def is_sensitive(name: str) -> bool:
    found = name_words(name)
    return any(singular(word) in _SENSITIVE for word in found) and found[-1] != "error"


def in_words(name: str) -> str:
    """`db` is "database", and `json_schema` is "JSON schema"."""
    if name.strip("_").lower() in _SPELLED_OUT:
        return _SPELLED_OUT[name.strip("_").lower()]
    found = name_words(name)
    if not found or any(len(word) == 1 or word.isdigit() for word in found):
        return name
    return " ".join(word.upper() if word in _INITIALS else word for word in found)


def capitalised(text: str) -> str:
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() else text


def listed(names: list[str], most: int) -> str:
    """`a, b and c`, or `a, b and 4 more`."""
    shown = names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
