"""The frame around every page."""

from contextlib import suppress

import streamlit as st

from codeloupe.errors import StorageError
from codeloupe.ui import STATIC, address
from codeloupe.ui.ending import PageEnded
from codeloupe.ui.key_gate import ask_for_the_key, is_locked
from codeloupe.ui.messages import show_error, showing_errors
from codeloupe.ui.session import services
from codeloupe.ui.tour import show_tour

st.set_page_config(
    page_title="Codeloupe",
    page_icon=str(STATIC / "icon.svg"),
    layout="wide",
    initial_sidebar_state=240,
)
st.logo(str(STATIC / "logo.svg"), size="large")
st.html(STATIC / "style.css")

PAGES = [
    st.Page("views/ask.py", title="Ask", icon=":material/forum:", default=True),
    st.Page("views/search.py", title="Search", icon=":material/search:"),
    st.Page("views/explore.py", title="Explore", icon=":material/account_tree:"),
    st.Page("views/map.py", title="Map", icon=":material/map:"),
    st.Page("views/requirements.py", title="Requirements", icon=":material/checklist:"),
    st.Page("views/plan.py", title="Plan", icon=":material/route:"),
    st.Page("views/check.py", title="Check", icon=":material/fact_check:"),
    st.Page("views/evaluate.py", title="Evaluate", icon=":material/monitoring:"),
    st.Page("views/sources.py", title="Sources", icon=":material/folder_open:"),
    st.Page("views/settings.py", title="Settings", icon=":material/tune:"),
]
with showing_errors(), suppress(PageEnded):
    locked = is_locked()
    page = st.navigation(PAGES, position="hidden" if locked else "top")
    if locked:
        ask_for_the_key()
    else:
        services()
        address.begin(page.title)
        show_tour()
        try:
            page.run()
        except StorageError as error:
            show_error(str(error))
            st.page_link("views/sources.py", label="Go to Sources")
