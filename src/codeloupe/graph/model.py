"""The edges and entry points of a call graph. A symbol's id is `path::Qualified.name`."""

import json
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

from codeloupe.graph.gc_pause import collector_paused

MODULE_NAME = "<module>"
"""Stands for the code of a file that is in no definition."""

_Row = TypeVar("_Row")


def symbol_id(path: str, qualified: str = MODULE_NAME) -> str:
    return f"{path}::{qualified}"


def path_of(symbol: str) -> str:
    return symbol.partition("::")[0]


def qualified_name(symbol: str) -> str:
    return symbol.partition("::")[2]


def bare_name(symbol: str) -> str:
    return qualified_name(symbol).rpartition(".")[2]


class How(StrEnum):
    """The rule by which a call was resolved to its callee."""

    SCOPE = "same file"
    IMPORT = "import"
    PACKAGE = "package scope"
    OWN_TYPE = "own class"
    INHERITED = "inherited"
    SUPER = "super"
    TYPE = "receiver type"
    ARGUMENT = "argument type"
    CONSTRUCTOR = "constructor"
    PROPERTY = "property"
    INSTANCE = "creates instance"
    ALIAS = "by another name"
    INJECTED = "injected"
    GUARD = "guard"
    REQUEST = "request"
    READS = "reads"
    WRITES = "writes"
    CANDIDATE = "may be injected"
    OVERRIDE = "override"
    BASE = "declared base type"
    REFERENCE = "passed as a value"
    MENTION = "names the value"
    NAME = "guess by name"


POSSIBLE = frozenset({How.CANDIDATE, How.OVERRIDE, How.BASE, How.REFERENCE, How.MENTION, How.NAME})
WIRED = frozenset({How.INJECTED, How.GUARD, How.REQUEST, How.READS, How.WRITES})
"""What a framework or a database joins, and no call."""


class Call(NamedTuple):
    """`name`, as it is written on `line` of the caller's file, reaches `callee`."""

    caller: str
    callee: str
    name: str
    line: int
    how: How

    @property
    def possible(self) -> bool:
        """The call may reach this callee, but the source does not say that it does."""
        return self.how in POSSIBLE

    @property
    def path(self) -> str:
        return path_of(self.caller)


class Import(NamedTuple):
    """`line` of the file `path` imports or includes the file `target`."""

    path: str
    target: str
    line: int


class Inheritance(NamedTuple):
    """`child` extends or implements `base`; among methods, it overrides it."""

    child: str
    base: str


class EntryKind(StrEnum):
    MAIN = "main"
    SCRIPT = "console script"
    COMMAND = "command"
    ROUTE = "route"
    EXPORT = "export"


class EntryPoint(NamedTuple):
    """A way into the code. `path` and `line` show where it is registered or defined."""

    kind: EntryKind
    symbol: str
    label: str
    path: str
    line: int


class Field(NamedTuple):
    """A field of a type. It has an id as a symbol does, though it is none."""

    id: str
    line: int


class Unresolved(NamedTuple):
    """Calls of `name` in `caller` that may reach the source, and were not tied to a callee."""

    caller: str
    name: str
    calls: int


class Incomplete(NamedTuple):
    """A file in which calls may have been missed."""

    path: str
    reason: str
    names: tuple[str, ...] | None = None
    """The names of the source's symbols that the file mentions; None if it was not read."""


@dataclass(frozen=True, kw_only=True)
class Links:
    """Everything that ties the files of one source together, in a stable order."""

    calls: tuple[Call, ...] = ()
    """Every callee is a function. Possible calls are among them."""
    instantiations: tuple[Call, ...] = ()
    """Every callee is a type. Its constructor, if the source has one, is called in `calls`."""
    uses: tuple[Call, ...] = ()
    """Dependencies that are no call of that name, such as what is injected."""
    imports: tuple[Import, ...] = ()
    inheritance: tuple[Inheritance, ...] = ()
    overrides: tuple[Inheritance, ...] = ()
    entry_points: tuple[EntryPoint, ...] = ()
    fields: tuple[Field, ...] = ()
    unresolved: tuple[Unresolved, ...] = ()
    incomplete: tuple[Incomplete, ...] = ()


def encode_links(links: Links) -> bytes:
    """Columns of numbers over one table of values, since each id occurs many times."""
    numbers: dict[object, int] = {}

    def columns(rows: Iterable[Sequence[object]]) -> list[list[int]]:
        return [
            [numbers.setdefault(cell, len(numbers)) for cell in column]
            for column in zip(*rows, strict=True)
        ]

    tables = {name: columns(rows) for name, rows in vars(links).items()}
    return pack([list(numbers), tables])


@collector_paused()
def decode_links(data: bytes) -> Links:
    cells, tables = unpack(data)
    cells = [tuple(cell) if isinstance(cell, list) else cell for cell in cells]

    def rows(name: str, row: Callable[..., _Row], **enums: type[StrEnum]) -> tuple[_Row, ...]:
        columns = [[cells[number] for number in column] for column in tables[name]]
        if not columns:
            return ()
        for end, enum in enums.items():
            place = 0 if end == "first" else -1
            members = {member.value: member for member in enum}
            columns[place] = [members[cell] for cell in columns[place]]
        return tuple(map(row, *columns))

    return Links(
        calls=rows("calls", Call, last=How),
        instantiations=rows("instantiations", Call, last=How),
        uses=rows("uses", Call, last=How),
        imports=rows("imports", Import),
        inheritance=rows("inheritance", Inheritance),
        overrides=rows("overrides", Inheritance),
        entry_points=rows("entry_points", EntryPoint, first=EntryKind),
        fields=rows("fields", Field),
        unresolved=rows("unresolved", Unresolved),
        incomplete=rows("incomplete", Incomplete),
    )


def pack(value: object) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), level=1)


def unpack(data: bytes) -> Any:
    return json.loads(zlib.decompress(data))
