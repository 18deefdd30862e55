"""A Go handler, taken out of the middleware that is wrapped around it."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.findings import guard as plain_guard
from codeloupe.inventory.frameworks.go.values import method_of, struct_of
from codeloupe.inventory.model import Guard

_CONVERSIONS = ("HandlerFunc", "WrapF", "WrapH", "WrapHandler", "StripPrefix")
_FILE_SERVERS = ("FileServer", "FileServerFS")
_MAX_WRAPPERS = 12


class Handler(NamedTuple):
    code: Code
    guards: list[Guard]
    stripped: Code | str = ""
    """The prefix that `http.StripPrefix` takes off on the way."""

    @property
    def is_files(self) -> bool:
        return self.code.resolve().name in _FILE_SERVERS


def guard(code: Code, at: Code | None = None) -> Guard:
    """Go names middleware with its package, as in `cors.Handler`."""
    found = plain_guard(code, at)
    package = code.receiver.text if code.receiver.is_name and code.receiver.origin else ""
    return replace(found, name=f"{package}.{found.name}") if package else found


def is_handler(code: Code) -> bool:
    """A function, or a call that makes or wraps one."""
    return code.file.project.remembered(_is_handler, code, False)


def _is_handler(code: Code) -> bool:
    value = code.resolve()
    if value.is_function or "Handler" in value.declared_type.name:
        return True
    if "Handler" in code.definition().declared_type.name or value.name in _FILE_SERVERS:
        return True
    return value.is_call and any(is_handler(each) for each in value.arguments)


def unwrapped(code: Code, is_router: Callable[[Code], bool]) -> Handler:
    guards: list[Guard] = []
    stripped: Code | str = ""
    for _ in range(_MAX_WRAPPERS):
        call = _expression(code)
        given = reversed(call.arguments if call.type == "call_expression" else [])
        inner = next((a for a in given if is_router(a) or is_handler(a)), None)
        if inner is None and (returned := _returned_router(call, is_router)):
            return returned._replace(guards=[*guards, *returned.guards], stripped=stripped)
        if inner is None or (is_router(call) and not is_router(inner)):
            break
        if call.name == "StripPrefix":
            stripped = call.argument(0)
        elif call.name in ("Then", "ThenFunc"):
            guards += _alice_chain(call.receiver)
        elif call.name not in _CONVERSIONS and not call.definition().is_class:
            guards.append(guard(call.callee))
        code = inner
    owner = code.absent if is_router(code) else struct_of(code)
    return Handler((owner and method_of(owner, "ServeHTTP")) or code, guards, stripped)


def _expression(code: Code) -> Code:
    """What a variable is given, without looking into the functions that it calls."""
    for _ in range(_MAX_WRAPPERS):
        found = code.absent if code.is_call else code.definition()
        given = [found.value] if found.value else found.passed()
        if len(given) != 1:
            break
        code = given[0]
    return code


def _returned_router(call: Code, is_router: Callable[[Code], bool]) -> Handler | None:
    """The router that a function of the source makes, wraps and returns."""
    results = call.definition().returns if call.is_call else []
    if not results:
        return None
    result = results[-1].child(0) if results[-1].type == "expression_list" else results[-1]
    found = call.file.project.remembered(_unwrapped, (result, is_router), None)
    return found if found and is_router(found.code) else None


def _unwrapped(wanted: tuple[Code, Callable[[Code], bool]]) -> Handler | None:
    return unwrapped(*wanted)


def _alice_chain(code: Code) -> list[Guard]:
    call = code.resolve()
    before = _alice_chain(call.receiver) if call.name == "Append" else []
    return [*before, *map(guard, call.arguments)]
