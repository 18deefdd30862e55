"""What a framework reports. `assembly` joins the findings of all frameworks into items."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.model import (
    ANY_METHOD,
    Column,
    Command,
    Context,
    Dependency,
    Gap,
    Guard,
    Kind,
    Table,
    Use,
)

Where = Code | Use
Text = Code | str
"""Given as code, it is evaluated, and a part that is not known is reported as a gap."""

ANONYMOUS = "anonymous"
VERBS = ("get", "post", "put", "patch", "delete", "head", "options")


@dataclass(frozen=True, kw_only=True)
class Router:
    """What a router gives to all its routes. One that gives nothing need not be reported."""

    key: Hashable
    """Its identity: usually the code that makes it, which is what `Code.resolve` gives.

    A key that is a parameter is mounted on whatever is passed for it.
    """
    prefix: Text = ""
    guards: Sequence[Guard] = ()
    needs_mount: bool = False
    """It serves nothing by itself, so if no mount is found its paths may lack a prefix."""


@dataclass(frozen=True, kw_only=True)
class Mount:
    parent: Hashable
    child: Hashable
    at: Where
    prefix: Text = ""
    guards: Sequence[Guard] = ()
    replaces_prefix: bool = False
    """The child's own prefix does not count."""
    reached_by: Sequence[Code] = ()
    """As for a route."""


@dataclass(frozen=True, kw_only=True)
class Middleware:
    router: Hashable
    guard: Guard
    prefix: str = ""
    """It runs only for the router's paths that begin so."""
    only_later: bool = False
    """It does not run for what the same file has registered on earlier lines."""


@dataclass(frozen=True, kw_only=True)
class Route:
    at: Where
    path: Text
    """Parameters may be written `{id}`, `{id:int}`, `:id`, `<int:id>` or `*rest`."""
    methods: Sequence[str] = (ANY_METHOD,)
    router: Hashable = None
    handler: Code | str = ""
    """A function, an expression for one, or a symbol id."""
    guards: Sequence[Guard] = ()
    context: Context | None = None
    """None leaves it to the file's path, here and in the findings below."""
    bare_prefix: bool = False
    """The path `/` stands for the prefix itself, without a slash after it."""
    framework: str = ""
    """Its library, where one reader serves several."""
    exempt_from: tuple[str, ...] = ()
    """Its routers' guards whose names begin so do not apply to it."""
    reached_by: Sequence[Code] = ()
    """The calls that lead to `at`, the innermost first. They show what middleware comes later."""


@dataclass(frozen=True, kw_only=True)
class HttpCall:
    at: Where
    method: str
    url: Text
    base: Text = ""
    """The client's base address."""
    route_name: str = ""
    """A template gives the address by the name of its handler, such as `main.index`."""
    context: Context | None = None


@dataclass(frozen=True, kw_only=True)
class Link:
    """A model's relation to another."""

    to: Code | str
    """The other model's class, or the name of its class or its table."""
    column: str = ""


@dataclass(frozen=True, kw_only=True)
class Model:
    at: Where
    """Its class, if it has one."""
    table: str
    name: str = ""
    """What code calls it, if that is not the name of `at`."""
    columns: Sequence[Column] = ()
    links: Sequence[Link] = ()
    may_have_prefix: bool = False
    """The table's name gets a prefix that is not known. A schema may show which."""
    context: Context | None = None


@dataclass(frozen=True, kw_only=True)
class TableUse:
    at: Where
    table: Code | str
    """The `at` of a model, or the name of a model or a table. An unknown one is ignored."""
    writes: bool = False
    is_sql: bool = False
    """A query names it, so the table is listed even if nothing in the source defines it."""


@dataclass(frozen=True, kw_only=True)
class SettingUse:
    at: Where
    name: str
    kind: Literal[Kind.VARIABLE, Kind.SETTING] = Kind.VARIABLE
    default: str | None = None
    sets: bool = False
    """It is given a value here, and not read."""
    context: Context | None = None
    only_if_known: bool = False
    """It counts only if another finding has the same name."""
    is_secret: bool = False
    """Its place shows that it is one, whatever its name and its value."""


Finding = (
    Router
    | Mount
    | Middleware
    | Route
    | HttpCall
    | Model
    | TableUse
    | SettingUse
    | Table
    | Command
    | Dependency
    | Gap
)
"""A `Table` is one of `Schema.tables()`, and is merged with the model of its name."""


@dataclass(frozen=True)
class Framework:
    name: str
    kinds: Sequence[Kind]
    """The lists that are not whole if `read` fails."""
    read: Callable[[Project], Iterable[Finding]]


def guard(code: Code, at: Code | None = None) -> Guard:
    """The guard that an expression names or calls. `at` is where it is attached, if elsewhere."""
    found = code.definition()
    is_own = found.is_function or found.is_class or found.value.is_function
    name = code.name or (ANONYMOUS if code.is_function else code.text[:60])
    place = at or code
    return Guard(name=name, symbol=found.symbol if is_own else "", path=place.path, line=place.line)


def gap(kind: Kind, reason: str, at: Where) -> Gap:
    return Gap(kind=kind, reason=reason, path=at.path, line=at.line)


def job(at: Code, method: Code, schedule: str = "") -> Command:
    """A background job, named after its method and that method's class."""
    owner = method.enclosing_class.name if method.is_function else ""
    return Command(
        source="",
        path=at.path,
        start_line=at.line,
        end_line=max(at.line, method.end_line if method.contains(at) else at.end_line),
        kind=Kind.JOB,
        name=f"{owner}.{method.name}".lstrip("."),
        schedule=schedule,
        handler=method.symbol if method.is_function else "",
    )
