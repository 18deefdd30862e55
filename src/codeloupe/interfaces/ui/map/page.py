"""Map: what a system does, from its components down to its lines."""

import streamlit as st

from codeloupe.app.maps import Colouring
from codeloupe.codemap.model import MARK, Layer
from codeloupe.errors import NotFoundError
from codeloupe.interfaces.ui import STATIC, address
from codeloupe.interfaces.ui.components.code_source import (
    addressed_source,
    names_to_map,
    source_picker,
    stop_without_code,
)
from codeloupe.interfaces.ui.components.listing import listing
from codeloupe.interfaces.ui.components.viewer import citation_row
from codeloupe.interfaces.ui.components.welcome import welcome_unless_ready
from codeloupe.interfaces.ui.components.widgets import description, literal, plain
from codeloupe.interfaces.ui.map import details
from codeloupe.interfaces.ui.map.chart import go_to, show_map
from codeloupe.interfaces.ui.map.panel import show_arrow, show_narrative, show_node, show_riskiest
from codeloupe.interfaces.ui.session import workbench

LINES_SHOWN = 400


def deepest_layer(source: str, breadcrumbs: list[str]) -> Layer:
    """The layer at the breadcrumbs, or the nearest one above: a link may be out of date."""
    try:
        return workbench().maps.layer(source, breadcrumbs)
    except NotFoundError:
        if not breadcrumbs:
            raise
        st.toast(literal(f"{breadcrumbs[-1]} is no longer on this map."))
        go_to(breadcrumbs[:-1])
        return deepest_layer(source, breadcrumbs[:-1])


def trail(layer: Layer) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="map-trail"):
        for depth, name in enumerate(("Overview", *layer.trail[:-1])):
            back = [layer.breadcrumbs[:depth], layer.breadcrumbs[depth]]
            st.button(literal(name), f"crumb-{depth}", type="tertiary", on_click=go_to, args=back)
            plain("›", "muted")
        plain(layer.trail[-1], "title")


welcome_unless_ready()
names = names_to_map()
stop_without_code("Map", names)
name = addressed_source(names, "at", "node", "to")

st.html(STATIC / "map.css")
heading, controls = st.columns([3, 2], vertical_alignment="center")
tools = controls.container(
    horizontal=True, horizontal_alignment="right", vertical_alignment="center"
)
with tools:
    source_picker(names)
with heading, st.spinner("Drawing the map"):
    overview = workbench().maps.overview(name)
    layer = deepest_layer(name, st.query_params.get_all("at"))
with tools:
    address.bind_choice("map-colouring", "colour", list(Colouring), Colouring.ROLE)
    colouring = st.segmented_control(
        "Colour by",
        list(Colouring),
        required=True,
        key="map-colouring",
        label_visibility="collapsed",
    )
    details.export_menu(layer)
with heading, st.container(gap="xxsmall"):
    if layer.breadcrumbs:
        trail(layer)
        description(layer.reason, "muted")
    else:
        description(overview.headline + MARK * bool(overview.written), "headline")
        citation_row(overview.headline_evidence[:2], "headline")
        description(overview.architecture, "muted")

picture, side = st.columns([5, 2], gap="medium")
selected = next((node for node in layer.nodes if node.id == st.query_params.get("node")), None)
arrows = selected.semantics.dependencies if selected else ()
arrow = next((each for each in arrows if each.target == st.query_params.get("to")), None)
with picture:
    if layer.nodes:
        show_map(layer, colouring or Colouring.ROLE, selected.id if selected else "")
        st.caption(
            "Click a card to read about it, or an arrow for its lines. Double-click a card, or "
            "press Enter again, to open it."
        )
    if code := layer.code:
        shown = code.lines(code.start_line, code.start_line + LINES_SHOWN)
        plain(code.label + ("" if shown == code else f", up to line {shown.end_line}"), "muted")
        listing(shown)
    if workbench().maps.needs_description(layer):
        details.await_description(layer)
    else:
        details.show_authorship(layer)
    if not layer.breadcrumbs:
        description(overview.history_note, "muted")
        details.show_details(overview, layer)
with side, st.container(border=True, gap="xsmall", key="map-panel"):
    if selected and arrow:
        show_arrow(layer, selected, arrow)
    elif selected:
        show_node(layer, selected)
    elif layer.breadcrumbs and (layer.code or not layer.nodes):
        above = workbench().maps.layer(name, layer.breadcrumbs[:-1])
        show_node(above, next(n for n in above.nodes if n.id == layer.breadcrumbs[-1]), opened=True)
        show_narrative(layer)
    else:
        show_narrative(layer)
        show_riskiest(layer)
