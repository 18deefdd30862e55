"""Lists of symbols in Explore. Clicking one moves the page to it."""

from collections.abc import Sequence
from pathlib import PurePosixPath

import streamlit as st

from codeloupe.app.graph import Certainty, GraphView, Impact, Reached, display_name, impact_caveats
from codeloupe.graph.model import Call, EntryPoint, path_of
from codeloupe.interfaces.ui.components.messages import show_warnings
from codeloupe.interfaces.ui.components.paging import paged
from codeloupe.interfaces.ui.components.viewer import citation_buttons
from codeloupe.interfaces.ui.components.widgets import plain, row
from codeloupe.text.markdown import code_span
from codeloupe.text.wording import counted

_COLOURS = {Certainty.SURE: "violet", Certainty.POSSIBLE: "gray", Certainty.GUESS: "orange"}


def focus(symbol_id: str | None) -> None:
    """The symbol is in the address, so a refresh or a pasted link returns to it."""
    if symbol_id:
        st.query_params["symbol"] = symbol_id
    else:
        st.query_params.pop("symbol", None)


def symbol_button(symbol_id: str, key: str, label: str = "", wrap: bool = False) -> None:
    st.button(
        code_span(label or display_name(symbol_id)),
        key=f"row-symbol-{key}",
        type="tertiary",
        wrap=wrap,
        on_click=focus,
        args=(symbol_id,),
    )


def call_row(graph: GraphView, symbol_id: str, call: Call, certainty: Certainty, key: str) -> None:
    with row():
        symbol_button(symbol_id, key)
        first, *others = graph.lines_of(call)
        citation_buttons([first], key)
        for line_key, line in paged(others, f"{key}-lines"):
            citation_buttons([line], line_key, with_name=False)
        weakened = certainty is not Certainty.SURE and not call.possible
        st.markdown(
            f":{_COLOURS[certainty]}-badge[{'by a possible route' if weakened else call.how}]"
        )


def reached_list(graph: GraphView, found: Sequence[Reached], key: str) -> None:
    with st.container(gap=None):
        for row_key, reached in paged(found, key):
            call_row(graph, reached.id, reached.call, reached.certainty, row_key)


def entry_list(graph: GraphView, entries: Sequence[EntryPoint], key: str) -> None:
    with st.container(gap=None):
        for row_key, entry in paged(entries, key):
            with row(wrap=False):
                symbol_button(entry.symbol, row_key, entry.label, wrap=True)
                place = graph.lines(entry.path, entry.line, entry.line)
                citation_buttons([place], row_key)


def id_list(ids: Sequence[str], key: str) -> None:
    with st.container(gap=None):
        for row_key, symbol_id in paged(ids, key):
            with row(wrap=False):
                symbol_button(symbol_id, row_key)
                plain(PurePosixPath(path_of(symbol_id)).name, "muted one-line")


def _remote_list(graph: GraphView, impact: Impact, key: str) -> None:
    with st.container(gap=None):
        for row_key, (source, found) in paged(impact.remote, key):
            with row():
                plain(f"{source}: {display_name(found.id)}", "one-line")
                citation_buttons(graph.of_source(source).lines_of(found.call), row_key)
                st.markdown(":gray-badge[by a request]")


def show_impact(graph: GraphView, impact: Impact, key: str) -> None:
    tests = set(impact.tests)
    code = [reached for reached in impact.callers if reached not in tests]
    at_least = "At least " if impact.is_lower_bound else ""
    st.markdown(
        f"{at_least}**{counted(len(code) + len(impact.remote), 'definition')}** and "
        f"**{counted(len(tests), 'test')}** depend on this."
    )
    show_warnings(impact_caveats(impact))
    groups = {
        f"{counted(depth, 'call')} away": [reached for reached in code if reached.depth == depth]
        for depth in sorted({reached.depth for reached in code})
    }
    groups |= {"Tests that reach it": list(impact.tests), "Guesses by name": list(impact.guesses)}
    for number, (title, found) in enumerate(groups.items()):
        if found:
            with st.expander(f"{title} · {len(found):,}", expanded=number == 0, type="compact"):
                reached_list(graph, found, f"{key}-{number}")
    if impact.remote:
        with st.expander(f"In other sources · {len(impact.remote):,}", type="compact"):
            _remote_list(graph, impact, f"{key}-remote")
    if impact.entry_points:
        with st.expander(f"Entry points · {len(impact.entry_points):,}", type="compact"):
            entry_list(graph, impact.entry_points, f"{key}-entries")
    if derived := (*impact.subclasses, *impact.overrides):
        with st.expander(f"Subclasses and overrides · {len(derived):,}", type="compact"):
            id_list(derived, f"{key}-heirs")
