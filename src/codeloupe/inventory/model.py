"""The items of an inventory. Each is a place. Code is referred to by symbol ids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeVar, overload

from codeloupe.evidence import Place

ANY_METHOD = "ANY"


class Kind(StrEnum):
    ENDPOINT = "endpoint"
    REQUEST = "request"
    TABLE = "table"
    VARIABLE = "variable"
    """An environment variable."""
    SETTING = "setting"
    """A key of a configuration file or class that is not read from the environment."""
    COMMAND = "command"
    JOB = "job"
    DEPENDENCY = "dependency"


class Context(StrEnum):
    """Whether an item is the application's own, or why not."""

    APPLICATION = "application"
    TEST = "test"
    EXAMPLE = "example"
    """In the examples that come with a library."""
    DEPLOYMENT = "deployment"
    """CI, compose files and scripts."""
    OUTSIDE = "outside"
    """A request to another system."""
    IMPLICIT = "implicit"
    """Added by a framework, such as a join table that no model defines. Also a table that
    only a query names, in a source that defines its own."""


@dataclass(frozen=True, kw_only=True)
class Use:
    """A line that refers to an item."""

    path: str
    line: int
    symbol: str = ""
    """The id of the definition that the line is in. Empty in a file that is not code."""


@dataclass(frozen=True, kw_only=True)
class Guard:
    """Middleware, a dependency, a decorator or a filter that runs before a handler."""

    name: str
    symbol: str = ""
    """Empty if it comes from a library."""
    path: str
    line: int
    """Where it is attached."""


@dataclass(frozen=True, kw_only=True)
class BaseItem(Place):
    name: str
    context: Context = Context.APPLICATION
    framework: str = ""


@dataclass(frozen=True, kw_only=True)
class Endpoint(BaseItem):
    """Named as `POST /api/users/{id}`. Its place is where it is registered."""

    kind: Literal[Kind.ENDPOINT] = Kind.ENDPOINT
    method: str
    route: str
    """The full path, with parameters in braces."""
    handler: str = ""
    """For an anonymous handler, the definition around it. Empty if it was not found."""
    handler_lines: tuple[int, int] | None = None
    """The lines of an anonymous handler, in the file of `handler`."""
    guards: tuple[Guard, ...] = ()
    """In the order in which they run."""


@dataclass(frozen=True, kw_only=True)
class Request(BaseItem):
    """Named as the endpoint that it reaches, or else as it is written."""

    kind: Literal[Kind.REQUEST] = Kind.REQUEST
    method: str
    route: str
    host: str = ""
    caller: str = ""
    endpoint: str = ""
    """The name of the endpoint in this source that it reaches."""


@dataclass(frozen=True, kw_only=True)
class Column:
    name: str
    type: str = ""
    field: str = ""
    """Its name in the model."""
    is_primary: bool = False
    path: str
    line: int


@dataclass(frozen=True, kw_only=True)
class Relation:
    table: str
    """The other table's name."""
    column: str = ""
    """The foreign key. Empty for a many-to-many relation."""


@dataclass(frozen=True, kw_only=True)
class Table(BaseItem):
    """Named as in the database. Its place is its model, or else the statement that creates it."""

    kind: Literal[Kind.TABLE] = Kind.TABLE
    model: str = ""
    columns: tuple[Column, ...] = ()
    relations: tuple[Relation, ...] = ()
    reads: tuple[Use, ...] = ()
    writes: tuple[Use, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Setting(BaseItem):
    kind: Literal[Kind.VARIABLE, Kind.SETTING] = Kind.VARIABLE
    default: str | None = None
    """None if it has none, or is a secret."""
    is_secret: bool = False
    set_at: tuple[Use, ...] = ()
    reads: tuple[Use, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Command(BaseItem):
    """A way to run, test or migrate the application, or a job that runs in the background."""

    kind: Literal[Kind.COMMAND, Kind.JOB] = Kind.COMMAND
    purpose: str = ""
    """`run`, `test`, `migrate`, `build`, `lint` or `install`, where that is known."""
    runs: str = ""
    """The shell line behind it."""
    is_implied: bool = False
    """It is a tool's usual command, which its place does not spell out."""
    schedule: str = ""
    handler: str = ""


@dataclass(frozen=True, kw_only=True)
class Dependency(BaseItem):
    kind: Literal[Kind.DEPENDENCY] = Kind.DEPENDENCY
    wanted: str = ""
    """The version or range in the manifest."""
    version: str = ""
    """The version in the lock file."""
    is_for_development: bool = False


Item = Endpoint | Request | Table | Setting | Command | Dependency
_Item = TypeVar("_Item", bound=BaseItem)


@dataclass(frozen=True, kw_only=True)
class Gap:
    """Why the list of one kind may lack items."""

    kind: Kind
    reason: str
    path: str
    line: int = 1


@dataclass(frozen=True)
class Inventory(Sequence[Item]):
    items: tuple[Item, ...] = ()
    gaps: tuple[Gap, ...] = ()

    @property
    def is_whole(self) -> bool:
        return not self.gaps

    def of_kind(self, kind: Kind) -> "Inventory":
        items = tuple(item for item in self.items if item.kind is kind)
        return Inventory(items, tuple(gap for gap in self.gaps if gap.kind is kind))

    def of_type(self, item_type: type[_Item]) -> list[_Item]:
        return [item for item in self.items if isinstance(item, item_type)]

    @overload
    def __getitem__(self, at: int) -> Item: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Item]: ...
    def __getitem__(self, at: int | slice) -> Item | Sequence[Item]:
        return self.items[at]

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)
