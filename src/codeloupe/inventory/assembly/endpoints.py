"""Endpoints: each route under every chain of mounts that leads to it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from codeloupe.inventory.assembly.found import Found
from codeloupe.inventory.assembly.places import context_of, place
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.findings import (
    ANONYMOUS,
    Middleware,
    Mount,
    Route,
    Router,
    Text,
    Where,
    gap,
)
from codeloupe.inventory.model import Context, Endpoint, Gap, Guard, Kind
from codeloupe.inventory.paths import joined, normalised

_MAX_CHAINS = 64


class _Position(NamedTuple):
    """A route as one router sees it."""

    path: str
    guards: tuple[Guard, ...]
    at: Where
    """What registers it, or its router, with this router."""
    reached_by: Sequence[Code]
    is_test: bool = False

    def precedes(self, guard: Guard) -> bool:
        """Judged in the function that attaches the guard, or else in its file."""
        places = [each for each in (self.at, *self.reached_by) if each.path == guard.path]
        beside = (each for each in places if _shares_function(each, guard.line))
        return bool(places) and next(beside, places[0]).line < guard.line


def _shares_function(at: Where, line: int) -> bool:
    if not isinstance(at, Code):
        return True
    function = at.enclosing_function or at.file.root
    return function.start_line <= line <= function.end_line


def assemble(found: Found) -> Iterator[Endpoint | Gap]:
    tree = _Routers(found)
    for framework, route in found.named(Route):
        path = tree.text(route.path, route.at)
        if isinstance(route.path, Code) and route.path.pieces() == (route.path,):
            continue  # nothing is known of its path, and the gap says so
        path = "" if route.bare_prefix and path == "/" else path
        start = _Position(path, tuple(route.guards), route.at, route.reached_by)
        positions = list(tree.outermost(route.router, start, ()))
        # A test that mounts the application's router adds no endpoint to it.
        for position in [each for each in positions if not each.is_test] or positions:
            yield from _endpoints(framework, route, position)
    yield from tree.gaps


def _endpoints(framework: str, route: Route, position: _Position) -> Iterator[Endpoint]:
    full = normalised(position.path)
    handler, lines = _handler(route.handler, route.at)
    guards = tuple(g for g in position.guards if not g.name.startswith(route.exempt_from))
    for method in dict.fromkeys(method.upper() for method in route.methods):
        yield Endpoint(
            **place(route.at),
            name=f"{method} {full}",
            context=route.context or context_of(route.at.path),
            framework=route.framework or framework,
            method=method,
            route=full,
            handler=handler,
            handler_lines=lines,
            guards=_distinct(guards),
        )


def _distinct(guards: tuple[Guard, ...]) -> tuple[Guard, ...]:
    """A guard that is attached at several levels counts where it first runs."""
    first: dict[Hashable, Guard] = {}
    for guard in guards:
        first.setdefault(guard if guard.name == ANONYMOUS else (guard.name, guard.symbol), guard)
    return tuple(first.values())


def _handler(written: Code | str, at: Where) -> tuple[str, tuple[int, int] | None]:
    if isinstance(written, str):
        return written, None
    candidates = (written.definition(), written.definition().value, written.resolve())
    found = next((code for code in candidates if code.is_function or code.is_class), None)
    if found is None:
        return "", None
    holder = found.parent if found.assignment or found.parent.type == "pair" else found
    is_named = found.symbol != holder.parent.symbol
    if is_named and holder is found and not found.name:
        # It has the symbol of a variable, which may hold a whole router or a table of routes.
        around = (
            code for code in found.ancestors() if not code.is_call and not code.parent.is_call
        )
        variable = next(around, found.absent)
        is_named = bool(variable.target) and not (isinstance(at, Code) and variable.contains(at))
    return found.symbol, None if is_named else (found.start_line, found.end_line)


class _Routers:
    def __init__(self, found: Found) -> None:
        self.gaps: list[Gap] = []
        self._routers = {router.key: router for router in found.of(Router)}
        self._mounts: dict[Hashable, list[Mount]] = defaultdict(list)
        for mount in found.of(Mount):
            self._mounts[mount.child].append(mount)
        self._middleware: dict[Hashable, list[Middleware]] = defaultdict(list)
        for middleware in found.of(Middleware):
            self._middleware[middleware.router].append(middleware)

    def text(self, text: Text, at: Where) -> str:
        if isinstance(text, str):
            return text
        if text and text.string() is None:
            self._gap(f"The path `{text.text[:80]}` is computed when the program runs.", at)
        return text.template()

    def outermost(
        self, key: Hashable, inner: _Position, below: tuple[Hashable, ...]
    ) -> Iterator[_Position]:
        router = self._routers.get(key) or Router(key=key)
        guards = (*router.guards, *self._running(key, inner), *inner.guards)
        made_at = key if isinstance(key, Code) else inner.at
        path = joined(self.text(router.prefix, made_at), inner.path)
        mounts = [m for m in self._mounts_of(key) if m.parent not in (*below, key)]
        if not mounts:
            if router.needs_mount:
                reason = (
                    "No place that mounts this router was found, so its paths may lack a prefix."
                )
                self._gap(reason, made_at)
            yield inner._replace(path=path, guards=guards)
        count = 0
        for mount in mounts:
            prefix = self.text(mount.prefix, mount.at)
            position = _Position(
                joined(prefix, inner.path if mount.replaces_prefix else path),
                (*mount.guards, *guards),
                mount.at,
                mount.reached_by,
                inner.is_test or context_of(mount.at.path) is Context.TEST,
            )
            for outer in self.outermost(mount.parent, position, (*below, key)):
                if (count := count + 1) > _MAX_CHAINS:
                    self._gap("This router is mounted in too many ways to list.", made_at)
                    return
                yield outer

    def _mounts_of(self, key: Hashable) -> list[Mount]:
        if key not in self._mounts and isinstance(key, Code) and key.is_parameter:
            self._mounts[key] = [Mount(parent=a.resolve(), child=key, at=a) for a in key.passed()]
        return self._mounts.get(key, [])

    def _running(self, key: Hashable, inner: _Position) -> Iterator[Guard]:
        for each in self._middleware.get(key, ()):
            is_late = each.only_later and inner.precedes(each.guard)
            folder = normalised(f"{each.prefix}/")
            if normalised(f"{inner.path}/").startswith(folder) and not is_late:
                yield each.guard

    def _gap(self, reason: str, at: Where) -> None:
        self.gaps.append(gap(Kind.ENDPOINT, reason, at))
