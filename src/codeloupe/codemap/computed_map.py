"""The computed map of one generation. It needs no model, and is the same on every run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from codeloupe.codemap import grouping
from codeloupe.codemap.arrows import layer_flow, main_flow
from codeloupe.codemap.commands import commands
from codeloupe.codemap.describing import Described, Describer
from codeloupe.codemap.history import Log
from codeloupe.codemap.layer_patterns import Finding, Scout
from codeloupe.codemap.layering import LAYERS, band_of, layers_of
from codeloupe.codemap.model import (
    Component,
    Confidence,
    Deprioritised,
    Layer,
    Overview,
)
from codeloupe.codemap.parts import OTHER, Part, size_of
from codeloupe.codemap.purposes import headline, own_description
from codeloupe.codemap.survey import Survey, folder_of, span, stem_of
from codeloupe.codemap.workflows import key_workflows
from codeloupe.errors import NotFoundError
from codeloupe.evidence import Excerpt
from codeloupe.graph.gc_pause import collector_paused
from codeloupe.text.wording import counted, some_of
from codeloupe.tools.graphs import SourceGraph

_LARGE, _MOST_PREPARED = 5000, 24


class ComputedMap:
    def __init__(self, graph: SourceGraph, log: Log) -> None:
        self.survey = survey = Survey(graph)
        self._parts = grouping.components(survey)
        traced = key_workflows(survey, self._parts)
        workflows = tuple(each.workflow for each in traced)
        self._describer = Describer(survey, self._parts, traced, log)
        self._scout = Scout(survey, workflows)
        self._findings: dict[tuple[str, ...], Finding] = {}
        self._layers: dict[tuple[str, ...], Layer] = {}
        described = self._describer.describe(self._parts)
        assets, strays = self._assets()
        layers = layers_of([each.facts for each in described], [each.node for each in described])
        found = [self._component(d, layers[d.node.id], assets[d.node.id]) for d in described]
        found.sort(key=lambda component: LAYERS.index(component.layer))
        order = tuple(dict.fromkeys(component.layer for component in found))
        said = headline(survey, self._parts)
        self.overview = Overview(
            source=graph.generation.source,
            headline=said.text,
            headline_evidence=said.evidence,
            key_workflows=workflows,
            layer_order=order,
            components=tuple(found),
            business_flow=main_flow(found, order, workflows),
            deprioritised=tuple(sorted((*survey.triage.left_out, *strays), key=lambda d: d.path)),
            commands=commands(survey),
            history_note=log.note,
        )
        self._prepare_large_layers()

    def _prepare_large_layers(self) -> None:
        """They take longest to open, so they are computed before anyone clicks."""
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
        choices = self._parts
        trail: list[str] = []
        for depth, crumb in enumerate(crumbs, 1):
            part = next((part for part in choices if part.id == crumb), None)
            if part is None:
                raise self._not_found(crumb, trail, choices)
            trail.append(part.name)
            if crumbs[:depth] not in self._findings:
                self._findings[crumbs[:depth]] = self._scout.look(part, crumbs[:depth])
            finding = self._findings[crumbs[:depth]]
            choices = [each for _, each in finding.bands]
        described = self._describer.describe(choices)
        nodes = [each.node for each in described]
        computed, computed_order = band_of(nodes)
        bands = [band or computed[each.id] for band, each in finding.bands]
        order = tuple(dict.fromkeys(bands))
        if any(not band for band, _ in finding.bands):
            order = computed_order
        nodes = [replace(node, layer=band) for node, band in zip(nodes, bands, strict=True)]
        nodes.sort(key=lambda node: order.index(node.layer))
        return Layer(
            source=self.overview.source,
            breadcrumbs=crumbs,
            trail=tuple(trail),
            pattern=finding.pattern,
            reason=finding.reason,
            layer_order=order,
            nodes=tuple(nodes),
            flow=layer_flow(nodes, order, finding.pattern),
            code=self._code(part, bool(nodes)) if part else None,
        )

    def _not_found(self, crumb: str, trail: list[str], choices: list[Part]) -> NotFoundError:
        where = trail[-1] if trail else f"the map of {self.overview.source}"
        known = some_of([part.id for part in choices], 12)
        hint = f"Choose one of: {known}." if known else "It is as deep as the map goes."
        return NotFoundError(f"There is no {crumb!r} in {where}. {hint}")

    def _code(self, part: Part, has_nodes: bool) -> Excerpt | None:
        if (symbol := part.definition) and (symbol.kind != "class" or not has_nodes):
            first = symbol.start_line
            return self.survey.excerpt(symbol.path, first, first + span(symbol) - 1)
        path = part.files[0]
        return None if has_nodes else self.survey.excerpt(path, 1, len(self.survey.lines(path)))

    def _assets(self) -> tuple[dict[str, list[str]], list[Deprioritised]]:
        """A template or a style goes with the component that owns the nearest folder."""
        owners: dict[str, Counter[str]] = {}
        for part in self._parts:
            for path in part.files:
                owners.setdefault(folder_of(path), Counter())[part.id] += self.survey.size[path]
            for root in part.roots:
                owners.setdefault(root, Counter())[part.id] += 1
        found: dict[str, list[str]] = {part.id: [] for part in self._parts}
        strays = []
        for path in self.survey.triage.assets:
            folder = folder_of(path)
            while folder and folder not in owners:
                folder = folder_of(folder.rstrip("/"))
            if len(owners.get(folder, ())) == 1:
                found[next(iter(owners[folder]))].append(path)
            else:
                strays.append(Deprioritised(path, "templates and styles outside any component"))
        return found, strays

    def _component(self, described: Described, layer: str, assets: list[str]) -> Component:
        node, part = described.node, described.facts.part
        alike = tuple(root for root in part.roots if stem_of(root) == stem_of(part.roots[0]))
        lead = sum(self.survey.size[path] for path in part.files if path.startswith(alike))
        whole = size_of(self.survey, part)
        what = "folder" if part.roots[0].endswith("/") else "file"
        others = counted(len(part.roots) - 1, "smaller part")
        if part.kind == OTHER:
            confidence, reason = Confidence.LOW, "These are small parts with little in common."
        elif part.kind:
            confidence, reason = Confidence.MEDIUM, "These were grouped as being of one kind."
        elif lead < 0.9 * whole:
            confidence = Confidence.MEDIUM if lead >= 0.5 * whole else Confidence.LOW
            reason = f"One {what} was grouped with {others} by names and ties."
        elif own_description(self.survey, part):
            confidence, reason = Confidence.HIGH, f"It is one {what}, which its authors describe."
        else:
            confidence = Confidence.HIGH if what == "folder" else Confidence.MEDIUM
            reason = f"It is one {what}, with no description of its own."
        fields = vars(replace(node, layer=layer, files=sorted(node.files + assets)))
        return Component(**fields, confidence=confidence, confidence_reason=reason)
