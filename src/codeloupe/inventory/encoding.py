"""An inventory as it is stored beside the call graph."""

from typing import Any

from codeloupe.graph.model import pack, unpack
from codeloupe.inventory import model
from codeloupe.inventory.model import BaseItem, Context, Inventory, Kind

_ENUMS = {"kind": Kind, "context": Context}


def encode_inventory(inventory: Inventory) -> bytes:
    return pack(_plain(inventory))


def decode_inventory(data: bytes, source: str) -> Inventory:
    inventory: Inventory = _typed(unpack(data), source)
    return inventory


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_plain(each) for each in value]
    if hasattr(value, "__dataclass_fields__"):
        fields = {name: _plain(each) for name, each in vars(value).items() if name != "unit"}
        return {"": type(value).__name__, **fields}
    return value


def _typed(value: Any, source: str) -> Any:
    if isinstance(value, list):
        return tuple(_typed(each, source) for each in value)
    if not isinstance(value, dict):
        return value
    made = getattr(model, value.pop(""))
    fields = {name: _typed(each, source) for name, each in value.items()}
    fields |= {name: enum(fields[name]) for name, enum in _ENUMS.items() if name in fields}
    return made(**fields | ({"source": source} if issubclass(made, BaseItem) else {}))
