"""Long lists, drawn a part at a time."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import streamlit as st

_Item = TypeVar("_Item")
_AT_FIRST, _GROWTH = 25, 3


def paged(items: Sequence[_Item], key: str) -> Iterator[tuple[str, _Item]]:
    """The first items, each with a key of its own, and then a button for more."""
    state = f"shown-{key}"
    shown = st.session_state.get(state, _AT_FIRST)
    yield from ((f"{key}-{number}", item) for number, item in enumerate(items[:shown]))
    if len(items) > shown:
        st.button(
            f"Show more ({len(items) - shown:,} left)",
            key=f"more-{key}",
            type="tertiary",
            icon=":material/expand_more:",
            on_click=st.session_state.update,
            args=({state: shown * _GROWTH},),
        )
