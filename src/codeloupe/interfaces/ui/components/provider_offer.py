"""A key alone sends nothing anywhere, so a key that is found is offered in one click."""

import streamlit as st

from codeloupe.app.configuration import PROVIDER_NAMES
from codeloupe.interfaces.ui.components.widgets import plain
from codeloupe.interfaces.ui.session import workbench
from codeloupe.settings import is_fixed


def offer_found_keys() -> None:
    if is_fixed("provider"):
        return
    configuration = workbench().configuration
    for provider in configuration.settings().unused_keys:
        name, change = PROVIDER_NAMES[provider], {"provider": provider}
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            # An address that was saved for this provider, or that the environment sets.
            if configuration.settings(change).base_url:
                destination = configuration.destination(change)
                plain(f"A key for {name} was found. If you use it: {destination}")
            else:
                plain(f"A key for {name} was found. Using it sends questions and excerpts there.")
            if st.button(f"Use {name}", type="primary"):
                configuration.save(change)
                st.rerun()
