"""One symbol in Explore: its graph, source, callers, callees, impact, types and routes."""

import streamlit as st

from codeloupe.app.graph import (
    Direction,
    GraphView,
    Subgraph,
    caveats,
    certainty_of,
    display_name,
    flowchart,
)
from codeloupe.graph.model import path_of
from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.diagram import mermaid_download, show_diagram
from codeloupe.interfaces.ui.components.listing import listing
from codeloupe.interfaces.ui.components.messages import show_note, show_warnings, showing_errors
from codeloupe.interfaces.ui.components.paging import paged
from codeloupe.interfaces.ui.components.viewer import citation_buttons
from codeloupe.interfaces.ui.components.widgets import literal, plain, row
from codeloupe.interfaces.ui.explore import symbol_lists as lists
from codeloupe.interfaces.ui.explore.graph_chart import LEGEND, show_graph
from codeloupe.interfaces.ui.explore.history import symbol_history
from codeloupe.text.wording import some_of

_SOURCE_LINES = 300
_DEPTHS = (1, 2, 3, 4)
_DIRECTIONS = (Direction.CALLERS, Direction.BOTH, Direction.CALLEES)
_TABS = ("Source", "Callers", "Callees", "Impact", "Inheritance", "Route to…", "History")


def inspect(graph: GraphView, symbol_id: str) -> None:
    symbol = graph.symbol(symbol_id)
    with row():
        st.button("Overview", icon=":material/arrow_back:", on_click=lists.focus, args=(None,))
        plain(display_name(symbol_id), "title")
        st.badge(symbol.kind if symbol else "top-level code", color="violet")
        plain(symbol.label if symbol else "", "muted")
    _graph(graph, symbol_id)
    callers = graph.callers(symbol_id)
    callees = graph.callees(symbol_id)
    tabs = address.tabs(_TABS, "symbol-tab", "part")
    with tabs[0]:
        first, last = (symbol.start_line, symbol.end_line) if symbol else (1, _SOURCE_LINES)
        shown_last = min(last, first + _SOURCE_LINES)
        listing(graph.lines(path_of(symbol_id), first, shown_last))
        if shown_last < last:
            with row():
                plain("The rest:", "muted")
                rest = graph.lines(path_of(symbol_id), shown_last + 1, last)
                citation_buttons([rest], "rest")
    with tabs[1]:
        show_warnings(caveats(graph.impact([symbol_id], 1)))
        lists.reached_list(graph, callers, "callers")
        if not callers:
            st.caption("No call in this source was resolved to it.")
    with tabs[2]:
        lists.reached_list(graph, callees, "callees")
        if names := graph.unresolved(symbol_id):
            plain(f"Not resolved, so there may be more: {some_of(names, 20)}", "muted")
        elif not callees:
            st.caption("It calls nothing that this source defines.")
    with tabs[3]:
        address.bind_choice("impact-depth", "away", _DEPTHS, 3)
        depth = st.segmented_control("Calls away", _DEPTHS, required=True, key="impact-depth") or 3
        lists.show_impact(graph, graph.impact([symbol_id], depth), "impact")
    with tabs[4]:
        _inheritance(graph, symbol_id)
    with tabs[5], showing_errors():
        _routes(graph, symbol_id)
    if tabs[6].open:  # it runs git
        with tabs[6], showing_errors():
            symbol_history(graph.source, symbol_id, symbol is not None)


def _graph(graph: GraphView, symbol_id: str) -> None:
    address.bind_choice("call-direction", "direction", _DIRECTIONS, Direction.BOTH)
    address.bind_choice("call-depth", "depth", _DEPTHS, 2)
    address.bind_flag("possible-calls", "possible", default=True)
    address.bind_flag("guessed-calls", "guesses")
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            direction = st.segmented_control(
                "Direction",
                _DIRECTIONS,
                format_func=str.capitalize,
                key="call-direction",
                required=True,
            )
            depth = st.segmented_control("Depth", _DEPTHS, required=True, key="call-depth") or 2
            possible = st.toggle("Possible calls", key="possible-calls")
            guesses = st.toggle("Guesses", key="guessed-calls")
            around = graph.neighbourhood(
                symbol_id, depth, direction or Direction.BOTH, possible=possible, guesses=guesses
            )
        show_graph(graph, around, lists.focus, key=f"graph-{hash(around)}")
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f":small[{LEGEND}]")
            mermaid_download(flowchart(around), "graph")


def _inheritance(graph: GraphView, symbol_id: str) -> None:
    tree = graph.inheritance(symbol_id)
    for title, relatives in (("Derives from", tree.bases), ("Subclasses", tree.subclasses)):
        if relatives:
            st.caption(title)
        with st.container(gap=None):
            for key, relative in paged(relatives, title):
                with row():
                    st.space(1 + 20 * (relative.depth - 1))
                    lists.symbol_button(relative.id, key)
                    plain(path_of(relative.id), "muted")
    if not tree.bases and not tree.subclasses:
        st.caption("It has no base or subclass in this source.")


def _routes(graph: GraphView, symbol_id: str) -> None:
    address.bind_text("route-end", "to", private=False)
    name = st.text_input(
        literal(f"How does {display_name(symbol_id)} reach…"), placeholder="a name", key="route-end"
    )
    if not name.strip():
        return
    routes = graph.routes(symbol_id, name)
    if not routes.paths:
        show_note(f"The call graph has no route to {routes.end.qualified}.")
        return
    show_diagram(flowchart(Subgraph.of_paths(routes.paths)), "route")
    for number, path in enumerate(routes.paths, 1):
        st.caption(f"Route {number}")
        with st.container(gap=None):
            for step, call in enumerate(path):
                lists.call_row(
                    graph, call.callee, call, certainty_of(call.how), f"route-{number}-{step}"
                )
