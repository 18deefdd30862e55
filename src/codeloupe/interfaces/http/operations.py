"""A route as a value, from which both its endpoint and its documentation are made."""

import inspect
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_type_hints

from pydantic import BaseModel

from codeloupe.app.application import Application
from codeloupe.interfaces.http.ingests import Ingests
from codeloupe.workbench import Workbench, services_of

PREFIX = "/api"

Method = Literal["GET", "POST"]
_Handler = TypeVar("_Handler", bound=Callable[..., object])


@dataclass(frozen=True)
class Call:
    """What a handler works with."""

    workbench: Callable[[], Workbench]
    ingests: Ingests
    hung_up: threading.Event

    @property
    def bench(self) -> Workbench:
        return self.workbench()

    @property
    def services(self) -> Application:
        return services_of(self.bench)


@dataclass(frozen=True)
class Events:
    """The shape of each kind of server-sent event."""

    shapes: dict[str, type[BaseModel]]


@dataclass(frozen=True)
class Operation:
    method: Method
    path: str
    gives: Any
    """The shape of the result, or `Events`."""
    handler: Callable[[Call, Any], Any]
    in_query: bool
    """Whether what is not in the path is taken from the query."""

    @property
    def name(self) -> str:
        return self.handler.__name__

    @property
    def description(self) -> str:
        return " ".join((inspect.getdoc(self.handler) or "").split())

    @property
    def takes(self) -> type[BaseModel]:
        shape: type[BaseModel] = list(get_type_hints(self.handler).values())[1]
        return shape

    @property
    def in_path(self) -> list[str]:
        return re.findall(r"\{(\w+)\}", self.path)


class Operations(list[Operation]):
    def add(
        self, method: Method, path: str, gives: Any, in_query: bool = False
    ) -> Callable[[_Handler], _Handler]:
        def register(handler: _Handler) -> _Handler:
            self.append(Operation(method, path, gives, handler, in_query or method == "GET"))
            return handler

        return register
