"""A clickable call graph: callers to the left of a symbol, and callees to its right."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import streamlit as st

from codeloupe.app.graph import GraphNode, GraphView, Subgraph, display_name
from codeloupe.graph.model import Call, How
from codeloupe.text.wording import counted

LEGEND = (
    ":violet[━] resolved &ensp; :gray[╍] possible: an override, or passed as a value &ensp; "
    ":orange[┈] guess by name &ensp; :green[●] test &ensp; Click to move."
)
_VIOLET, _PALE, _GREEN, _GREY, _ORANGE = "#8b5cf6", "#b9a3f7", "#34b382", "#8b87a5", "#f59e0b"
_ROW_PIXELS = 38
_LONGEST_LABEL = 34


def show_graph(
    graph: GraphView, subgraph: Subgraph, on_click: Callable[[str], None], key: str
) -> None:
    columns = _columns(subgraph)
    nodes = [
        _node(node, column - min(columns), row - (len(stack) - 1) / 2, graph.is_test(node.id))
        for column, stack in columns.items()
        for row, node in enumerate(stack)
    ]
    column_of = {node.id: column for column, stack in columns.items() for node in stack}
    rows = max(map(len, columns.values()))

    def clicked() -> None:
        for series in st.session_state[key]["selection"]["selected"]:
            if series.get("data_type") != "edge" and series["data_indices"]:
                on_click(nodes[series["data_indices"][0]]["id"])

    hidden_axis = {"show": False, "type": "value"}
    spec = {
        "animation": False,
        "tooltip": {"formatter": "{b}", "renderMode": "richText"},
        "grid": {"left": 0, "right": 0, "top": 16, "bottom": 0},
        "xAxis": hidden_axis | {"min": -0.5, "max": max(columns) - min(columns) + 0.5},
        "yAxis": hidden_axis | {"min": -rows / 2, "max": rows / 2, "inverse": True},
        "series": {
            "type": "graph",
            "coordinateSystem": "cartesian2d",
            "selectedMode": "single",
            "edgeSymbol": ["none", "arrow"],
            "edgeSymbolSize": 7,
            "emphasis": {"focus": "adjacency"},
            "data": nodes,
            "links": [
                _edge(call, bent=column_of[call.caller] == column_of[call.callee])
                for call in subgraph.calls
                if call.caller != call.callee
            ],
        },
    }
    height = max(200, rows * _ROW_PIXELS + 30)
    st.echarts_chart(
        spec, height=height, key=key, on_select=clicked, renderer="svg", alt="Call graph"
    )


def _columns(subgraph: Subgraph) -> dict[int, list[GraphNode]]:
    """Each symbol stands beside the one that led to it, which keeps most edges from crossing."""
    centre, *others = sorted(subgraph.nodes, key=lambda node: node.depth)
    pairs = {(call.caller, call.callee) for call in subgraph.calls}
    columns: dict[int, list[GraphNode]] = defaultdict(list, {0: [centre]})
    waiting = {node.id: node for node in others}
    for depth in range(1, max((node.depth for node in others), default=0) + 1):
        for side in (-1, 1):
            for inner in columns.get(side * (depth - 1), ()):
                for node in [node for node in waiting.values() if node.depth == depth]:
                    if ((node.id, inner.id) if side < 0 else (inner.id, node.id)) in pairs:
                        columns[side * depth].append(waiting.pop(node.id))
    for node in waiting.values():
        columns[node.depth].append(node)
    return columns


def _node(node: GraphNode, x: float, y: float, is_test: bool) -> dict[str, Any]:
    label = display_name(node.id)
    if len(label) > _LONGEST_LABEL:
        label = f"{label[: _LONGEST_LABEL // 3]}…{label[-2 * _LONGEST_LABEL // 3 :]}"
    folded = {"caller": node.hidden_callers, "callee": node.hidden_callees}
    if hidden := ", ".join(f"+{counted(n, side)}" for side, n in folded.items() if n):
        label += f"\n{hidden} hidden"
    theme = f"theme.{st.context.theme.type or 'light'}"
    colour = _GREEN if is_test else _PALE
    return {
        "id": node.id,
        "name": node.id,
        "value": [x, y],
        "symbolSize": 12 if node.depth else 20,
        "itemStyle": {"color": colour if node.depth else _VIOLET},
        "label": {
            "show": True,
            "position": "top",
            "distance": 2,
            # Both are set, since a change of theme redraws the chart with no new run.
            "color": st.get_option(f"{theme}.textColor"),
            "backgroundColor": st.get_option(f"{theme}.backgroundColor"),
            "padding": [1, 3],
            "fontSize": 11 if node.depth else 13,
            "fontWeight": "normal" if node.depth else "bold",
            "formatter": label.replace("{", "(").replace("}", ")"),  # braces are template syntax
        },
    }


def _edge(call: Call, bent: bool) -> dict[str, Any]:
    style, colour = ("dashed", _GREY) if call.possible else ("solid", _VIOLET)
    if call.how is How.NAME:
        style, colour = "dotted", _ORANGE
    return {
        "source": call.caller,
        "target": call.callee,
        "name": f"line {call.line}: {call.how}",
        "lineStyle": {"type": style, "color": colour, "opacity": 0.6, "curveness": 0.3 * bent},
    }
