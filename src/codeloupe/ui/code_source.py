"""The one source that Explore, Map and Plan work on."""

import streamlit as st

from codeloupe.storage.catalog import SourceKind, SourceRecord
from codeloupe.ui.messages import show_note, show_warnings
from codeloupe.ui.session import services

_LAST = "last-code-source"


def own_first() -> list[SourceRecord]:
    return sorted(services().store.in_scope("all"), key=lambda r: r.kind is SourceKind.SAMPLE)


def names_with_code() -> list[str]:
    return [record.name for record in own_first() if record.symbols]


def stop_without_code(title: str, names: list[str]) -> None:
    if not names:
        st.title(title, anchor=False)
        show_note("No source has code in it yet. Add a repository in Sources, or load the samples.")
        st.stop()


def last_used(names: list[str]) -> str:
    return str(st.session_state[_LAST]) if st.session_state.get(_LAST) in names else names[0]


def addressed_source(names: list[str]) -> str:
    """The source in the address, or else the one that was last explored or mapped."""
    name = st.query_params.get("source")
    if name is None or name not in names:
        if name is not None:
            show_warnings([f"There is no source with code named {name}. This is another one."])
            st.query_params.clear()
        name = last_used(names)
    st.query_params["source"] = st.session_state[_LAST] = name
    return name


def source_picker(names: list[str], current: str) -> None:
    def choose() -> None:
        st.query_params.from_dict({"source": st.session_state["code-source"]})

    st.session_state["code-source"] = current
    st.selectbox("Source", names, key="code-source", on_change=choose, label_visibility="collapsed")
