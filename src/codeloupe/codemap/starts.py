"""Where work may begin, and how likely each place is to be one that matters."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from codeloupe.codemap.model import Role
from codeloupe.codemap.parts import common_folder
from codeloupe.codemap.survey import (
    TYPES,
    Survey,
    exported_name,
    folder_of,
    is_async,
    is_public,
    owner_id,
    shown_name,
    stem_of,
)
from codeloupe.codemap.vocabulary import (
    MIDDLEWARE,
    concept_of,
    is_accessor,
    is_driving,
    is_test_tool,
)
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
_PLUMBING = frozenset({"constructor", "new", "default", "fmt", "from", "into", "drop", "clone"})
# Every list, map or string has such methods, so a call by one of these names points nowhere.
_EVERYWHERE = frozenset(
    """get set add append push pop update items keys values count join split concat format
    read write close""".split()  # noqa: SIM905
)


class Start(NamedTuple):
    weight: float
    symbol: str
    name: str
    entry: EntryPoint | None


def starts(survey: Survey) -> list[Start]:
    """The likeliest first."""
    registered = {start.symbol: start for start in sorted(_registered(survey), key=_order)[::-1]}
    offered = (start for start in _offered(survey) if start.symbol not in registered)
    return sorted([*registered.values(), *offered], key=_order)


def is_application(survey: Survey) -> bool:
    """A framework has a few routes and commands of its own, but they are not what it is for."""
    kinds = {EntryKind.ROUTE, EntryKind.COMMAND} if _is_program(survey) else {EntryKind.ROUTE}
    handlers = {entry.symbol for entry in survey.entries if entry.kind in kinds}
    return len(handlers) >= 0.015 * len(survey.symbols)


def _is_program(survey: Survey) -> bool:
    """A library that nothing starts may still define commands, for the programs that use it."""
    kinds = {entry.kind for entry in survey.entries}
    return EntryKind.EXPORT not in kinds or not kinds.isdisjoint((EntryKind.MAIN, EntryKind.SCRIPT))


def _order(start: Start) -> tuple[float, str, str]:
    return -start.weight, start.symbol, start.name


def _registered(survey: Survey) -> Iterator[Start]:
    is_product, is_program = is_application(survey), _is_program(survey)
    for entry in survey.entries:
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
        yield Start(
            weight if entry.symbol in survey.symbols else weight / 2, entry.symbol, name, entry
        )


def _offered(survey: Survey) -> Iterator[Start]:
    """Public functions, by how much the README, the manual, the tests and examples use them."""
    exported = {e.symbol: exported_name(e) for e in survey.entries if e.kind is EntryKind.EXPORT}
    candidates = [s for s in survey.symbols.values() if _is_offered(s, _owner(survey, s))]
    candidates = [s for s in candidates if not is_test_tool(s.id.removeprefix(survey.root))]
    candidates = [
        s for s in candidates if not _PROPERTY.match(survey.lines(s.path)[s.start_line - 1])
    ]
    namesakes = Counter(symbol.qualified for symbol in candidates)
    use = _use(survey, candidates)
    bases = Counter(base for _, base in survey.links.overrides)
    plugged_in = {child for child, base in survey.links.overrides if bases[base] > 3}
    plugged_in |= {m.id for name in survey.alternatives for m in survey.members.get(name, ())}
    top = common_folder(survey.size)
    is_product = is_application(survey)
    for symbol in candidates:
        name, owner = symbol.id, _owner(survey, symbol)
        weight = (
            1
            + (name in exported or bool(owner and owner.id in exported))
            + (1 if survey.exercised else 2) * is_driving(symbol.name)
            + use[name]
            + 0.5 * bool(symbol.doc)
            + 1.5 * (folder_of(symbol.path) == top and owner is not None)
            + (_serving(symbol, owner, is_product) if owner else 0)
        )
        label = max(shown_name(symbol), exported.get(name, ""), key=len)
        if owner and namesakes[symbol.qualified] > 1:
            label = f"{exported.get(owner.id, owner.qualified)}.{symbol.name}"
        is_minor = name in plugged_in and folder_of(symbol.path) != top
        is_minor |= _is_variant(survey, symbol, use) or (is_accessor(symbol.name) and not use[name])
        yield Start(weight / 2 if is_minor else weight, name, label, None)


def _serving(method: Symbol, owner: Symbol, is_product: bool) -> float:
    """A framework's story begins where a request arrives. An application's routes say more."""
    if not _SERVES.search(method.signature):
        return 0
    concept = concept_of(owner.name)
    if is_product or concept is MIDDLEWARE:
        return 3
    is_front = concept and concept.role in (Role.ORCHESTRATOR, Role.DISPATCHER)
    return (16 if is_front else 12) - 2 * is_async(method)


def _is_variant(survey: Survey, symbol: Symbol, use: Mapping[str, float]) -> bool:
    """As `BindUri` is of `Bind`, unless it is the one that people use."""
    return any(
        symbol.name.startswith(other.name) and use.get(other.id, -1) >= use[symbol.id]
        for other in survey.members.get(owner_id(symbol.id), ())
        if len(symbol.name) > len(other.name) > 3
    )


def _use(survey: Survey, symbols: Sequence[Symbol]) -> dict[str, float]:
    """From 0 to 11. A call by a bare name is shared out as the sure signs of use are."""
    readme = survey.readmes.get(survey.root)
    manual = "\n".join(map(survey.text, survey.manual))
    named = Counter(name.replace("::", ".") for name in _QUALIFIED.findall(manual))
    alone = Counter(_CALLED_ALONE.findall(manual))
    on_something = Counter(_CALLED_ON.findall(manual))
    in_readme = Counter(_CALLED.findall(survey.text(readme)) if readme else ())
    unresolved = (c for c in survey.links.unresolved if path_of(c.caller) in survey.showing_use)
    in_tests = Counter(call.name for call in unresolved)

    def surely(symbol: Symbol) -> int:
        return 1 + survey.exercised[symbol.id] + named[symbol.qualified]

    totals: Counter[str] = Counter()
    for symbol in survey.symbols.values():
        totals[symbol.name] += surely(symbol)
    tried, taught, shown = {}, {}, {}
    for s in symbols:
        share, is_method = surely(s) / totals[s.name], "." in s.qualified
        if s.name in _EVERYWHERE and is_method:
            share = 0
        tried[s.id] = survey.exercised[s.id] + in_tests[s.name] * share * is_method
        taught[s.id] = named[s.qualified] + (on_something if is_method else alone)[s.name] * share
        shown[s.id] = in_readme[s.name] * share
    tried, taught, shown = _scaled(tried), _scaled(taught), _scaled(shown, least=1)
    return {name: 4 * tried[name] + 4 * taught[name] + 3 * shown[name] for name in tried}


def _scaled(counts: Mapping[str, float], least: int = 10) -> dict[str, float]:
    """From 0 to 1, so that only those near the top get much."""
    most = math.log1p(max([least, *counts.values()]))
    return {name: (math.log1p(count) / most) ** 2 for name, count in counts.items()}


def _owner(survey: Survey, symbol: Symbol) -> Symbol | None:
    return survey.symbols.get(owner_id(symbol.id))


def _is_offered(symbol: Symbol, owner: Symbol | None) -> bool:
    if symbol.kind not in FUNCTION_KINDS or not is_public(symbol) or symbol.name in _PLUMBING:
        return False
    if owner:
        return owner.kind in TYPES and is_public(owner)
    return symbol.qualified.count(".") < 2
