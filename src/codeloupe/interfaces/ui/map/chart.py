"""The clickable map, and where the user is in it, which is kept in the address."""

from collections.abc import Sequence

import streamlit as st

from codeloupe.app.maps import STYLE, Colouring, to_svg
from codeloupe.codemap.model import Layer
from codeloupe.interfaces.ui import STATIC, address

_CHART = "map-chart"


def go_to(breadcrumbs: Sequence[str], node: str = "", target: str = "") -> None:
    """With a `target`, the arrow from the node to it is chosen."""
    address.write("at", list(breadcrumbs))
    address.write("node", [node] if node else [])
    address.write("to", [target] if target else [])


def show_map(layer: Layer, colouring: Colouring, selected: str) -> None:
    def chosen() -> None:
        go_to(layer.breadcrumbs, st.session_state[_CHART].get("chosen") or "")

    def opened() -> None:
        if node := st.session_state[_CHART].get("opened"):
            go_to([*layer.breadcrumbs, node])

    def followed() -> None:
        if ends := st.session_state[_CHART].get("followed"):
            go_to(layer.breadcrumbs, *ends)

    chart = st.components.v2.component(
        "map",
        html='<div class="holder"></div>',
        css=STYLE.read_text(encoding="utf-8"),
        js=(STATIC / "map.js").read_text(encoding="utf-8"),
    )
    chart(
        key=_CHART,
        data={"drawing": to_svg(layer, colouring, selected), "ids": [n.id for n in layer.nodes]},
        on_chosen_change=chosen,
        on_opened_change=opened,
        on_followed_change=followed,
    )
