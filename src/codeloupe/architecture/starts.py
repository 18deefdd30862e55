"""Where work may begin, and how likely each place is to be one that matters."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from codeloupe.architecture.parts import common_folder
from codeloupe.architecture.survey import (
    FUNCTIONS,
    TYPES,
    Survey,
    exported_name,
    folder_of,
    is_public,
    shown_name,
)
from codeloupe.architecture.triage import DOCUMENTATION
from codeloupe.architecture.vocabulary import is_driving
from codeloupe.evidence import Symbol
from codeloupe.graph.model import EntryKind, EntryPoint, How, bare_name

_WEIGHTS = {EntryKind.ROUTE: 16, EntryKind.COMMAND: 14, EntryKind.SCRIPT: 10, EntryKind.MAIN: 6}
_CALLED = re.compile(r"\b(\w+)\(")
_CALLED_ALONE = re.compile(r"[ `]([a-z_]\w+)\(")
_QUALIFIED = re.compile(r"\b[A-Z]\w+(?:\.|::)[a-z_]\w+")
# The signatures that WSGI, ASGI, Rack and Go's net/http call for each request.
_SERVES = re.compile(r"__call__.*(?:start_response|receive)|\bcall\(env\)|\bServeHTTP\(", re.DOTALL)
_PLUMBING = frozenset({"constructor", "new", "default", "fmt", "from", "into", "drop", "clone"})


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
        if not is_product and entry.kind is not EntryKind.SCRIPT:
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
    readme = survey.readmes.get(survey.root)
    in_readme = Counter(_CALLED.findall(survey.text(readme)) if readme else ())
    share, mentions = _shares(survey, candidates), _mentions(survey)
    tried = _scaled({s.id: survey.exercised[s.id] for s in candidates})
    shown = _scaled({s.id: in_readme[s.name] * share[s.id] for s in candidates}, least=1)
    taught = _scaled(
        {
            s.id: mentions[s.qualified] * (1 if "." in s.qualified else share[s.id])
            for s in candidates
        }
    )
    bases = Counter(base for _, base in survey.links.overrides)
    plugged_in = {child for child, base in survey.links.overrides if bases[base] > 3}
    plugged_in |= {m.id for name in survey.alternatives for m in survey.members.get(name, ())}
    top = common_folder(survey.size)
    serving = {s.id for s in candidates if _owner(survey, s) and _SERVES.search(s.signature)}
    yield from _behind_middleware(survey, serving)
    for symbol in candidates:
        name, owner = symbol.id, _owner(survey, symbol)
        weight = (
            1
            + (name in exported or bool(owner and owner.id in exported))
            + 2 * is_driving(symbol.name)
            + 3 * shown[name]
            + 4 * tried[name]
            + 4 * taught[name]
            + 0.5 * bool(symbol.doc)
            + 1.5 * (folder_of(symbol.path) == top and owner is not None)
            + (13 if "async " in symbol.signature else 14) * (name in serving)
        )
        label = max(shown_name(symbol), exported.get(name, ""), key=len)
        is_minor = name in plugged_in and folder_of(symbol.path) != top
        yield Start(weight / 2 if is_minor else weight, name, label, None)


def _behind_middleware(survey: Survey, serving: set[str]) -> Iterator[Start]:
    """A server hands its innermost handler to a chain of middleware, so no call leads to it."""
    graph = survey.graph.calls
    reached = (callee.id for name in sorted(serving) for callee in graph.callees(name))
    for owner in dict.fromkeys(name.rpartition(".")[0] for name in reached):
        for method in survey.members.get(owner, ()):
            if is_driving(method.name) and not is_public(method):
                uses = {c.call.how for c in graph.callers(method.id) if c.call.path in survey.size}
                if uses == {How.REFERENCE}:
                    weight = 11 if "async " in method.signature else 12
                    yield Start(weight, method.id, method.qualified, None)


def _shares(survey: Survey, symbols: Sequence[Symbol]) -> dict[str, float]:
    """How likely each is to be the one meant by its bare name: as likely as it is to be called."""
    totals: Counter[str] = Counter()
    for symbol in survey.symbols.values():
        totals[symbol.name] += 1 + survey.exercised[symbol.id]
    return {s.id: (1 + survey.exercised[s.id]) / totals[s.name] for s in symbols}


def _mentions(survey: Survey) -> Counter[str]:
    """How often the manual names each `Type.method`, or calls each `function(`."""
    found: Counter[str] = Counter()
    for file in survey.triage.left_out:
        if file.reason == DOCUMENTATION and "release" not in file.path.lower():
            text = survey.text(file.path)
            found.update(name.replace("::", ".") for name in _QUALIFIED.findall(text))
            found.update(_CALLED_ALONE.findall(text))
    return found


def _scaled(counts: Mapping[str, float], least: int = 10) -> dict[str, float]:
    """From 0 to 1, so that only those near the top get much."""
    most = math.log1p(max([least, *counts.values()]))
    return {name: (math.log1p(count) / most) ** 2 for name, count in counts.items()}


def _owner(survey: Survey, symbol: Symbol) -> Symbol | None:
    return survey.symbols.get(symbol.id.rpartition(".")[0])


def _is_offered(symbol: Symbol, owner: Symbol | None) -> bool:
    if symbol.kind not in FUNCTIONS or not is_public(symbol) or symbol.name in _PLUMBING:
        return False
    if owner:
        return owner.kind in TYPES and is_public(owner)
    return symbol.qualified.count(".") < 2
