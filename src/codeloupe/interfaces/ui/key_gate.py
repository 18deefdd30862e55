"""Asking for the key, when other machines can reach the pages."""

import functools
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from codeloupe.interfaces.http.access import Access
from codeloupe.interfaces.http.rate_limit import RateLimit
from codeloupe.settings import default_home, load_settings

BROWSER_COOKIE = "codeloupe_browser"

_TRIES_A_MINUTE = 10
_tabs_with_the_key: set[str] = set()
_browsers_with_the_key: set[str] = set()


def access() -> Access:
    """As it was when the server started: no later edit of a file can open the server up."""
    return _access(default_home())


def is_locked() -> bool:
    return not is_open_to(_this_tab())


def is_open_to(tab: str) -> bool:
    return not access().exposed or tab in _tabs_with_the_key


def is_known_browser(cookie: str | None) -> bool:
    return cookie in _browsers_with_the_key


def ask_for_the_key() -> None:
    with st.columns([1, 2, 1])[1], st.form("key"):
        st.header("This Codeloupe needs its key", anchor=False)
        st.markdown("It can be reached from other machines. The key is `CODELOUPE_API_KEY`.")
        typed = st.text_input("Key", type="password", autocomplete="current-password")
        if not st.form_submit_button("Open", type="primary"):
            return
        if seconds := _tries().seconds_to_wait(str(st.context.ip_address)):
            st.error(f"Too many tries. Wait {seconds} seconds.", icon=":material/timer:")
        elif access().admits(typed.encode(errors="replace")):
            _tabs_with_the_key.add(_this_tab())
            if cookie := st.context.cookies.get(BROWSER_COOKIE):
                _browsers_with_the_key.add(cookie)
            st.rerun()
        else:
            st.error("That is not the key.", icon=":material/error:")


def _this_tab() -> str:
    context = get_script_run_ctx()
    assert context, "only a page has a tab"
    return context.session_id


@functools.cache
def _access(home: Path) -> Access:
    return Access.of(load_settings(home.expanduser()), st.get_option("server.address"))


@functools.cache
def _tries() -> RateLimit:
    return RateLimit(_TRIES_A_MINUTE)
