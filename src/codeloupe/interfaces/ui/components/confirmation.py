"""Asking before something is deleted."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from codeloupe.interfaces.ui.components.widgets import literal


def confirm(
    label: str,
    button: str,
    item: str,
    on_click: Callable[[], object] | None = None,
    *,
    question: str = "",
    icon: str | None = None,
    width: Literal["content", "stretch"] = "content",
) -> bool:
    """A popover with one button, and whether that was pressed. `item` is the id of what it deletes.

    The popover closes once it is used, and when the page moves to another item.
    """
    key = f"confirm-{button}-{item}"
    presses = st.session_state.get("confirmations", 0)

    def pressed() -> None:
        st.session_state["confirmations"] = presses + 1
        if on_click:
            on_click()

    # The browser keeps a popover open until its key changes.
    with st.popover(label, icon=icon, width=width, key=f"{key}-{presses}"):
        if question:
            st.markdown(literal(question))
        return st.button(button, key=key, on_click=pressed)
