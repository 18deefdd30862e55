"""A language model's verified text about a layer, and how it is laid over the computed one.

The fields are stored as JSON, so their names must not change.
"""

from dataclasses import dataclass, field, replace
from typing import TypeVar

from codeloupe.codemap.model import Arrow, Layer, MapNode, Narration, Overview, Position, Role
from codeloupe.verification.model import Sentence

_Node = TypeVar("_Node", bound=MapNode)


@dataclass(frozen=True)
class NodeAnnotation:
    name: str
    role: Role | None
    flow_position: Position | None
    context: tuple[Sentence, ...]
    significance: tuple[Sentence, ...]
    workflows: tuple[str, ...]
    """Those that the model thinks matter most. They only reorder the computed ones."""


@dataclass(frozen=True)
class Annotations:
    narration: Narration
    headline: tuple[Sentence, ...] = ()
    nodes: dict[str, NodeAnnotation] = field(default_factory=dict)

    def apply_to_overview(self, overview: Overview) -> Overview:
        if self.headline:
            headline = self.headline[0]
            overview = replace(
                overview,
                headline=headline.text,
                headline_evidence=headline.citations,
                written=("headline",),
            )
        return replace(
            overview,
            components=tuple(map(self._apply_to_node, overview.components)),
            business_flow=self._renamed(overview.business_flow),
            narration=self.narration,
        )

    def apply_to_layer(self, layer: Layer) -> Layer:
        nodes = tuple(map(self._apply_to_node, layer.nodes))
        return replace(layer, nodes=nodes, flow=self._renamed(layer.flow), narration=self.narration)

    def name(self, node_id: str, computed: str) -> str:
        return (node_id in self.nodes and self.nodes[node_id].name) or computed

    def _renamed(self, arrows: tuple[Arrow, ...]) -> tuple[Arrow, ...]:
        return tuple(replace(a, target_name=self.name(a.target, a.target_name)) for a in arrows)

    def _apply_to_node(self, node: _Node) -> _Node:
        old = replace(node.semantics, dependencies=self._renamed(node.semantics.dependencies))
        if not (annotation := self.nodes.get(node.id)):
            return replace(node, semantics=old)
        given = {
            "name": annotation.name,
            "objective": annotation.context,
            "role": annotation.role,
            "flow_position": annotation.flow_position,
            "business_context": annotation.context,
            "business_significance": annotation.significance,
        }
        written = tuple(name for name, value in given.items() if value)
        cited = [
            place for s in (*annotation.context, *annotation.significance) for place in s.citations
        ]
        first = sorted(
            old.impacted_workflows, key=lambda each: each.name not in annotation.workflows
        )
        semantics = replace(
            old,
            role=annotation.role or old.role,
            flow_position=annotation.flow_position or old.flow_position,
            business_context=_joined(annotation.context) or old.business_context,
            business_significance=_joined(annotation.significance) or old.business_significance,
            impacted_workflows=tuple(first),
            evidence=tuple(dict.fromkeys([*(() if annotation.context else old.evidence), *cited])),
            inferred=not set(written) - {"name"},
        )
        return replace(
            node,
            name=annotation.name or node.name,
            objective=_joined(annotation.context[:1]) or node.objective,
            semantics=semantics,
            written=written,
        )


def _joined(sentences: tuple[Sentence, ...]) -> str:
    return " ".join(sentence.text for sentence in sentences)
