"""A flow, its start and its steps. Each start and each step is a place."""

from dataclasses import dataclass
from enum import StrEnum

from codeloupe.evidence import Place, Symbol
from codeloupe.graph.model import MODULE_NAME, qualified_name
from codeloupe.inventory.model import Command, Endpoint, Request


class StartKind(StrEnum):
    ENDPOINT = "endpoint"
    COMMAND = "command"
    JOB = "job"
    MAIN = "main"
    HANDLER = "handler"
    """A button, a form or a function of a front end that leads to a request."""
    REQUEST = "request"
    DEFINITION = "definition"


@dataclass(frozen=True, kw_only=True)
class Start(Place):
    name: str
    kind: StartKind
    symbol: str
    """The id of its handler. For an anonymous one, that of the definition around it."""


class StepKind(StrEnum):
    GUARD = "guard"
    CALL = "call"
    REQUEST = "request"
    ENDPOINT = "endpoint"
    READ = "table read"
    WRITE = "table write"
    OUTSIDE = "outside call"
    JOB = "job"


@dataclass(frozen=True, kw_only=True)
class Step(Place):
    """Its place is the line on which it is written. It is part of the last step less deep."""

    depth: int
    kind: StepKind
    caller: str
    callee: str = ""
    """A symbol id. Empty for what is not in the sources."""
    call: str
    """As it is written, without its arguments: `owners.save`."""
    target: str = ""
    """The endpoint, library or job that it reaches, or its tables with commas between."""
    possible: bool = False
    """The source allows it, and does not say that it happens."""

    @property
    def is_request(self) -> bool:
        """Also to another system, where the target is a method and an address."""
        return self.kind is StepKind.REQUEST or (
            self.kind is StepKind.OUTSIDE and " " in self.target
        )

    @property
    def reaches(self) -> str:
        """The name of what it reaches, unless the call already says it."""
        name = self.target or qualified_name(self.callee)
        is_said = f".{self.call}".endswith(f".{name}") and not self.target
        is_plain = self.kind is StepKind.CALL and self.callee == self.caller
        return "" if is_said or is_plain or name in (self.call, MODULE_NAME) else name


@dataclass(frozen=True, kw_only=True)
class Flow:
    start: Start
    steps: tuple[Step, ...]
    """In order of execution. Every branch is shown, and no definition twice."""
    gaps: tuple[str, ...] = ()
    """Why steps may be missing."""

    @property
    def is_whole(self) -> bool:
        return not self.gaps


def start_of(item: Endpoint | Request | Command | Symbol) -> Start:
    if isinstance(item, Symbol):
        name, kind, symbol = item.qualified, StartKind.DEFINITION, item.id
    else:
        name, kind = item.name, StartKind(item.kind)
        symbol = item.caller if isinstance(item, Request) else item.handler
    return Start(
        source=item.source,
        path=item.path,
        start_line=item.start_line,
        end_line=item.end_line,
        name=name,
        kind=kind,
        symbol=symbol,
    )
