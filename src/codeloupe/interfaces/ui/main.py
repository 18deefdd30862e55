"""The frame around every page."""

from contextlib import suppress

import streamlit as st

from codeloupe.errors import StorageError
from codeloupe.interfaces.ui import STATIC, address
from codeloupe.interfaces.ui.components.messages import show_error, showing_errors
from codeloupe.interfaces.ui.components.page_end import PageEnded
from codeloupe.interfaces.ui.key_gate import ask_for_the_key, is_locked
from codeloupe.interfaces.ui.session import workbench
from codeloupe.interfaces.ui.sources.recovery_notices import show_recovery_notices
from codeloupe.interfaces.ui.tour import show_tour

st.set_page_config(
    page_title="Codeloupe",
    page_icon=str(STATIC / "icon.svg"),
    layout="wide",
    initial_sidebar_state=240,
)
st.logo(str(STATIC / "logo.svg"), size="large")
st.html(STATIC / "style.css")

PAGES = [
    st.Page("ask/page.py", title="Ask", icon=":material/forum:", default=True),
    st.Page("search/page.py", url_path="search", title="Search", icon=":material/search:"),
    st.Page("explore/page.py", url_path="explore", title="Explore", icon=":material/account_tree:"),
    st.Page("map/page.py", url_path="map", title="Map", icon=":material/map:"),
    st.Page(
        "inventory/page.py", url_path="inventory", title="Inventory", icon=":material/list_alt:"
    ),
    st.Page(
        "requirements/page.py",
        url_path="requirements",
        title="Requirements",
        icon=":material/checklist:",
    ),
    st.Page("plan/page.py", url_path="plan", title="Plan", icon=":material/route:"),
    st.Page("check/page.py", url_path="check", title="Check", icon=":material/fact_check:"),
    st.Page(
        "evaluate/page.py", url_path="evaluate", title="Evaluate", icon=":material/monitoring:"
    ),
    st.Page("sources/page.py", url_path="sources", title="Sources", icon=":material/folder_open:"),
    st.Page("settings/page.py", url_path="settings", title="Settings", icon=":material/tune:"),
]
with showing_errors(), suppress(PageEnded):
    locked = is_locked()
    page = st.navigation(PAGES, position="hidden" if locked else "top")
    if locked:
        ask_for_the_key()
    else:
        workbench()  # so that a home folder that cannot be opened shows only that error
        address.begin(page.title)
        show_recovery_notices()
        show_tour()
        try:
            page.run()
        except StorageError as error:
            show_error(str(error))
            st.page_link("sources/page.py", label="Go to Sources")
