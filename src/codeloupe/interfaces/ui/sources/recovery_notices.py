"""What this start did about an Apply or a removal that was interrupted."""

import streamlit as st

from codeloupe.interfaces.ui.components.messages import show_warnings
from codeloupe.interfaces.ui.session import services


def show_recovery_notices() -> None:
    """Always one container, so that dismissing the notices moves nothing else on the page."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if notices := services().recovered:
            show_warnings(notices)
            st.button("Dismiss", key="dismiss-recovered", on_click=notices.clear)
