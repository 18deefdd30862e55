"""Chooses the key workflows: the main chains of calls from the entry points."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import islice

from codeloupe.codemap.analysis import doc_comments
from codeloupe.codemap.analysis.code_index import (
    CodeIndex,
    is_public,
    owner_id,
    shown_name,
    span,
    stem_of,
)
from codeloupe.codemap.analysis.conventions import (
    ERRORS,
    TESTING,
    UTILITIES,
    concept_of,
    concept_of_function,
    is_accessor,
    is_constructor,
    is_copying,
    is_predicate,
    is_run_verb,
    name_words,
)
from codeloupe.codemap.analysis.elements import Element
from codeloupe.codemap.analysis.entry_points import RankedEntry, is_application, ranked_entries
from codeloupe.codemap.analysis.inferred_calls import inferred_calls
from codeloupe.codemap.model import Step, Workflow
from codeloupe.evidence import Excerpt
from codeloupe.graph.model import Call, How, bare_name, path_of, qualified_name

_MOST, _MOST_IF_LARGE = 6, 8
_LARGE = 5000  # definitions
_DEEP, _DEPTH = 4, 7
_WEIGHED = 120
_MOST_OVERRIDES = 3  # with more, no one of them is the usual one
_INCIDENTAL = 0.1
_MOST_CALLERS = 6  # with more, it is a shared helper and no step of one workflow
_MOST_CALLS = 4
_SHORT, _LONG = 4, 40
_BRANCH = re.compile(r"[\s})]*(?:if|elif|else|except|catch|rescue|case|match|unless)\b|\s*\):")
_FEWEST = 3
_WEAK, _STRONG = 3, 6  # weights: no sign that people use a start, and clear signs


@dataclass(frozen=True)
class TracedWorkflow:
    workflow: Workflow
    reached: frozenset[str]
    """The definitions that it may run, and their files."""


def key_workflows(
    index: CodeIndex, components: Sequence[Element], reaching: Set[str]
) -> list[TracedWorkflow]:
    """`reaching` holds the definitions that use a data store or a service."""
    return _Tracer(index, components, reaching).best()


class _Tracer:
    def __init__(self, index: CodeIndex, components: Sequence[Element], reaching: Set[str]) -> None:
        self._reaching = reaching
        self._index = index
        self._owner = {path: element.id for element in components for path in element.files}
        self._incidental_files = {
            path
            for path, owner in self._owner.items()
            if {concept_of(stem_of(path)), concept_of(stem_of(owner))}
            & {UTILITIES, ERRORS, TESTING}
        }
        self._callees = _callees(index, self._owner)
        self._callers = Counter(c.callee for calls in self._callees.values() for c in calls)
        overridden = Counter(base for _, base in index.links.overrides)
        self._extension_points = {
            name for name, count in overridden.items() if count > _MOST_OVERRIDES
        }
        """Where one of many implementations takes over."""
        self._relevance = {name: self._relevance_of(name) for name in index.symbols}

    def best(self) -> list[TracedWorkflow]:
        """Choose greedily: each next workflow is the one that adds most to the earlier ones."""
        likely = filter(self._may_begin, ranked_entries(self._index))
        trees = {start: self._tree(start.symbol) for start in islice(likely, _WEIGHED)}
        paths = {start: self._path(start, tree) for start, tree in trees.items()}
        is_product = is_application(self._index)
        most = _MOST_IF_LARGE if len(self._index.symbols) > _LARGE else _MOST
        seen: Counter[str] = Counter()
        walked: set[str] = set()
        chosen: list[RankedEntry] = []

        def gain(start: RankedEntry) -> float:
            tree, path = trees[start], paths[start]
            repeated = sum(call.callee in walked for call in path) / len(path)
            if start.symbol in walked or (repeated >= 0.5 and not start.entry):
                return 0
            fresh = sum(self._relevance[name] * 0.4 ** seen[name] for name in tree)
            crossed = len(
                {self._component_of(start.symbol), *(self._component_of(c.callee) for c in path)}
            )
            neighbours = sum(
                self._component_of(o.symbol) == self._component_of(start.symbol) for o in chosen
            )
            variety = (0.9 if is_product else 0.6) ** neighbours * (1 - repeated / 2)
            if not (start.entry and is_product):
                variety *= 0.5 if len(path) == 1 else 1
                variety *= 0.5 ** sum(owner_id(o.symbol) == owner_id(start.symbol) for o in chosen)
            return float(start.weight**2 * math.log1p(fresh) ** 0.35 * (1 + crossed / 8) * variety)

        waiting = [start for start in trees if paths[start]]
        while waiting and len(chosen) < most:
            best = max(waiting, key=gain)
            if gain(best) <= 0:
                break
            inner = next((s for s in chosen if _leads_to(best, paths[best], s)), None)
            chosen = [best if s is inner else s for s in chosen] if inner else [*chosen, best]
            waiting = [start for start in waiting if not _are_duplicates(start, best)]
            waiting = [s for s in waiting if _is_worth_adding(s, paths[s], len(chosen))]
            seen.update(trees[best].keys())
            walked |= {best.symbol, *(call.callee for call in paths[best])}
        return [self._traced(start, paths[start], trees[start]) for start in chosen]

    def _may_begin(self, start: RankedEntry) -> bool:
        if start.symbol not in self._callees:
            return False
        is_helper = start.weight <= _STRONG and path_of(start.symbol) in self._incidental_files
        return start.entry is not None or not (is_helper or self._is_wrapper(start.symbol))

    def _is_wrapper(self, name: str) -> bool:
        """Whether it delegates to a method of the same name, which users call at least as much."""
        used = self._index.test_calls
        return any(
            qualified_name(call.callee).endswith(f".{bare_name(name)}")
            and (used[call.callee] >= used[name] or bare_name(name) == "__call__")
            and is_public(self._index.symbols[call.callee])
            and len(self._callees[name]) <= 3
            and not call.possible
            for call in self._callees[name]
        )

    def _component_of(self, symbol: str) -> str:
        return self._owner[path_of(symbol)]

    def _relevance_of(self, name: str) -> float:
        """Low for helpers, predicates, error paths and definitions with many callers."""
        symbol = self._index.symbols[name]
        if name in self._reaching:
            return 1
        if self._index.serves_routes and is_accessor(symbol.name) and span(symbol) <= _SHORT:
            return _INCIDENTAL
        if is_predicate(symbol.name) or is_copying(symbol.name):
            return _INCIDENTAL
        if symbol.path in self._incidental_files or concept_of_function(symbol.name) is ERRORS:
            return _INCIDENTAL
        return max(2 * _INCIDENTAL, 1 / (1 + self._callers[name] / 12))

    def _tree(self, start: str) -> dict[str, Call]:
        """The call by which each definition is first reached."""
        reached: dict[str, Call] = {}
        frontier = [start]
        for _ in range(_DEPTH):
            calls = [call for name in frontier for call in self._callees.get(name, ())]
            frontier = []
            for call in calls:
                if call.callee != start and call.callee not in reached:
                    reached[call.callee] = call
                    frontier.append(call.callee)
        return reached

    def _path(self, origin: RankedEntry, tree: Mapping[str, Call]) -> list[Call]:
        """At each fork, the branch under which most of the work lies and that is most often run."""
        below: dict[str, float] = defaultdict(float)
        branches: dict[str, list[Call]] = defaultdict(list)
        for name, call in reversed(list(tree.items())):
            symbol = self._index.symbols[name]
            own = min(8, max(1, span(symbol) - 2 * symbol.doc.count("\n")) / 12)
            own = max(own, 4 * (name in self._extension_points), 8 * (name in self._reaching))
            below[name] = (below[name] + own) * self._relevance[name]
            below[call.caller] += below[name]
            branches[call.caller].append(call)
        path: list[Call] = []
        start, is_registered = origin.symbol, origin.entry is not None
        while branches[start]:
            call = max(branches[start], key=lambda c: below[c.callee] ** 0.5 * self._likelihood(c))
            if self._relevance[call.callee] <= _INCIDENTAL and (path or not is_registered):
                break
            is_inward = self._component_of(call.caller) == self._component_of(call.callee)
            if (
                len(path) >= _DEEP
                and is_inward
                and not (self._is_run_call(call) or _continues_job(call))
            ):
                break
            path.append(call)
            start = call.callee
        while len(path) > 1 and self._is_detail(path[-1], below[path[-1].callee], len(path)):
            path.pop()
        while len(path) > 1 and all(is_constructor(call.callee) for call in path[-2:]):
            path.pop()
        return path

    def _likelihood(self, call: Call) -> float:
        """How likely a call is on the main path: less if conditional, more if it is returned."""
        is_result = self._index.excerpt(call.path, call.line).text.lstrip().startswith("return ")
        return float(
            0.5 ** self._conditions(call)
            * (0.7 if call.possible or call.how is How.CONSTRUCTOR else 1)
            * (1.4 if is_result else 1)
            * (1 if self._component_of(call.caller) == self._component_of(call.callee) else 1.3)
            * (3 if _continues_job(call) else 1)
            * (4 if self._is_run_call(call) else 1)
        )

    def _is_run_call(self, call: Call) -> bool:
        return is_run_verb(bare_name(call.callee)) and self._callers[call.callee] <= _MOST_CALLERS

    def _conditions(self, call: Call) -> int:
        """How many branches and error handlers enclose a call."""
        caller = self._index.symbols.get(call.caller)
        above = self._index.lines(call.path)[caller.start_line if caller else 0 : call.line]
        count, margin = 0, math.inf
        for text in reversed(above):
            if text.strip() and (indent := _indent(text)) < margin:
                count += margin < math.inf and bool(_BRANCH.match(text))
                margin = indent
        return count

    def _is_detail(self, call: Call, work: float, depth: int) -> bool:
        """Whether a last step does too little to be worth showing."""
        name = self._index.symbols[call.callee].name
        is_slight = work < (4 if depth > 2 else 0.6) or call.callee.startswith(f"{call.caller}.")
        is_local = path_of(call.callee) == call.path
        least = 2 if is_accessor(name) else 0.3
        return (work < least or (is_local and is_slight)) and not is_run_verb(name)

    def _traced(
        self, start: RankedEntry, path: list[Call], tree: Mapping[str, Call]
    ) -> TracedWorkflow:
        index = self._index
        if start.entry:
            place = index.excerpt(start.entry.path, start.entry.line)
        else:
            first = index.symbols[start.symbol]
            place = index.excerpt(first.path, index.naming_line(first))
        following = [*(call.callee for call in path), ""]
        steps = [self._step(start.symbol, place, following[0])]
        for call, onward in zip(path, following[1:], strict=True):
            step = self._step(call.callee, index.excerpt(call.path, call.line), onward)
            if any(earlier.name == step.name for earlier in steps):
                file = path_of(call.callee).rpartition("/")[2]
                step = replace(step, name=f"{step.name} in {file}")
            steps.append(replace(step, possible=call.possible))
        names = {start.symbol, *tree}
        called = [c for c in self._callees[start.symbol] if not is_constructor(c.callee)]
        only_delegates = start.entry is not None and called == path[:1]
        description = steps[0].description or steps[1].description * only_delegates
        workflow = Workflow(start.name, description, tuple(steps))
        return TracedWorkflow(workflow, frozenset(names | set(map(path_of, names))))

    def _step(self, name: str, place: Excerpt, onward: str) -> Step:
        """A chain follows one branch, so each step also names the others that matter."""
        known = self._index.symbols
        calls = [c for c in self._callees.get(name, ()) if self._relevance[c.callee] > _INCIDENTAL]
        calls = [call for call in calls if call.callee != name]
        calls.sort(key=lambda call: (call.callee != onward, -self._weight(call), call.line))
        main = sorted(calls[:_MOST_CALLS], key=lambda call: call.line)
        symbol = known.get(name)
        comment = doc_comments.about_symbol(self._index, symbol) if symbol else None
        return Step(
            name,
            shown_name(symbol) if symbol else path_of(name),
            place,
            description=comment.text if comment else "",
            calls=tuple(dict.fromkeys(shown_name(known[call.callee]) for call in main)),
        )

    def _weight(self, call: Call) -> float:
        size = min(_LONG, span(self._index.symbols[call.callee]))
        return float(size**0.5 * self._relevance[call.callee] * self._likelihood(call))


def _continues_job(call: Call) -> bool:
    """Whether the callee's name continues the caller's, as `save_base` does `save`."""
    job, onward = (set(name_words(bare_name(name))) for name in (call.caller, call.callee))
    return "main" not in job and (job <= onward or onward <= job)


def _is_worth_adding(start: RankedEntry, path: Sequence[Call], chosen: int) -> bool:
    """Fewer workflows are better than trivial ones."""
    travels = any(path_of(call.callee) != call.path for call in path)
    if start.weight <= _WEAK:
        return travels and chosen < _FEWEST
    is_wanted = start.weight > _STRONG or is_run_verb(bare_name(start.symbol))
    return travels or len(path) > 1 or is_wanted or start.entry is not None


def _leads_to(start: RankedEntry, path: Sequence[Call], other: RankedEntry) -> bool:
    """Whether it runs through the other's start, as `main` does through `invoke`."""
    both_drive = all(is_run_verb(bare_name(each.symbol)) for each in (start, other))
    return both_drive and not other.entry and any(call.callee == other.symbol for call in path)


