"""Asking for the key, when other machines can reach the pages."""

import functools
from pathlib import Path

import streamlit as st

from codeloupe.api.access import Access
from codeloupe.api.rates import RateLimit
from codeloupe.settings import default_home, load_settings

_TRIES_A_MINUTE = 10


def access() -> Access:
    """As it was when the server started: no later edit of a file can open the server up."""
    return _access(default_home())


def is_locked() -> bool:
    return access().exposed and not st.session_state.get("gave_the_key")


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
            st.session_state.gave_the_key = True
            st.rerun()
        else:
            st.error("That is not the key.", icon=":material/error:")


@functools.cache
def _access(home: Path) -> Access:
    return Access.of(load_settings(home.expanduser()), st.get_option("server.address"))


@functools.cache
def _tries() -> RateLimit:
    return RateLimit(_TRIES_A_MINUTE)
