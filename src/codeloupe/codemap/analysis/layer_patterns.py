"""Recognises an element's pattern (API, registry or workflow) and plans the layer under it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from codeloupe.codemap.analysis.code_index import TYPES, CodeIndex, EdgeKind, is_public, owner_id
from codeloupe.codemap.analysis.display_names import capitalised, name_of_root
from codeloupe.codemap.analysis.elements import (
    STEPS,
    Boundary,
    Element,
    TypeFamily,
    by_rank,
    divide,
    extent,
    family_in,
    is_index_file,
    of_symbol,
    of_symbols,
    size_of,
    top_level,
)
from codeloupe.codemap.analysis.resources import READS, WRITES, Resource, capped
from codeloupe.codemap.analysis.web_ties import resource_path
from codeloupe.codemap.model import NodeType, Pattern, Workflow
from codeloupe.evidence import Symbol
from codeloupe.graph.model import Call, EntryKind, EntryPoint, How
from codeloupe.text.markdown import code_span
from codeloupe.text.wording import counted
from codeloupe.tools.symbols import FUNCTION_KINDS

MOST_NODES = 16
_FEWEST = 3
_SMALL = 12
_REST = "The rest"
_USER_BANDS = {WRITES: "Writes it", READS: "Reads it"}
_HANDLED = (EntryKind.ROUTE, EntryKind.COMMAND)
_BRACKET = re.compile(r"[()]")

Bands = list[tuple[str, Element]]
"""Each element with its band, which is empty where its dependencies are to decide."""


@dataclass(frozen=True)
class LayerPlan:
    pattern: Pattern
    reason: str
    bands: Sequence[tuple[str, Element | Resource]]


class LayerPlanner:
    """Nothing is dropped from a layer: what does not fit goes into one more node."""

    def __init__(self, index: CodeIndex, workflows: Sequence[Workflow]) -> None:
        self._index = index
        self._workflows = workflows

    def plan(self, element: Element | Resource, visited: Sequence[str]) -> LayerPlan:
        if isinstance(element, Resource):
            return self._parts(element) if element.parts else self._users(element)
        if element.parts:
            reason = "Its components, with those that use the others on top."
            return LayerPlan(Pattern.NONE, reason, [("", part) for part in element.parts])
        definition = element.definition
        if definition and element.type is NodeType.FUNCTION:
            return self._calls(definition, visited)
        if definition:
            members = self._index.members.get(definition.id, [])
            members = [member for member in members if member.id not in visited]
            if not members:
                return self._subtypes(definition, visited)
            element = of_symbols(element.id, element.name, members)
        family = family_in(self._index, element)
        return (
            self._api(element)
            or (self._registry(element, family) if family else None)
            or self._workflow(element)
            or self._plain(element)
        )

    def _parts(self, resource: Resource) -> LayerPlan:
        parts = capped(f"{resource.id}#more", resource.parts, MOST_NODES)
        if parts[0].table:
            reason = f"Its {counted(len(resource.parts), 'table')}. An arrow is a relation."
            return LayerPlan(Pattern.NONE, reason, [("Tables", part) for part in parts])
        return LayerPlan(Pattern.NONE, "What had no room above.", [(_REST, p) for p in parts])

    def _users(self, resource: Resource) -> LayerPlan:
        """The code that reaches a table or a service. A writer is not listed again as a reader."""
        known = self._index.symbols
        users: dict[str, tuple[str, Element]] = {}
        for access in resource.accesses:
            symbol = known.get(access.symbol)
            user = of_symbol(symbol) if symbol else self._of_files(access.path, [access.path])
            users.setdefault(user.id, (_USER_BANDS.get(access.verb, "Uses it"), user))
        bands = list(users.values())
        if len(bands) > MOST_NODES:
            rest = [user for _, user in bands[MOST_NODES - 1 :]]
            files = tuple(sorted({user.files[0] for user in rest}))
            symbols = tuple(symbol for user in rest for symbol in user.symbols)
            more = Element(f"{resource.id}#more", f"{len(rest):,} more", NodeType.GROUP, files)
            is_defined = len(symbols) == len(rest)
            bands[MOST_NODES - 1 :] = [(_REST, replace(more, symbols=symbols * is_defined))]
        reason = "The code that uses it." if bands else "No code was seen to use it."
        return LayerPlan(Pattern.NONE, reason, bands)

    def _calls(self, function: Symbol, visited: Sequence[str]) -> LayerPlan:
        known = self._index.symbols
        calls = self._index.calls_from.get(function.id, [])
        calls = [c for c in calls if not c.possible or c.how is How.REFERENCE]
        names = [call.callee for call in sorted(calls, key=self._call_order)]
        edges = (edge for edge in self._index.uses[function.path] if edge.user == function.id)
        names += [edge.used for edge in edges if edge.kind is EdgeKind.REQUESTS]
        names += [inner.id for inner in self._index.members.get(function.id, ())]
        steps = [known[n] for n in dict.fromkeys(names) if n in known and n not in visited]
        created = {step.id for step in steps if step.kind in TYPES}
        steps = [step for step in steps if owner_id(step.id) not in created]
        if not steps:
            return LayerPlan(Pattern.NONE, "It calls nothing further in this source.", [])
        reason = f"It uses {counted(len(steps), 'definition')}, shown in the order of its lines."
        bands = self._capped(function.id, STEPS, steps)
        return LayerPlan(Pattern.WORKFLOW if len(steps) > 1 else Pattern.NONE, reason, bands)

    def _call_order(self, call: Call) -> tuple[int, int, str]:
        """A sort key. On one line, the call whose bracket closes first is made first."""
        text = self._index.excerpt(call.path, call.line).text
        depth, start = 0, text.find(f"{call.name.rpartition('.')[2]}(")
        for bracket in _BRACKET.finditer(text, max(start, 0)):
            if not (depth := depth + (1 if bracket[0] == "(" else -1)):
                return call.line, bracket.end(), call.callee
        return call.line, len(text) + 1, call.callee

    def _subtypes(self, base: Symbol, visited: Sequence[str]) -> LayerPlan:
        names = [name for name in self._index.subtypes.get(base.id, ()) if name not in visited]
        if not names:
            return LayerPlan(Pattern.NONE, "It has nothing further to open.", [])
        children = by_rank(self._index, (self._index.symbols[name] for name in names))
        reason = f"{code_span(base.name)} has {counted(len(children), 'implementation')}."
        return LayerPlan(
            Pattern.REGISTRY, reason, self._capped(base.id, "Implementations", children)
        )

    def _api(self, element: Element) -> LayerPlan | None:
        if element.id.endswith("#definitions"):
            return None  # it holds the classes of the handlers that the layer above has shown
        boundary = Boundary(self._index, element)
        entries: dict[str, EntryPoint] = {}
        for entry in boundary.entries():
            if entry.kind in _HANDLED:
                entries.setdefault(entry.symbol, entry)
        entries = {name: e for name, e in entries.items() if name in self._index.symbols}
        if len(entries) < _FEWEST or len(boundary.symbols) > 25 * len(entries):
            return None
        groups: dict[str, list[Symbol]] = defaultdict(list)
        for name, entry in entries.items():
            groups[_resource(entry)].append(self._index.symbols[name])
        bands: Bands = []
        if len(entries) > MOST_NODES and len(groups) > 1:
            for name, held in groups.items():
                only = of_symbol(held[0], entries[held[0].id].label)
                group = of_symbols(f"{element.id}#{name}", name, held)
                bands.append(("Endpoints", group if len(held) > 1 else only))
        else:
            for name, held in groups.items():
                bands += [(name, of_symbol(s, entries[s.id].label)) for s in held]
        handled = {(e.kind, e.label) for e in boundary.entries() if e.kind in _HANDLED}
        kinds = Counter(kind for kind, _ in sorted(handled, reverse=True))
        reason = f"It handles {' and '.join(counted(n, kind) for kind, n in kinds.items())}."
        shown = [symbol for held in groups.values() for symbol in held]
        return LayerPlan(Pattern.API, reason, bands + self._rest(element, shown))

    def _registry(self, element: Element, family: TypeFamily) -> LayerPlan:
        members = list(family.members)
        bands = [("Base", of_symbol(family.base))]
        between = [m for m in members if len(self._index.subtypes.get(m.id, ())) >= _FEWEST][:4]
        bands += [("Shared bases", of_symbol(member)) for member in between]
        others = [member for member in members if member not in between]
        bands += self._capped(element.id, "Implementations", others, MOST_NODES - 4)
        reason = f"{len(members)} types here extend or implement {code_span(family.base.name)}."
        return LayerPlan(
            Pattern.REGISTRY, reason, bands + self._rest(element, [family.base, *members])
        )

    def _workflow(self, element: Element) -> LayerPlan | None:
        """The plan for a class, or a small element, that a key workflow runs through."""
        if len(element.files) > _SMALL:
            return None
        inside = {symbol.id: symbol for symbol in Boundary(self._index, element).symbols}
        for workflow in self._workflows:
            steps = [inside[step.id] for step in workflow.steps if step.id in inside]
            is_whole = len({step.path for step in steps}) > 1 or self._opened(element)[0]
            if len(steps) >= _FEWEST and (is_whole or workflow is self._workflows[0]):
                reason = f"{code_span(workflow.name)} takes {len(steps)} of its steps here."
                bands = [(STEPS, of_symbol(step)) for step in steps]
                return LayerPlan(Pattern.WORKFLOW, reason, bands + self._beside(element, steps))
        return None

    def _beside(self, element: Element, steps: Sequence[Symbol]) -> Bands:
        defined, others = self._opened(element)
        key = self._key_first([symbol for symbol in defined if symbol not in steps])
        return self._capped(element.id, _REST, key, _SMALL - 4) + [(_REST, each) for each in others]

    def _plain(self, element: Element) -> LayerPlan:
        defined, others = self._opened(element)
        if others and not defined:
            reason = "Its folders and files, with those that use the others on top."
            return LayerPlan(Pattern.NONE, reason, [("", each) for each in others])
        bands = self._capped(element.id, "", self._key_first(defined), MOST_NODES - len(others))
        bands = [(band or _kind(each), each) for band, each in bands]
        bands.sort(key=lambda item: ("Types", "Functions", "Internal", _REST).index(item[0]))
        reason = "Its key definitions, by size and PageRank." if defined else "It defines nothing."
        return LayerPlan(Pattern.NONE, reason, bands + [(_REST, each) for each in others])

    def _opened(self, element: Element) -> tuple[list[Symbol], list[Element]]:
        """The definitions of a file that is nearly all of an element, and its other files."""
        index = self._index
        if element.symbols or len(element.files) == 1:
            return top_level(index, element), []
        files = self._significant_files(element.files) or list(element.files)
        main = max(files, key=lambda path: index.size[path])
        is_most = index.size[main] >= 0.75 * sum(index.size[path] for path in files)
        if is_most and len(files) <= _FEWEST + 1 and (defined := index.members.get(main)):
            return defined, [self._of_files(path, [path]) for path in files if path != main]
        return [], self._folders(element.id, files)

    def _significant_files(self, files: Sequence[str]) -> list[str]:
        """The files, without those that only mark a folder as a package."""
        index = self._index
        return [p for p in files if not is_index_file(p) or index.defined_in[p] or index.uses[p]]

    def _folders(self, parent: str, files: list[str]) -> list[Element]:
        groups = divide(files)
        lead = max(groups, key=lambda root: len(groups[root]))
        if len(groups) < _FEWEST and len(groups[lead]) > 1:  # such a layer would say too little
            groups |= divide(groups.pop(lead))
        for root in list(groups):  # `lock.rs` goes with `lock/`
            folder = f"{root.rpartition('.')[0]}/"
            if not root.endswith("/") and folder in groups and len(groups) > 2:
                groups[folder] = groups.pop(root) + groups[folder]
        elements = [self._of_files(root, held) for root, held in groups.items()]
        elements.sort(key=lambda each: (-size_of(self._index, each), each.id))
        if len(elements) > MOST_NODES:
            rest = tuple(sorted(path for each in elements[MOST_NODES - 1 :] for path in each.files))
            name = counted(len(rest), "smaller file")
            elements[MOST_NODES - 1 :] = [Element(f"{parent}#more", name, NodeType.GROUP, rest)]
        return elements

    def _of_files(self, root: str, files: list[str]) -> Element:
        if len(files) > 1:
            name = capitalised(name_of_root(self._index, root))
            return Element(root, name, NodeType.GROUP, tuple(files), roots=(root,))
        [path] = files
        name = "/".join(path.split("/")[-2 if is_index_file(path) or path != root else -1 :])
        return Element(path, name, NodeType.FILE, (path,), roots=(path,))

    def _key_first(self, symbols: Sequence[Symbol]) -> list[Symbol]:
        index = self._index

        def weight(symbol: Symbol) -> float:
            central = index.rank[symbol.id] * len(index.symbols) + 1
            return float(central * extent(index, symbol) ** 0.5 * (2 if is_public(symbol) else 1))

        return sorted(symbols, key=lambda symbol: (-weight(symbol), symbol.id))

    def _capped(
        self, parent: str, band: str, symbols: Sequence[Symbol], most: int = MOST_NODES
    ) -> Bands:
        if len(symbols) <= most:
            return [(band, of_symbol(symbol)) for symbol in symbols]
        more = symbols[most - 1 :]
        group = of_symbols(f"{parent}#more", f"{len(more):,} more", more)
        return [*((band, of_symbol(s)) for s in symbols[: most - 1]), (band or _REST, group)]

    def _rest(self, element: Element, shown: Sequence[Symbol]) -> Bands:
        ids, paths = {symbol.id for symbol in shown}, {symbol.path for symbol in shown}
        beside = [s for s in top_level(self._index, element) if s.id not in ids]
        files = (
            () if element.symbols else tuple(path for path in element.files if path not in paths)
        )
        beside = [symbol for symbol in beside if symbol.path not in files]
        files = tuple(self._significant_files(files))
        found = []
        if len(beside) == 1:
            found.append(of_symbol(beside[0]))
        elif beside:
            name = counted(len(beside), "other definition")
            found.append(of_symbols(f"{element.id}#definitions", name, beside))
        if 0 < len(files) <= _FEWEST:
            found += [self._of_files(path, [path]) for path in files]
        elif files:
            name = counted(len(files), "other file")
            found.append(
                Element(f"{element.id}#files", name, NodeType.GROUP, files, kind=element.kind)
            )
        return [(_REST, each) for each in found]


def _kind(element: Element) -> str:
    symbol = element.symbols[0]
    if not is_public(symbol):
        return "Internal"
    return "Functions" if symbol.kind in FUNCTION_KINDS else "Types"


def _resource(entry: EntryPoint) -> str:
    return "Commands" if entry.kind is EntryKind.COMMAND else resource_path(entry.label)