def _are_duplicates(one: RankedEntry, other: RankedEntry) -> bool:
    """Whether they do the same job, as a synchronous and an asynchronous handler do."""
    if one.entry or other.entry:
        return one.name == other.name
    first, second = (set(name_words(bare_name(s.symbol))) - {"async"} for s in (one, other))
    return first == second


def _indent(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip())


def _callees(index: CodeIndex, owner: Mapping[str, str]) -> dict[str, list[Call]]:
    """What each definition surely calls, with the few possible calls that carry work on."""
    sites: dict[tuple[str, int, str], list[Call]] = defaultdict(list)
    for call in index.links.calls:
        if call.callee in index.symbols and call.path in owner and not _is_callback(index, call):
            sites[call.caller, call.line, call.name].append(call)
    busy = {site[0] for site, calls in sites.items() if calls[0].how is not How.PROPERTY}
    found: dict[str, dict[str, Call]] = defaultdict(dict)
    for site in sorted(sites):
        if site[0] in busy and sites[site][0].how is How.PROPERTY:
            continue  # reading a property is a step only where nothing else is done
        calls = [call for call in sites[site] if not call.possible or _is_inner(call)]
        if calls and calls[0].callee not in busy:  # it may only stand for its overrides
            overrides = [call for call in sites[site] if call.how is How.OVERRIDE]
            home = owner[path_of(calls[0].callee)]
            near = [call for call in overrides if owner[path_of(call.callee)] == home]
            calls = near if near and len(overrides) <= _MOST_OVERRIDES else calls
        for call in calls:
            found[call.caller].setdefault(call.callee, call)
    for call in inferred_calls(index):
        found[call.caller].setdefault(call.callee, call)
    return {caller: list(first.values()) for caller, first in found.items()}


def _is_callback(index: CodeIndex, call: Call) -> bool:
    """A parameter is called. Its declared type may be callable, but anything can be passed."""
    caller = index.symbols.get(call.caller) if call.callee.endswith(".__call__") else None
    return bool(caller and re.search(rf"\b{re.escape(call.name)}:", caller.signature))


def _is_inner(call: Call) -> bool:
    """A function that is defined and handed on, as by a decorator."""
    return call.how is How.REFERENCE and call.callee.startswith(f"{call.caller}.")
