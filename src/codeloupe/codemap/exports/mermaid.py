"""A layer as a Mermaid flowchart. Names appear only inside escaped labels."""

from codeloupe.codemap.model import Layer, MapNode, NodeType
from codeloupe.codemap.presentation import short_label
from codeloupe.graph.mermaid import escape


def to_mermaid(layer: Layer) -> str:
    keys = {node.id: f"n{number}" for number, node in enumerate(layer.nodes)}
    lines = ["flowchart TB"]
    if not layer.nodes:
        lines.append(f'n0["{escape(layer.trail[-1])}"]')
    for number, band in enumerate(layer.layer_order):
        lines.append(f'subgraph band{number}["{escape(band)}"]')
        lines += [f"  {keys[n.id]}{_shape(n)}" for n in layer.nodes if n.layer == band]
        lines.append("end")
    for arrow in layer.flow:
        label = escape(short_label(arrow))
        lines.append(f'{keys[arrow.source]} -->|"{label}"| {keys[arrow.target]}')
    return "\n    ".join(lines)


def _shape(node: MapNode) -> str:
    label = f'"{escape(node.name)}"'
    return f"[({label})]" if node.type is NodeType.STORE else f"[{label}]"
