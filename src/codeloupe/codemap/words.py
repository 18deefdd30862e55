"""A model's checked words about a layer: laying them over the computed one, and keeping them."""

import json
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError

from codeloupe.codemap.model import Arrow, Layer, MapNode, Narration, Overview, Position, Role
from codeloupe.storage.database import Database
from codeloupe.verification.sentences import Sentence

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


class Key(NamedTuple):
    source: str
    generation: str
    writer: str
    """The model and its prompts."""
    breadcrumbs: tuple[str, ...]

    @property
    def row(self) -> tuple[str, ...]:
        return self.source, self.generation, self.writer, json.dumps(self.breadcrumbs)


class WordStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._codec = TypeAdapter(Words)

    def get(self, key: Key) -> Words | None:
        with self._database.transaction() as connection:
            row = connection.execute(
                "SELECT words FROM map_words "
                "WHERE source = ? AND generation = ? AND writer = ? AND layer = ?",
                key.row,
            ).fetchone()
        try:
            return self._codec.validate_json(row[0]) if row else None
        except ValidationError:  # another version wrote it, so it is written again
            return None

    def put(self, key: Key, words: Words) -> None:
        """Nothing is kept if the source was removed or updated while the model wrote."""
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO map_words SELECT name, generation, ?3, ?4, ?5 "
                "FROM sources WHERE name = ?1 AND generation = ?2",
                (*key.row, self._codec.dump_json(words).decode()),
            )
            connection.execute(
                "DELETE FROM map_words WHERE source = ?1 "
                "AND generation != (SELECT generation FROM sources WHERE name = ?1)",
                (key.source,),
            )
