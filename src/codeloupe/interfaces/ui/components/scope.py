"""The picker for which sources a page works on. The choice is shared between pages."""

import streamlit as st

from codeloupe.app.ingestion import Scope
from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.messages import show_warnings
from codeloupe.interfaces.ui.session import workbench

_SCOPES = {"all": "All sources", "upload": "Mine", "sample": "Samples", "chosen": "Choose…"}
_KIND, _CHOSEN = "scope", "chosen-sources"


def choose_sources(scope: Scope) -> None:
    """Call this before the picker is shown."""
    for key, value in _state_of(scope).items():
        address.put(key, value)


def current_scope() -> Scope:
    kind: str = st.session_state.get(_KIND, "all")
    return list(st.session_state.get(_CHOSEN, ())) if kind == "chosen" else kind


def scope_picker(conversation: str = "") -> Scope:
    """A conversation that is opened brings its scope, unless the address gives one."""
    if conversation and conversation != st.session_state.get("scoped-conversation"):
        st.session_state["scoped-conversation"] = conversation
        if (stored := workbench().conversations.scope(conversation)) is not None:
            st.session_state.update(_state_of(stored))
    address.bind_name(_KIND, "scope", list(_SCOPES), "scope", st.session_state.get(_KIND, "all"))
    names = workbench().ingestion.names()
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = st.segmented_control(
            "Scope",
            _SCOPES,
            format_func=_SCOPES.__getitem__,
            required=True,
            key=_KIND,
            label_visibility="collapsed",
            persist_state="session",
        )
        if kind != "chosen":
            address.drop("sources")
            return current_scope()
        chosen = address.bind_list(_CHOSEN, "sources")
        gone = [name for name in chosen if name not in names]
        st.multiselect(
            "Sources in scope",
            [*names, *gone],
            key=_CHOSEN,
            placeholder="Pick one or more sources",
            label_visibility="collapsed",
            persist_state="session",
        )
    show_warnings(f"There is no source named {name}, so it is left out." for name in gone)
    return [name for name in chosen if name in names]


def _state_of(scope: Scope) -> dict[str, object]:
    if scope in ("all", "upload", "sample"):
        return {_KIND: scope}
    return {_KIND: "chosen", _CHOSEN: [scope] if isinstance(scope, str) else list(scope)}
