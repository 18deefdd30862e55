"""A model's checked words about a layer: laying them over the computed one, and keeping them."""

from dataclasses import dataclass, field, replace
from typing import TypeVar

from codeloupe.codemap.model import Arrow, Layer, MapNode, Narration, Overview, Position, Role
from codeloupe.verification.model import Sentence

_Node = TypeVar("_Node", bound=MapNode)


@dataclass(frozen=True)
class NodeWords:
    name: str
    role: Role | None
    flow_position: Position | None
    context: tuple[Sentence, ...]
    significance: tuple[Sentence, ...]
    workflows: tuple[str, ...]
    """Those that the model thinks matter most. They only reorder the computed ones."""


@dataclass(frozen=True)
class Words:
    narration: Narration
    headline: tuple[Sentence, ...] = ()
    nodes: dict[str, NodeWords] = field(default_factory=dict)

    def over_overview(self, overview: Overview) -> Overview:
        if self.headline:
            said = self.headline[0]
            overview = replace(
                overview,
                headline=said.text,
                headline_evidence=said.citations,
                written=("headline",),
            )
        return replace(
            overview,
            components=tuple(map(self._over_node, overview.components)),
            business_flow=self._renamed(overview.business_flow),
            narration=self.narration,
        )

    def over_layer(self, layer: Layer) -> Layer:
        nodes = tuple(map(self._over_node, layer.nodes))
        return replace(layer, nodes=nodes, flow=self._renamed(layer.flow), narration=self.narration)

    def name(self, node_id: str, computed: str) -> str:
        return (node_id in self.nodes and self.nodes[node_id].name) or computed

    def _renamed(self, arrows: tuple[Arrow, ...]) -> tuple[Arrow, ...]:
        return tuple(replace(a, target_name=self.name(a.target, a.target_name)) for a in arrows)

    def _over_node(self, node: _Node) -> _Node:
        old = replace(node.semantics, dependencies=self._renamed(node.semantics.dependencies))
        if not (words := self.nodes.get(node.id)):
            return replace(node, semantics=old)
        given = {
            "name": words.name,
            "objective": words.context,
            "role": words.role,
            "flow_position": words.flow_position,
            "business_context": words.context,
            "business_significance": words.significance,
        }
        written = tuple(name for name, value in given.items() if value)
        cited = [place for s in (*words.context, *words.significance) for place in s.citations]
        first = sorted(old.impacted_workflows, key=lambda each: each.name not in words.workflows)
        semantics = replace(
            old,
            role=words.role or old.role,
            flow_position=words.flow_position or old.flow_position,
            business_context=_joined(words.context) or old.business_context,
            business_significance=_joined(words.significance) or old.business_significance,
            impacted_workflows=tuple(first),
            evidence=tuple(dict.fromkeys([*(() if words.context else old.evidence), *cited])),
            inferred=not set(written) - {"name"},
        )
        return replace(
            node,
            name=words.name or node.name,
            objective=_joined(words.context[:1]) or node.objective,
            semantics=semantics,
            written=written,
        )


def _joined(sentences: tuple[Sentence, ...]) -> str:
    return " ".join(sentence.text for sentence in sentences)
