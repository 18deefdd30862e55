"""Ranks the places where a workflow may start: routes, commands and public functions."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from codeloupe.codemap.analysis.code_index import (
    HANDLER_SHARE,
    TYPES,
    CodeIndex,
    exported_name,
    folder_of,
    is_async,
    is_public,
    owner_id,
    shown_name,
    stem_of,
)
from codeloupe.codemap.analysis.conventions import (
    MIDDLEWARE,
    WORDS,
    concept_of,
    is_accessor,
    is_run_verb,
    is_test_tool,
)
from codeloupe.codemap.analysis.elements import common_folder
from codeloupe.codemap.model import Role
from codeloupe.evidence import Symbol
from codeloupe.graph.model import EntryKind, EntryPoint, bare_name, path_of
from codeloupe.tools.symbols import FUNCTION_KINDS

_WEIGHTS = {EntryKind.ROUTE: 16, EntryKind.COMMAND: 14, EntryKind.SCRIPT: 10, EntryKind.MAIN: 6}
_CALLED = re.compile(r"\b(\w+)\(")
_CALLED_ALONE = re.compile(r"[ `]([a-z_]\w+)\(")
_CALLED_ON = re.compile(r"\.(\w+)\(")
_PROPERTY = re.compile(r"\s*(?:@[\w.]*property|get \w+\()")
_QUALIFIED = re.compile(r"\b[A-Z]\w+(?:\.|::)[a-z_]\w+")
# The signatures that WSGI, ASGI, Rack and Go's net/http call for each request.
_SERVES = re.compile(r"__call__.*(?:start_response|receive)|\bcall\(env\)|\bServeHTTP\(", re.DOTALL)


class RankedEntry(NamedTuple):
    """A place to start. `entry` is None for a public function that nothing registers."""

    weight: float
    symbol: str
    name: str
    entry: EntryPoint | None


def ranked_entries(index: CodeIndex) -> list[RankedEntry]:
    """The most important first."""
    registered = {start.symbol: start for start in sorted(_registered(index), key=_order)[::-1]}
    offered = (start for start in _public_functions(index) if start.symbol not in registered)
    return sorted([*registered.values(), *offered], key=_order)


def is_application(index: CodeIndex) -> bool:
    """Whether routes and commands are a large enough share of it. A framework has a few too."""
    kinds = {EntryKind.ROUTE, EntryKind.COMMAND} if _is_program(index) else {EntryKind.ROUTE}
    handlers = {entry.symbol for entry in index.entries if entry.kind in kinds}
    return index.serves_routes or len(handlers) >= HANDLER_SHARE * len(index.symbols)


def _is_program(index: CodeIndex) -> bool:
    """False for a library, which exports names and has no main function or script."""
    kinds = {entry.kind for entry in index.entries}
    return EntryKind.EXPORT not in kinds or not kinds.isdisjoint((EntryKind.MAIN, EntryKind.SCRIPT))


def _order(start: RankedEntry) -> tuple[float, str, str]:
    return -start.weight, start.symbol, start.name


def _registered(index: CodeIndex) -> Iterator[RankedEntry]:
    is_product, is_program = is_application(index), _is_program(index)
    for entry in index.entries:
        if entry.kind is EntryKind.EXPORT:
            continue
        weight: float = _WEIGHTS[entry.kind]
        if entry.kind is EntryKind.MAIN and stem_of(entry.path) == "main":
            weight = _WEIGHTS[EntryKind.SCRIPT]  # a program, and no module that can also be run
        elif not is_product and entry.kind is not EntryKind.SCRIPT:
            weight /= 2 if entry.kind is EntryKind.COMMAND and is_program else 8
        if entry.label.startswith("GET "):  # reading tells less about a system than changing
            weight *= 0.8
        name = {EntryKind.ROUTE: entry.label, EntryKind.MAIN: f"Run {entry.path}"}.get(
            entry.kind, f"Command {entry.label or bare_name(entry.symbol)}"
        )
        yield RankedEntry(
            weight if entry.symbol in index.symbols else weight / 2, entry.symbol, name, entry
        )


def _public_functions(index: CodeIndex) -> Iterator[RankedEntry]:
    """Public functions, by how much the README, the manual, the tests and examples use them."""
    exported = {e.symbol: exported_name(e) for e in index.entries if e.kind is EntryKind.EXPORT}
    candidates = [s for s in index.symbols.values() if _is_public_function(s, _owner(index, s))]
    candidates = [s for s in candidates if not is_test_tool(s.id.removeprefix(index.root))]
    candidates = [
        s for s in candidates if not _PROPERTY.match(index.lines(s.path)[s.start_line - 1])
    ]
    namesakes = Counter(symbol.qualified for symbol in candidates)
    use = _usage_scores(index, candidates)
    bases = Counter(base for _, base in index.links.overrides)
    plugged_in = {child for child, base in index.links.overrides if bases[base] > 3}
    plugged_in |= {m.id for name in index.alternatives for m in index.members.get(name, ())}
    top = common_folder(index.size)
    is_product = is_application(index)
    for symbol in candidates:
        name, owner = symbol.id, _owner(index, symbol)
        weight = (
            1
            + (name in exported or bool(owner and owner.id in exported))
            + (1 if index.test_calls else 2) * is_run_verb(symbol.name)
            + use[name]
            + 0.5 * bool(symbol.doc)
            + 1.5 * (folder_of(symbol.path) == top and owner is not None)
            + (_request_handler_bonus(symbol, owner, is_product) if owner else 0)
        )
        label = max(shown_name(symbol), exported.get(name, ""), key=len)
        if owner and namesakes[symbol.qualified] > 1:
            label = f"{exported.get(owner.id, owner.qualified)}.{symbol.name}"
        is_minor = name in plugged_in and folder_of(symbol.path) != top
        is_minor |= _is_variant(index, symbol, use) or (is_accessor(symbol.name) and not use[name])
        yield RankedEntry(weight / 2 if is_minor else weight, name, label, None)


def _request_handler_bonus(method: Symbol, owner: Symbol, is_product: bool) -> float:
    """Favour the method that a server calls for each request, above all in a framework."""
    if not _SERVES.search(method.signature):
        return 0
    concept = concept_of(owner.name)
    if is_product or concept is MIDDLEWARE:
        return 3
    is_front = concept and concept.role in (Role.ORCHESTRATOR, Role.DISPATCHER)
    return (16 if is_front else 12) - 2 * is_async(method)


def _is_variant(index: CodeIndex, symbol: Symbol, use: Mapping[str, float]) -> bool:
    """Whether it is a less used variant of a sibling, as `BindUri` is of `Bind`."""
    return any(
        symbol.name.startswith(other.name) and use.get(other.id, -1) >= use[symbol.id]
        for other in index.members.get(owner_id(symbol.id), ())
        if len(symbol.name) > len(other.name) > 3
    )


def _usage_scores(index: CodeIndex, symbols: Sequence[Symbol]) -> dict[str, float]:
    """From 0 to 11. Calls by a bare name are shared in proportion to the resolved calls."""
    readme = index.readmes.get(index.root)
    manual = "\n".join(map(index.text, index.manual))
    named = Counter(name.replace("::", ".") for name in _QUALIFIED.findall(manual))
    alone = Counter(_CALLED_ALONE.findall(manual))
    on_something = Counter(_CALLED_ON.findall(manual))
    in_readme = Counter(_CALLED.findall(index.text(readme)) if readme else ())
    unresolved = (
        c for c in index.links.unresolved if path_of(c.caller) in index.tests_and_examples
    )
    in_tests = Counter(call.name for call in unresolved)

    def surely(symbol: Symbol) -> int:
        return 1 + index.test_calls[symbol.id] + named[symbol.qualified]

    totals: Counter[str] = Counter()
    for symbol in index.symbols.values():
        totals[symbol.name] += surely(symbol)
    tried, taught, shown = {}, {}, {}
    for s in symbols:
        share, is_method = surely(s) / totals[s.name], "." in s.qualified
        if s.name in WORDS["builtin_methods"] and is_method:
            share = 0
        tried[s.id] = index.test_calls[s.id] + in_tests[s.name] * share * is_method
        taught[s.id] = named[s.qualified] + (on_something if is_method else alone)[s.name] * share
        shown[s.id] = in_readme[s.name] * share
    tried, taught, shown = _scaled(tried), _scaled(taught), _scaled(shown, least=1)
    return {name: 4 * tried[name] + 4 * taught[name] + 3 * shown[name] for name in tried}


def _scaled(counts: Mapping[str, float], least: int = 10) -> dict[str, float]:
    """From 0 to 1, so that only those near the top get much."""
    most = math.log1p(max([least, *counts.values()]))
    return {name: (math.log1p(count) / most) ** 2 for name, count in counts.items()}


def _owner(index: CodeIndex, symbol: Symbol) -> Symbol | None:
    return index.symbols.get(owner_id(symbol.id))


def _is_public_function(symbol: Symbol, owner: Symbol | None) -> bool:
    if (
        symbol.kind not in FUNCTION_KINDS
        or not is_public(symbol)
        or symbol.name in WORDS["boilerplate_methods"]
    ):
        return False
    if owner:
        return owner.kind in TYPES and is_public(owner)
    return symbol.qualified.count(".") < 2
