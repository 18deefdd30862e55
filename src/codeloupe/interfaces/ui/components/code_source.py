"""The one source that Explore, Map, Inventory and Plan work on."""

import streamlit as st

from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.messages import show_note
from codeloupe.interfaces.ui.components.page_end import end_page
from codeloupe.interfaces.ui.session import workbench

_KEY = "code-source"


def names_with_code() -> list[str]:
    """The sources that have definitions, the user's own before the samples."""
    sources = sorted(workbench().sources(), key=lambda source: source.kind == "sample")
    return [source.name for source in sources if source.symbols]


def names_to_map() -> list[str]:
    """Those with definitions, then other folders and repositories, which may hold scripts."""
    folders = (source for source in workbench().sources() if source.kind in ("folder", "git"))
    return names_with_code() + [each.name for each in folders if each.files and not each.symbols]


def stop_without_code(title: str, names: list[str]) -> None:
    if not names:
        st.title(title, anchor=False)
        show_note("No source has code in it yet. Add a repository in Sources, or load the samples.")
        end_page()


def last_used(names: list[str]) -> str:
    return str(st.session_state[_KEY]) if st.session_state.get(_KEY) in names else names[0]


def choose_source(name: str) -> None:
    address.put(_KEY, name)


def addressed_source(names: list[str], *within: str) -> str:
    """The source in the address, or else the one that was last explored or mapped.

    The parameters `within` it are dropped if it is gone.
    """
    if "source" not in st.query_params and st.session_state.get(_KEY) not in names:
        choose_source(names[0])
    if not address.bind_name(_KEY, "source", names, "source with code"):
        address.drop(*within)
    return str(st.session_state[_KEY])


def source_picker(names: list[str]) -> None:
    st.selectbox(
        "Source",
        names,
        key=_KEY,
        on_change=st.query_params.clear,
        label_visibility="collapsed",
        persist_state="session",
    )
