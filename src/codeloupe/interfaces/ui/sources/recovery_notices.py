"""What this start did about an Apply or a removal that was interrupted."""

import streamlit as st

from codeloupe.interfaces.ui.components.messages import show_warnings
from codeloupe.interfaces.ui.session import workbench


def show_recovery_notices() -> None:
    """Always one container, so that dismissing the notices moves nothing else on the page."""
    ingestion = workbench().ingestion
    with st.container(horizontal=True, vertical_alignment="center"):
        if notices := ingestion.recovery_notices():
            show_warnings(notices)
            st.button(
                "Dismiss", key="dismiss-recovered", on_click=ingestion.dismiss_recovery_notices
            )
