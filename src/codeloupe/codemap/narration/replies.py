"""The shape of a model's reply about a layer. Validation needs `KnownIds` as its context."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from codeloupe.codemap.model import Action, MapNode, NodeType, Position, Role

_NAME = re.compile(r"[\w &/,.+'()-]{0,40}")
_RENAMED = (NodeType.COMPONENT, NodeType.GROUP)


@dataclass(frozen=True)
class KnownIds:
    nodes: Mapping[str, MapNode]
    workflows: Collection[str]


def _known(info: ValidationInfo) -> KnownIds:
    assert isinstance(info.context, KnownIds)
    return info.context


def _existing(target: str, info: ValidationInfo) -> str:
    if target not in (nodes := _known(info).nodes):
        raise ValueError(f"{target!r} is not one of the ids: {', '.join(nodes)}")
    return target


def _lower(value: object) -> object:
    if not isinstance(value, str):
        return value
    return None if value.strip().lower() in ("", "unknown", "null") else value.strip().lower()


def _upper(value: object) -> object:
    return word.upper().replace(" ", "_") if isinstance(word := _lower(value), str) else word


NodeId = Annotated[str, AfterValidator(_existing)]


class _Reply(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: object) -> object:
        """A model may write null for a field that it leaves empty."""
        if not isinstance(value, dict):
            return value
        return {name: given for name, given in value.items() if given is not None}


class NodeReply(_Reply):
    id: NodeId
    name: str = ""
    """Empty unless it is a new one."""
    role: Annotated[Role | None, BeforeValidator(_lower)] = None
    flow_position: Annotated[Position | None, BeforeValidator(_upper)] = None
    business_context: str = ""
    business_significance: str = ""
    impacted_workflows: list[str] = []

    @field_validator("name")
    @classmethod
    def _new_name(cls, name: str, info: ValidationInfo) -> str:
        """A file or a definition keeps the name by which it can be found."""
        node = _known(info).nodes.get(info.data.get("id", ""))
        if not node or node.type not in _RENAMED or (name := name.strip()) == node.name:
            return ""
        if not _NAME.fullmatch(name):
            raise ValueError("a name is a few plain words, of 40 characters at most")
        return name

    @field_validator("impacted_workflows")
    @classmethod
    def _subset(cls, names: list[str], info: ValidationInfo) -> list[str]:
        known = _known(info).workflows
        if unknown := [name for name in names if name not in known]:
            raise ValueError(f"{unknown[0]!r} is not a key workflow: {', '.join(known) or 'none'}")
        return names


class NextReply(BaseModel):
    action: Annotated[Action, BeforeValidator(_lower)]
    target: NodeId

    @model_validator(mode="after")
    def _fits(self, info: ValidationInfo) -> Self:
        node = _known(info).nodes[self.target]
        if self.action not in node.actions:
            raise ValueError(f"a {node.type} allows only: {', '.join(node.actions)}")
        return self


class LayerReply(_Reply):
    headline: str = ""
    narrative: str = ""
    nodes: list[NodeReply] = Field(min_length=1)
    next: list[NextReply] = []

    @field_validator("nodes")
    @classmethod
    def _distinct(cls, nodes: list[NodeReply], info: ValidationInfo) -> list[NodeReply]:
        given = {node.id: node.name for node in nodes}
        names = [(given.get(n.id) or n.name).casefold() for n in _known(info).nodes.values()]
        if len(given) < len(nodes) or any(names.count(n.name.casefold()) > 1 for n in nodes):
            raise ValueError("each node needs its own id and its own name")
        return nodes
