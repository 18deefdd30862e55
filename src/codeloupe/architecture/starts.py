"""Where work may begin, and how likely each place is to be one that matters."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from codeloupe.architecture.parts import common_folder
from codeloupe.architecture.prose import readme_of
from codeloupe.architecture.survey import FUNCTIONS, TYPES, Survey, folder_of, is_public
from codeloupe.architecture.triage import DOCUMENTATION
from codeloupe.architecture.vocabulary import is_driving
from codeloupe.evidence import Symbol
from codeloupe.graph.model import EntryKind, EntryPoint, bare_name

_WEIGHTS = {EntryKind.ROUTE: 16, EntryKind.COMMAND: 14, EntryKind.SCRIPT: 10, EntryKind.MAIN: 6}
_CALLED = re.compile(r"\b(\w+)\(")
_CALLED_ALONE = re.compile(r"[ `]([a-z_]\w+)\(")
_QUALIFIED = re.compile(r"[A-Z]\w+(?:\.|::)[a-z_]\w+")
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
    handlers = {e.symbol for e in survey.entries if e.kind in (EntryKind.ROUTE, EntryKind.COMMAND)}
    return len(handlers) >= 0.015 * len(survey.symbols)


def _order(start: Start) -> tuple[float, str, str]:
    return -start.weight, start.symbol, start.name


def _registered(survey: Survey) -> Iterator[Start]:
    is_product = is_application(survey)
    for entry in survey.entries:
        if entry.kind is EntryKind.EXPORT:
            continue
        weight: float = _WEIGHTS[entry.kind]
        if not is_product and entry.kind is not EntryKind.SCRIPT:
            weight /= 2 if entry.kind is EntryKind.COMMAND else 8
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
    exported = {e.symbol: e.label for e in survey.entries if e.kind is EntryKind.EXPORT}
    readme = readme_of(survey, "")
    shown = set(_CALLED.findall(survey.text(readme))) if readme else set()
    namesakes = Counter(symbol.name for symbol in survey.symbols.values())
    mentions = _mentions(survey)
    candidates = [s for s in survey.symbols.values() if _is_offered(s, _owner(survey, s))]
    tried = _scaled({s.id: survey.exercised[s.id] for s in candidates})
    taught = _scaled(
        {
            s.id: mentions[s.qualified] / (1 if "." in s.qualified else namesakes[s.name])
            for s in candidates
        }
    )
    bases = Counter(base for _, base in survey.links.overrides)
    plugged_in = {child for child, base in survey.links.overrides if bases[base] > 3}
    plugged_in |= {m.id for name in survey.alternatives for m in survey.members.get(name, ())}
    top = common_folder(survey.size)
    for symbol in candidates:
        name, owner = symbol.id, _owner(survey, symbol)
        weight = (
            1
            + (name in exported or bool(owner and owner.id in exported))
            + 2 * is_driving(symbol.name)
            + 2 * (symbol.name in shown) / namesakes[symbol.name] ** 0.5
            + 4 * tried[name]
            + 4 * taught[name]
            + 0.5 * bool(symbol.doc)
            + 1.5 * (folder_of(symbol.path) == top and owner is not None)
            + 14 * bool(owner and _SERVES.search(symbol.signature))
        )
        label = max(symbol.qualified, exported.get(name, ""), key=len)
        is_minor = name in plugged_in and folder_of(symbol.path) != top
        yield Start(weight / 2 if is_minor else weight, name, label, None)


def _mentions(survey: Survey) -> Counter[str]:
    """How often the manual names each `Type.method`, or calls each `function(`."""
    found: Counter[str] = Counter()
    for file in survey.triage.left_out:
        if file.reason == DOCUMENTATION and "release" not in file.path.lower():
            text = survey.text(file.path)
            found.update(name.replace("::", ".") for name in _QUALIFIED.findall(text))
            found.update(_CALLED_ALONE.findall(text))
    return found


def _scaled(counts: Mapping[str, float]) -> dict[str, float]:
    """From 0 to 1, so that only those near the top get much."""
    most = math.log1p(max([10, *counts.values()]))
    return {name: (math.log1p(count) / most) ** 2 for name, count in counts.items()}


def _owner(survey: Survey, symbol: Symbol) -> Symbol | None:
    return survey.symbols.get(symbol.id.rpartition(".")[0])


def _is_offered(symbol: Symbol, owner: Symbol | None) -> bool:
    if symbol.kind not in FUNCTIONS or not is_public(symbol) or symbol.name in _PLUMBING:
        return False
    if owner:
        return owner.kind in TYPES and is_public(owner)
    return symbol.qualified.count(".") < 2
