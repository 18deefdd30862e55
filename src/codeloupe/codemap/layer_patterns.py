"""Recognising what shape a part has, and laying out the layer under it to suit."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from codeloupe.codemap.model import NodeType, Pattern, Workflow
from codeloupe.codemap.naming import name_of_root
from codeloupe.codemap.parts import (
    STEPS,
    Family,
    Part,
    Reach,
    by_rank,
    divide,
    extent,
    family_in,
    is_front,
    of_symbol,
    of_symbols,
    size_of,
    top_level,
)
from codeloupe.codemap.survey import TYPES, Survey, is_public, owner_id
from codeloupe.codemap.vocabulary import capitalised
from codeloupe.evidence import Symbol
from codeloupe.graph.model import Call, EntryKind, EntryPoint, How
from codeloupe.text.markdown import code_span
from codeloupe.text.wording import counted
from codeloupe.tools.symbols import FUNCTION_KINDS

MOST_NODES = 16
_FEWEST = 3
_SMALL = 12
_REST = "The rest"
_BRACKET = re.compile(r"[()]")
_PREFIX = re.compile(r"api|v\d+|[{<:*].*")

Bands = list[tuple[str, Part]]
"""Each part with the band that it stands in, or none if its ties are to decide."""


@dataclass(frozen=True)
class Finding:
    pattern: Pattern
    reason: str
    bands: Bands


class Scout:
    """Every layer keeps all of its part within reach: what does not fit goes in one more node."""

    def __init__(self, survey: Survey, workflows: Sequence[Workflow]) -> None:
        self._survey = survey
        self._workflows = workflows

    def look(self, part: Part, visited: Sequence[str]) -> Finding:
        definition = part.definition
        if definition and part.type is NodeType.FUNCTION:
            return self._calls(definition, visited)
        if definition:
            members = self._survey.members.get(definition.id, [])
            members = [member for member in members if member.id not in visited]
            if not members:
                return self._subtypes(definition, visited)
            part = of_symbols(part.id, part.name, members)
        family = family_in(self._survey, part)
        return (
            self._api(part)
            or (self._registry(part, family) if family else None)
            or self._workflow(part)
            or self._plain(part)
        )

    def _calls(self, function: Symbol, visited: Sequence[str]) -> Finding:
        graph, known = self._survey.graph.calls, self._survey.symbols
        calls = [reached.call for reached in graph.callees(function.id)]
        calls = [c for c in calls if not c.possible or c.how is How.REFERENCE]
        names = [call.callee for call in sorted(calls, key=self._moment)]
        names += [inner.id for inner in self._survey.members.get(function.id, ())]
        steps = [known[n] for n in dict.fromkeys(names) if n in known and n not in visited]
        created = {step.id for step in steps if step.kind in TYPES}
        steps = [step for step in steps if owner_id(step.id) not in created]
        if not steps:
            return Finding(Pattern.NONE, "It calls nothing further in this source.", [])
        reason = f"It uses {counted(len(steps), 'definition')}, shown in the order of its lines."
        bands = self._capped(function.id, STEPS, steps)
        return Finding(Pattern.WORKFLOW if len(steps) > 1 else Pattern.NONE, reason, bands)

    def _moment(self, call: Call) -> tuple[int, int, str]:
        """On one line, the call whose bracket closes first is made first."""
        text = self._survey.excerpt(call.path, call.line).text
        depth, start = 0, text.find(f"{call.name.rpartition('.')[2]}(")
        for bracket in _BRACKET.finditer(text, max(start, 0)):
            if not (depth := depth + (1 if bracket[0] == "(" else -1)):
                return call.line, bracket.end(), call.callee
        return call.line, len(text) + 1, call.callee

    def _subtypes(self, base: Symbol, visited: Sequence[str]) -> Finding:
        names = [name for name in self._survey.subtypes.get(base.id, ()) if name not in visited]
        if not names:
            return Finding(Pattern.NONE, "It has nothing further to open.", [])
        children = by_rank(self._survey, (self._survey.symbols[name] for name in names))
        reason = f"{code_span(base.name)} has {counted(len(children), 'implementation')}."
        return Finding(Pattern.REGISTRY, reason, self._capped(base.id, "Implementations", children))

    def _api(self, part: Part) -> Finding | None:
        reach = Reach(self._survey, part)
        entries: dict[str, EntryPoint] = {}
        for entry in reach.entries():
            if entry.kind in (EntryKind.ROUTE, EntryKind.COMMAND):
                entries.setdefault(entry.symbol, entry)
        entries = {name: e for name, e in entries.items() if name in self._survey.symbols}
        if len(entries) < _FEWEST or len(reach.symbols) > 25 * len(entries):
            return None
        groups: dict[str, list[Symbol]] = defaultdict(list)
        for name, entry in entries.items():
            groups[_resource(entry)].append(self._survey.symbols[name])
        bands: Bands = []
        if len(entries) > MOST_NODES and len(groups) > 1:
            for name, held in groups.items():
                bands.append(("Endpoints", of_symbols(f"{part.id}#{name}", name, held)))
        else:
            for name, held in groups.items():
                bands += [(name, of_symbol(s, entries[s.id].label)) for s in held]
        kinds = Counter(entry.kind for entry in entries.values())
        reason = f"It handles {' and '.join(counted(n, kind) for kind, n in kinds.items())}."
        shown = [symbol for held in groups.values() for symbol in held]
        return Finding(Pattern.API, reason, bands + self._rest(part, shown))

    def _registry(self, part: Part, family: Family) -> Finding:
        members = list(family.members)
        bands = [("Base", of_symbol(family.base))]
        between = [m for m in members if len(self._survey.subtypes.get(m.id, ())) >= _FEWEST][:4]
        bands += [("Shared bases", of_symbol(member)) for member in between]
        others = [member for member in members if member not in between]
        bands += self._capped(part.id, "Implementations", others, MOST_NODES - 4)
        reason = f"{len(members)} types here extend or implement {code_span(family.base.name)}."
        return Finding(Pattern.REGISTRY, reason, bands + self._rest(part, [family.base, *members]))

    def _workflow(self, part: Part) -> Finding | None:
        """A class, or a small part, that a key workflow runs through step by step."""
        if len(part.files) > _SMALL:
            return None
        inside = {symbol.id: symbol for symbol in Reach(self._survey, part).symbols}
        for workflow in self._workflows:
            steps = [inside[step.id] for step in workflow.steps if step.id in inside]
            is_whole = len({step.path for step in steps}) > 1 or self._opened(part)[0]
            if len(steps) >= _FEWEST and (is_whole or workflow is self._workflows[0]):
                reason = f"{code_span(workflow.name)} takes {len(steps)} of its steps here."
                bands = [(STEPS, of_symbol(step)) for step in steps]
                return Finding(Pattern.WORKFLOW, reason, bands + self._beside(part, steps))
        return None

    def _beside(self, part: Part, steps: Sequence[Symbol]) -> Bands:
        defined, others = self._opened(part)
        key = self._key_first([symbol for symbol in defined if symbol not in steps])
        return self._capped(part.id, _REST, key, _SMALL - 4) + [(_REST, each) for each in others]

    def _plain(self, part: Part) -> Finding:
        defined, others = self._opened(part)
        if others and not defined:
            reason = "Its folders and files, with those that use the others on top."
            return Finding(Pattern.NONE, reason, [("", each) for each in others])
        bands = self._capped(part.id, "", self._key_first(defined), MOST_NODES - len(others))
        bands = [(band or _kind(each), each) for band, each in bands]
        bands.sort(key=lambda item: ("Types", "Functions", "Internal", _REST).index(item[0]))
        reason = "Its key definitions, by size and PageRank." if defined else "It defines nothing."
        return Finding(Pattern.NONE, reason, bands + [(_REST, each) for each in others])

    def _opened(self, part: Part) -> tuple[list[Symbol], list[Part]]:
        """The definitions of a file that is nearly all of a part, and its other files."""
        survey = self._survey
        if part.symbols or len(part.files) == 1:
            return top_level(survey, part), []
        files = self._telling(part.files) or list(part.files)
        main = max(files, key=lambda path: survey.size[path])
        is_most = survey.size[main] >= 0.75 * sum(survey.size[path] for path in files)
        if is_most and len(files) <= _FEWEST + 1 and (defined := survey.members.get(main)):
            return defined, [self._of_files(path, [path]) for path in files if path != main]
        return [], self._folders(part.id, files)

    def _telling(self, files: Sequence[str]) -> list[str]:
        """Without the files that only mark a folder as a package."""
        survey = self._survey
        return [p for p in files if not is_front(p) or survey.defined_in[p] or survey.uses[p]]

    def _folders(self, parent: str, files: list[str]) -> list[Part]:
        groups = divide(files)
        lead = max(groups, key=lambda root: len(groups[root]))
        if len(groups) < _FEWEST and len(groups[lead]) > 1:  # such a layer would say too little
            groups |= divide(groups.pop(lead))
        for root in list(groups):  # `lock.rs` goes with `lock/`
            folder = f"{root.rpartition('.')[0]}/"
            if not root.endswith("/") and folder in groups and len(groups) > 2:
                groups[folder] = groups.pop(root) + groups[folder]
        parts = [self._of_files(root, held) for root, held in groups.items()]
        parts.sort(key=lambda each: (-size_of(self._survey, each), each.id))
        if len(parts) > MOST_NODES:
            rest = tuple(sorted(path for each in parts[MOST_NODES - 1 :] for path in each.files))
            name = counted(len(rest), "smaller file")
            parts[MOST_NODES - 1 :] = [Part(f"{parent}#more", name, NodeType.GROUP, rest)]
        return parts

    def _of_files(self, root: str, files: list[str]) -> Part:
        if len(files) > 1:
            name = capitalised(name_of_root(self._survey, root))
            return Part(root, name, NodeType.GROUP, tuple(files), roots=(root,))
        [path] = files
        name = "/".join(path.split("/")[-2 if is_front(path) or path != root else -1 :])
        return Part(path, name, NodeType.FILE, (path,), roots=(path,))

    def _key_first(self, symbols: Sequence[Symbol]) -> list[Symbol]:
        survey = self._survey

        def weight(symbol: Symbol) -> float:
            central = survey.rank[symbol.id] * len(survey.symbols) + 1
            return float(central * extent(survey, symbol) ** 0.5 * (2 if is_public(symbol) else 1))

        return sorted(symbols, key=lambda symbol: (-weight(symbol), symbol.id))

    def _capped(
        self, parent: str, band: str, symbols: Sequence[Symbol], most: int = MOST_NODES
    ) -> Bands:
        if len(symbols) <= most:
            return [(band, of_symbol(symbol)) for symbol in symbols]
        more = symbols[most - 1 :]
        group = of_symbols(f"{parent}#more", f"{len(more):,} more", more)
        return [*((band, of_symbol(s)) for s in symbols[: most - 1]), (band or _REST, group)]

    def _rest(self, part: Part, shown: Sequence[Symbol]) -> Bands:
        ids, paths = {symbol.id for symbol in shown}, {symbol.path for symbol in shown}
        beside = [s for s in top_level(self._survey, part) if s.id not in ids]
        files = () if part.symbols else tuple(path for path in part.files if path not in paths)
        beside = [symbol for symbol in beside if symbol.path not in files]
        files = tuple(self._telling(files))
        found = []
        if len(beside) == 1:
            found.append(of_symbol(beside[0]))
        elif beside:
            name = counted(len(beside), "other definition")
            found.append(of_symbols(f"{part.id}#definitions", name, beside))
        if 0 < len(files) <= _FEWEST:
            found += [self._of_files(path, [path]) for path in files]
        elif files:
            name = counted(len(files), "other file")
            found.append(Part(f"{part.id}#files", name, NodeType.GROUP, files, kind=part.kind))
        return [(_REST, each) for each in found]


def _kind(part: Part) -> str:
    symbol = part.symbols[0]
    if not is_public(symbol):
        return "Internal"
    return "Functions" if symbol.kind in FUNCTION_KINDS else "Types"


def _resource(entry: EntryPoint) -> str:
    if entry.kind is EntryKind.COMMAND:
        return "Commands"
    segments = entry.label.rpartition(" ")[2].split("/")
    return "/" + next((part for part in segments if part and not _PREFIX.fullmatch(part)), "")
