"""A key alone sends nothing anywhere, so a key that is found is offered in one click."""

import streamlit as st

from codeloupe.llm.providers import PROVIDER_NAMES
from codeloupe.settings import is_fixed
from codeloupe.ui.session import services


def offer_found_keys() -> None:
    if is_fixed("provider"):
        return
    for provider in services().settings().unused_keys:
        name = PROVIDER_NAMES[provider]
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"A key for {name} was found. Using it sends questions and excerpts there.")
            if st.button(f"Use {name}", type="primary"):
                services().change_settings({"provider": provider})
                st.rerun()
