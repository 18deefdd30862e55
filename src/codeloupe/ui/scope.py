"""The picker for which sources a page works on. The choice is shared between pages."""

import streamlit as st

from codeloupe.storage.catalog import Scope
from codeloupe.ui.session import services

_SCOPES = {"all": "All sources", "upload": "Mine", "sample": "Samples", "chosen": "Choose…"}


def choose_sources(names: list[str]) -> None:
    """Call this before the picker is shown."""
    st.session_state.update({"scope": "chosen", "chosen-sources": names})


def choose_all_sources() -> None:
    st.session_state["scope"] = "all"


def scope_picker() -> Scope:
    # Set on every run, or the browser shows no choice after a move between two pages that have it.
    st.session_state["scope"] = st.session_state.get("scope", "all")
    names = [record.name for record in services().store.catalog.all()]
    with st.container(horizontal=True, vertical_alignment="center"):
        scope = st.segmented_control(
            "Scope",
            _SCOPES,
            format_func=_SCOPES.__getitem__,
            required=True,
            key="scope",
            label_visibility="collapsed",
            persist_state="session",
        )
        if scope != "chosen":
            return scope or "all"
        chosen = st.multiselect(
            "Sources in scope",
            names,
            key="chosen-sources",
            placeholder="Pick one or more sources",
            label_visibility="collapsed",
            persist_state="session",
        )
    return [name for name in chosen if name in names]
