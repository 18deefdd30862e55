"""A key alone sends nothing anywhere, so a key that is found is offered in one click."""

import streamlit as st

from codeloupe.interfaces.ui.components.widgets import plain
from codeloupe.interfaces.ui.session import services
from codeloupe.llm.providers import PROVIDER_NAMES, destination
from codeloupe.settings import is_fixed


def offer_found_keys() -> None:
    if is_fixed("provider"):
        return
    for provider in services().settings().unused_keys:
        name = PROVIDER_NAMES[provider]
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            trial = services().trial_settings({"provider": provider})
            if trial.base_url:  # one that was saved for this provider, or that the environment sets
                plain(f"A key for {name} was found. If you use it: {destination(trial)}")
            else:
                plain(f"A key for {name} was found. Using it sends questions and excerpts there.")
            if st.button(f"Use {name}", type="primary"):
                services().change_settings({"provider": provider})
                st.rerun()
