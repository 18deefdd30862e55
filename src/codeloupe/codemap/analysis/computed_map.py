"""The computed map of one generation. It needs no model, and is the same on every run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from codeloupe.codemap.analysis import clustering
from codeloupe.codemap.analysis.architecture import architecture
from codeloupe.codemap.analysis.bands import LAYERS, band_of, layers_of
from codeloupe.codemap.analysis.build_commands import commands
from codeloupe.codemap.analysis.code_index import CodeIndex, folder_of, span, stem_of
from codeloupe.codemap.analysis.dependencies import flow_between_bands, layer_flow, main_flow
from codeloupe.codemap.analysis.descriptions import authors_headline, made_of, own_description
from codeloupe.codemap.analysis.elements import OTHER, Element, size_of
from codeloupe.codemap.analysis.git_history import GitLog
from codeloupe.codemap.analysis.layer_patterns import LayerPlan, LayerPlanner
from codeloupe.codemap.analysis.nodes import BuiltNode, NodeBuilder
from codeloupe.codemap.analysis.resource_nodes import resource_node
from codeloupe.codemap.analysis.resources import CLIENT_LIBRARY, Resource, resources_of
from codeloupe.codemap.analysis.tiers import BACK_END, CLIENTS, FRONT_END, PACKAGES, tiers_of
from codeloupe.codemap.analysis.workflows import key_workflows
from codeloupe.codemap.model import (
    Arrow,
    Component,
    Confidence,
    Deprioritised,
    Layer,
    MapNode,
    NodeType,
    Overview,
    Workflow,
)
from codeloupe.errors import NotFoundError
from codeloupe.evidence import Excerpt
from codeloupe.graph.gc_pause import collector_paused
from codeloupe.text.wording import counted, some_of
from codeloupe.tools.graphs import SourceGraph

_LARGE, _MOST_PREPARED = 5000, 24
_STORES, _SERVICES = "Data stores", "Outside services"
_ORDER = (*LAYERS, FRONT_END, CLIENTS, BACK_END, _STORES, _SERVICES, PACKAGES)


class ComputedMap:
    def __init__(self, graph: SourceGraph, log: GitLog) -> None:
        self.index = index = CodeIndex(graph)
        self._resources = resources_of(index)
        taken = {resource.name for resource in self._resources}
        tiers = [
            (band, replace(each, name=f"{each.name} code") if each.name in taken else each)
            for band, each in (tiers_of(index) if index.serves_routes else ())
        ]
        self._elements = [each for _, each in tiers] or clustering.components(index, [*index.size])
        self._names = {path: element.name for element in self._elements for path in element.files}
        reaching = {access.symbol for each in self._resources for access in each.accesses}
        self._traced = traced = key_workflows(index, self._elements, reaching)
        workflows = tuple(each.workflow for each in traced)
        self._node_builder = NodeBuilder(index, self._elements, traced, log, self._resources)
        self._planner = LayerPlanner(index, workflows)
        self._plans: dict[tuple[str, ...], LayerPlan] = {}
        self._layers: dict[tuple[str, ...], Layer] = {}
        built = self._node_builder.build(self._elements)
        assets, strays = self._assets()
        layers = layers_of([each.facts for each in built], [each.node for each in built])
        found = [self._component(d, layers[d.node.id], assets[d.node.id]) for d in built]
        found.sort(key=lambda component: LAYERS.index(component.layer))
        flow = main_flow(found, _bands(found), workflows)
        if tiers:
            found, flow = self._in_tiers(found, tiers, workflows)
        said = authors_headline(index)
        shape = architecture(index, tiers, self._resources, bool(said)) if tiers else None
        summary = said or shape or made_of(index, self._elements)
        self.overview = Overview(
            source=graph.generation.source,
            headline=summary.text,
            headline_evidence=summary.evidence,
            architecture=shape.text if said and shape else "",
            architecture_evidence=shape.evidence if said and shape else (),
            key_workflows=workflows,
            layer_order=_bands(found),
            components=tuple(found),
            business_flow=flow,
            deprioritised=tuple(sorted((*index.selection.left_out, *strays), key=lambda d: d.path)),
            commands=commands(index),
            history_note=log.note,
        )
        self._prepare_large_layers()

    def _in_tiers(
        self,
        components: Sequence[Component],
        tiers: Sequence[tuple[str, Element]],
        workflows: Sequence[Workflow],
    ) -> tuple[list[Component], tuple[Arrow, ...]]:
        """An application's components in its bands, with what they use, and the arrows."""
        bands = {element.id: band for band, element in tiers}
        back = [each for each in components if bands[each.id] == BACK_END]
        found = [replace(each, layer=bands[each.id]) for each in components]
        for resource in self._resources:
            band = _SERVICES if resource.type is NodeType.SERVICE else _STORES
            fields = vars(replace(self._resource_node(resource), layer=band))
            if resource.location == CLIENT_LIBRARY:
                sure, reason = Confidence.MEDIUM, "It is known only by its client library."
            else:
                sure, reason = Confidence.HIGH, "The cited lines declare it or name it."
            found.append(Component(**fields, confidence=sure, confidence_reason=reason))
        found.sort(key=lambda component: _ORDER.index(component.layer))
        return found, (*flow_between_bands(found), *main_flow(back, _bands(back), workflows))

    def _resource_node(self, resource: Resource) -> MapNode:
        return resource_node(self.index, resource, self._names, self._traced)

    def _nodes(self, choices: Sequence[Element | Resource]) -> list[MapNode]:
        """A layer is all code, or all resources."""
        built = self._node_builder.build([each for each in choices if isinstance(each, Element)])
        resources = (each for each in choices if isinstance(each, Resource))
        return [*(each.node for each in built), *map(self._resource_node, resources)]

    def _prepare_large_layers(self) -> None:
        """Compute the largest layers in advance, since they would be slow to open."""
        pending: list[tuple[str, ...]] = [()]
        for crumbs in islice(pending, 1 + _MOST_PREPARED):
            large = (node for node in self.layer(crumbs).nodes if node.lines >= _LARGE)
            pending += [(*crumbs, node.id) for node in large]

    def layer(self, breadcrumbs: Sequence[str]) -> Layer:
        crumbs = tuple(breadcrumbs)
        if crumbs not in self._layers:
            with collector_paused():
                self._layers[crumbs] = self._under(crumbs) if crumbs else self.overview.top_layer()
        return self._layers[crumbs]

    def _under(self, crumbs: tuple[str, ...]) -> Layer:
        choices: list[Element | Resource] = [*self._elements, *self._resources]
        trail: list[str] = []
        for depth, crumb in enumerate(crumbs, 1):
            element = next((element for element in choices if element.id == crumb), None)
            if element is None:
                raise self._not_found(crumb, trail, choices)
            trail.append(element.name)
            if crumbs[:depth] not in self._plans:
                self._plans[crumbs[:depth]] = self._planner.plan(element, crumbs[:depth])
            plan = self._plans[crumbs[:depth]]
            choices = [each for _, each in plan.bands]
        nodes = self._nodes(choices)
        computed, computed_order = band_of(nodes)
        bands = [band or computed[each.id] for band, each in plan.bands]
        order = tuple(dict.fromkeys(bands))
        if any(not band for band, _ in plan.bands):
            order = computed_order
        nodes = [replace(node, layer=band) for node, band in zip(nodes, bands, strict=True)]
        nodes.sort(key=lambda node: order.index(node.layer))
        return Layer(
            source=self.overview.source,
            breadcrumbs=crumbs,
            trail=tuple(trail),
            pattern=plan.pattern,
            reason=plan.reason,
            layer_order=order,
            nodes=tuple(nodes),
            flow=layer_flow(nodes, order, plan.pattern),
            code=self._code(element, bool(nodes)) if element else None,
        )

    def _not_found(
        self, crumb: str, trail: list[str], choices: Sequence[Element | Resource]
    ) -> NotFoundError:
        where = trail[-1] if trail else f"the map of {self.overview.source}"
        known = some_of([element.id for element in choices], 12)
        hint = f"Choose one of: {known}." if known else "It is as deep as the map goes."
        return NotFoundError(f"There is no {crumb!r} in {where}. {hint}")

    def _code(self, element: Element | Resource, has_nodes: bool) -> Excerpt | None:
        if isinstance(element, Resource):
            return element.about[0].evidence[0] if element.table else None
        if (symbol := element.definition) and (symbol.kind != "class" or not has_nodes):
            first = symbol.start_line
            return self.index.excerpt(symbol.path, first, first + span(symbol) - 1)
        path = element.files[0]
        return None if has_nodes else self.index.excerpt(path, 1, len(self.index.lines(path)))

    def _assets(self) -> tuple[dict[str, list[str]], list[Deprioritised]]:
        """A template or a style goes with the component that owns the nearest folder."""
        owners: dict[str, Counter[str]] = {}
        for element in self._elements:
            for path in element.files:
                owners.setdefault(folder_of(path), Counter())[element.id] += self.index.size[path]
            for root in element.roots:
                owners.setdefault(root, Counter())[element.id] += 1
        found: dict[str, list[str]] = {element.id: [] for element in self._elements}
        strays = []
        for path in (p for p in self.index.selection.assets if p not in self.index.size):
            folder = folder_of(path)
            while folder and folder not in owners:
                folder = folder_of(folder.rstrip("/"))
            if len(owners.get(folder, ())) == 1:
                found[next(iter(owners[folder]))].append(path)
            else:
                strays.append(Deprioritised(path, "templates and styles outside any component"))
        return found, strays

    def _component(self, built: BuiltNode, layer: str, assets: list[str]) -> Component:
        node, element = built.node, built.facts.element
        alike = tuple(root for root in element.roots if stem_of(root) == stem_of(element.roots[0]))
        lead = sum(self.index.size[path] for path in element.files if path.startswith(alike))
        whole = size_of(self.index, element)
        what = "folder" if element.roots[0].endswith("/") else "file"
        one = f"{'mostly ' * (len(element.roots) > 1)}one {what}"
        others = counted(len(element.roots) - 1, "smaller part")
        if element.kind == OTHER:
            confidence, reason = Confidence.LOW, "These are small parts with little in common."
        elif element.kind:
            confidence, reason = Confidence.MEDIUM, "These were grouped as being of one kind."
        elif lead < 0.9 * whole:
            confidence = Confidence.MEDIUM if lead >= 0.5 * whole else Confidence.LOW
            reason = f"One {what} was grouped with {others} by names and ties."
        elif own_description(self.index, element):
            confidence, reason = Confidence.HIGH, f"It is {one}, which its authors describe."
        else:
            confidence = Confidence.HIGH if what == "folder" else Confidence.MEDIUM
            reason = f"It is {one}, with no description of its own."
        fields = vars(replace(node, layer=layer, files=sorted(node.files + assets)))
        return Component(**fields, confidence=confidence, confidence_reason=reason)


def _bands(nodes: Sequence[MapNode]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(node.layer for node in nodes))
