"""Builds the map's nodes from elements, in the same way at every depth."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from codeloupe.codemap.analysis import semantics
from codeloupe.codemap.analysis.client_libraries import Access
from codeloupe.codemap.analysis.code_index import CodeIndex, Edge
from codeloupe.codemap.analysis.dependencies import arrow, drawn_steps
from codeloupe.codemap.analysis.descriptions import purpose, representative
from codeloupe.codemap.analysis.elements import (
    Boundary,
    Element,
    by_rank,
    common_folder,
    family_in,
    is_overflow,
    size_of,
    tables_of,
    top_level,
)
from codeloupe.codemap.analysis.git_history import GitLog
from codeloupe.codemap.analysis.resource_nodes import access_arrow
from codeloupe.codemap.analysis.resources import Resource
from codeloupe.codemap.analysis.semantics import ElementMetrics
from codeloupe.codemap.analysis.workflows import TracedWorkflow
from codeloupe.codemap.model import Arrow, MapNode, NodeType, Semantics
from codeloupe.evidence import Symbol
from codeloupe.graph.model import qualified_name
from codeloupe.text.markdown import as_name, code_span

_LANDMARKS = 5


@dataclass(frozen=True)
class BuiltNode:
    node: MapNode
    facts: ElementMetrics


class NodeBuilder:
    def __init__(
        self,
        index: CodeIndex,
        components: Sequence[Element],
        traced: Sequence[TracedWorkflow],
        log: GitLog,
        resources: Sequence[Resource],
    ) -> None:
        self._index = index
        self._component_of = {path: element for element in components for path in element.files}
        self._traced = traced
        self._steps = drawn_steps([each.workflow for each in traced])
        self._log = log
        self._resources = resources
        # A test or two cannot tell what is tested from what is not.
        self._has_tests = len(index.tested & index.size.keys()) >= 0.2 * len(index.size)
        self._outside_calls = sum(index.test_calls[name] for name in index.symbols)
        self._total = max(1, sum(index.size.values()))

    def build(self, elements: Sequence[Element]) -> list[BuiltNode]:
        """An arrow leads to another of these elements where it can, or else to a component."""
        boundaries = [Boundary(self._index, element) for element in elements]
        named = [boundary for boundary in reversed(boundaries) if not is_overflow(boundary.element)]
        owner = {key: boundary.element for boundary in named for key in boundary.keys}
        return [self._build_one(boundary, owner) for boundary in boundaries]

    def _build_one(self, boundary: Boundary, owner: dict[str, Element]) -> BuiltNode:
        index, element = self._index, boundary.element
        home = self._component_of[element.files[0]]

        def other_end(symbol: str, path: str) -> tuple[str, str]:
            found = owner.get(symbol) or owner.get(path) or self._component_of[path]
            if found is home and element is not home:
                if element.symbols and symbol in index.symbols:
                    return symbol, code_span(qualified_name(symbol))
                return path, code_span(path.rpartition("/")[2])
            return found.id, code_span(found.name) if found.definition else as_name(found.name)

        outgoing: dict[tuple[str, str], list[Edge]] = defaultdict(list)
        for edge in boundary.outgoing():
            outgoing[other_end(edge.used, edge.used_path)].append(edge)
        incoming = list(boundary.incoming())
        facts = ElementMetrics(
            element=element,
            symbols=boundary.symbols,
            lead=representative(index, element),
            family=None if element.definition else family_in(index, element),
            is_alternative=element.id in index.alternatives,
            entries=boundary.entries(),
            tables=tables_of(index, element),
            users=Counter(other_end(edge.user, edge.user_path)[1] for edge in incoming),
            used=Counter({name: len(edges) for (_, name), edges in outgoing.items()}),
            dependent_files=len({edge.user_path for edge in incoming} - set(element.files)),
            other_files=len(index.size) - len(element.files),
            workflows=[t.workflow for t in self._traced if not t.reached.isdisjoint(boundary.keys)],
            all_workflows=len(self._traced),
            main_workflow=self._traced[0].workflow if self._traced else None,
            share_of_code=size_of(index, element) / self._total,
            outside_calls=sum(index.test_calls[symbol.id] for symbol in boundary.symbols),
            all_outside_calls=self._outside_calls,
            is_tested=not index.tested.isdisjoint(boundary.keys) if self._has_tests else None,
            history=None if element.symbols else self._log.of(element.files),
            all_commits=self._log.total,
        )
        arrows = [
            arrow(index, element.id, target, name.strip("` "), edges, self._steps)
            for (target, name), edges in outgoing.items()
            if target != element.id
        ]
        return BuiltNode(self._node(facts, [*arrows, *self._to_resources(boundary)]), facts)

    def _to_resources(self, boundary: Boundary) -> Iterator[Arrow]:
        def is_inside(access: Access) -> bool:
            return access.path in boundary.keys or access.symbol in boundary.keys

        for resource in self._resources:
            if accesses := list(filter(is_inside, resource.accesses)):
                yield access_arrow(self._index, boundary.element.id, resource, accesses)

    def _node(self, facts: ElementMetrics, arrows: Sequence[Arrow]) -> MapNode:
        index, element = self._index, facts.element
        sentences = purpose(index, element, facts.family, facts.lead)
        role, position = semantics.role_and_position(facts)
        risk, risk_facts = semantics.risk(facts)
        inner = (
            index.members.get(element.id, []) if element.definition else top_level(index, element)
        )
        return MapNode(
            id=element.id,
            name=element.name,
            type=element.type,
            layer="",
            location=_location(element),
            files=list(element.files),
            lines=size_of(index, element)
            if element.symbols
            else sum(map(index.length, element.files)),
            objective=sentences[0].text if sentences else "",
            landmarks=_landmarks(by_rank(index, inner)),
            semantics=Semantics(
                role=role,
                business_context=" ".join(each.text for each in sentences),
                business_significance=semantics.significance(facts),
                flow_position=position,
                risk=risk,
                risk_facts=risk_facts,
                dependencies=tuple(sorted(arrows, key=lambda a: (-a.count, a.target))),
                impacted_workflows=tuple(facts.workflows),
                evidence=tuple(
                    dict.fromkeys(place for each in sentences for place in each.evidence)
                ),
            ),
            history=facts.history,
            definition=element.definition,
        )


def _landmarks(ranked: Sequence[Symbol]) -> tuple[Symbol, ...]:
    """The top definitions, one of each name: a type may be defined once per platform."""
    found: dict[str, Symbol] = {}
    for symbol in ranked:
        found.setdefault(symbol.name, symbol)
    return tuple(found.values())[:_LANDMARKS]


def _location(element: Element) -> str:
    if element.definition:
        return element.definition.label
    if element.type is NodeType.GROUP and len(element.roots) != 1:
        return element.files[0] if len(element.files) == 1 else common_folder(element.files)
    more = len(element.roots) - 1
    return element.roots[0] + (f" +{more}" if more else "")
