"""Asking before a source is removed, and saying what goes with it."""

import streamlit as st

from codeloupe.interfaces.ui.components.messages import showing_errors
from codeloupe.interfaces.ui.components.widgets import plain, statement
from codeloupe.interfaces.ui.session import workbench


@st.dialog("Remove this source?")
def confirm_removal(name: str) -> None:
    with showing_errors():
        show_losses(name, f"Removing {name} erases:")
        plain("Your own files are not touched.")
        if st.button("Remove and erase", type="primary"):
            workbench().remove(name)
            st.rerun()


def show_losses(name: str, lead_in: str) -> None:
    with st.container(gap="xxsmall"):
        plain(lead_in)
        for loss in workbench().ingestion.losses(name):
            statement(loss, "item", markup=False)
