"""Mermaid flowcharts. Names appear only inside escaped labels, so none can alter the syntax."""

from collections import Counter
from collections.abc import Iterator

from codeloupe.graph.model import MODULE_NAME, WIRED, How, path_of, qualified_name
from codeloupe.graph.queries import GraphNode, Subgraph
from codeloupe.text.wording import counted

# Mermaid refuses a chart with more than 500 edges or 50,000 characters.
MAX_EDGES = 450
MAX_CHARACTERS = 45_000
MAX_LABEL_LENGTH = 60

# Drawn as SVG text, a label decodes these three entities and no other. The rest of what Mermaid
# acts on inside quotation marks is replaced by a character that looks like it.
_ESCAPES = str.maketrans(
    {"<": "#lt;", ">": "#gt;", "&": "#amp;"} | dict(zip('"#`\\%:', "＂＃ˋ＼％∶", strict=True))
)
_ARROWS = {
    How.OVERRIDE: "-.->",
    **{how: f'-->|"{how}"|' for how in WIRED},
    How.CANDIDATE: "-.->",
    How.BASE: "-.->",
    How.REFERENCE: '-.->|"passed"|',
    How.MENTION: "-.->",
    How.NAME: '-.->|"guess"|',
}


def flowchart(subgraph: Subgraph) -> str:
    """Callers stand left of callees. A chart that is too large loses its farthest symbols."""
    count = len(subgraph.nodes)
    while True:
        lines = list(_lines(subgraph, count))
        chart = "\n    ".join(["flowchart LR", *lines])
        edges = sum("->" in line or "-.-" in line for line in lines)
        if count <= 1 or (edges <= MAX_EDGES and len(chart) <= MAX_CHARACTERS):
            return chart
        count = count * 4 // 5


def escape(label: str) -> str:
    """Make a name inert inside a quoted label."""
    if len(label) > MAX_LABEL_LENGTH:
        label = "…" + label[1 - MAX_LABEL_LENGTH :]
    printable = "".join(character if character.isprintable() else " " for character in label)
    return printable.translate(_ESCAPES).replace("$$", "$＄")  # two dollars begin a formula


def _lines(subgraph: Subgraph, count: int) -> Iterator[str]:
    nodes = sorted(subgraph.nodes, key=lambda node: node.depth)[:count]
    keys = {node.id: f"n{number}" for number, node in enumerate(nodes)}
    names = Counter(qualified_name(node.id) for node in nodes)
    for node in nodes:
        yield f'{keys[node.id]}["{_label(node.id, names)}"]'
    for call in subgraph.calls:
        if call.caller in keys and call.callee in keys:
            yield f"{keys[call.caller]} {_ARROWS.get(call.how, '-->')} {keys[call.callee]}"
    for node in nodes:
        yield from _folds(node, keys[node.id])
    if left_out := len(subgraph.nodes) - count:
        yield f'more(["{_more(left_out, "symbol")} not drawn"])'
    for node in nodes:
        if node.depth == 0:
            yield f"style {keys[node.id]} stroke-width:3px"


def _label(symbol: str, names: Counter[str]) -> str:
    name, path = qualified_name(symbol), path_of(symbol)
    if name == MODULE_NAME:
        return escape(path)
    return escape(name) if names[name] == 1 else f"{escape(name)}<br>{escape(path)}"


def _folds(node: GraphNode, key: str) -> Iterator[str]:
    if node.hidden_callers:
        yield f'{key}in(["{_more(node.hidden_callers, "caller")}"]) -.- {key}'
    if node.hidden_callees:
        yield f'{key} -.- {key}out(["{_more(node.hidden_callees, "callee")}"])'


def _more(count: int, noun: str) -> str:
    return counted(count, f"more {noun}")
