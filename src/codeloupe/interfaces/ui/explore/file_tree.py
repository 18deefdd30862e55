"""Explore's sidebar: symbol search, and the tree of folders, files and definitions."""

import streamlit as st

from codeloupe.app.graph import GraphView
from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.paging import paged
from codeloupe.interfaces.ui.components.widgets import literal, plain
from codeloupe.interfaces.ui.explore import symbol_lists as lists
from codeloupe.interfaces.ui.session import workbench

_INDENT_PIXELS = 12


def symbol_finder(graph: GraphView) -> None:
    address.bind_text("find-symbol", "find", private=False)
    typed = st.text_input(
        "Find a symbol",
        key="find-symbol",
        placeholder="Find a symbol",
        icon=":material/search:",
        label_visibility="collapsed",
    ).strip()
    if not typed:
        with st.container(gap=None, key="tree"):
            _folder(graph, "", 0)
        return
    defined = workbench().symbols(graph.source, typed)
    found = list({symbol.id: symbol for symbol in (*defined, *graph.items(typed))}.values())
    with st.container(gap=None, key="tree"):
        for key, symbol in paged(found, "found"):
            lists.symbol_button(symbol.id, key)
            plain(symbol.label, "muted")
    if not found:
        st.caption("No definition has that in its name.")


def _toggle(key: str) -> None:
    st.session_state[key] = not st.session_state.get(key)


def _indented(level: int) -> st.delta_generator.DeltaGenerator:
    line = st.container(horizontal=True, wrap=False, gap=None)
    if level:
        line.space(level * _INDENT_PIXELS)
    return line


def _folder(graph: GraphView, folder: str, level: int) -> None:
    for _, branch in paged(graph.folder(folder), f"tree-{folder}"):
        state = f"open-{graph.source}-{branch.path}"
        is_open, is_folder = st.session_state.get(state), branch.path.endswith("/")
        icon = ("folder_open" if is_open else "folder") if is_folder else "description"
        _indented(level).button(
            literal(branch.name.rstrip("/")),
            key=f"row-tree-{branch.path}",
            icon=f":material/{icon}:",
            type="tertiary",
            wrap=False,
            on_click=_toggle,
            args=(state,),
        )
        if is_open:
            (_folder if is_folder else _file)(graph, branch.path, level + 1)


def _file(graph: GraphView, path: str, level: int) -> None:
    for key, symbol in paged(graph.definitions(path), f"tree-{path}"):
        with _indented(level + symbol.qualified.count(".")):
            lists.symbol_button(symbol.id, key, symbol.name)
