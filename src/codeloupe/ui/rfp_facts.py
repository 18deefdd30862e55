"""A panel of the Requirements page."""

import streamlit as st

from codeloupe.ui.session import services
from codeloupe.wording import counted


def show(target: str) -> None:
    st.caption(counted(len(services().finder.requirements(target)), "requirement"))
