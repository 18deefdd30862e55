"""What the views of a solicitation share."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from codeloupe.evidence import Excerpt
from codeloupe.requirements.model import Requirement
from codeloupe.ui import STATIC
from codeloupe.ui.session import services
from codeloupe.ui.viewer import citation_buttons
from codeloupe.ui.widgets import literal, statement

_Item = TypeVar("_Item")
_AT_FIRST, _AT_A_TIME = 15, 50


def styles() -> None:
    st.html(STATIC / "rfp.css")


def warn_of_unread(source: str) -> None:
    if unread := services().finder.unread(source):
        listed = "\n".join(f"- {literal(f'{item.path}: {item.reason}')}" for item in unread)
        title = literal(f"Some of {source} could not be read")
        with st.expander(title, expanded=len(unread) <= 3, icon=":material/warning:"):
            st.markdown(listed)


def cited(text: str, places: Iterable[Excerpt], key: str, style: str = "") -> None:
    """A source's words, with their places beside them."""
    with line():
        statement(text, style, markup=False)
        places_of(places, key)


def line() -> DeltaGenerator:
    """Long text wraps within itself, so that its citations stay at its side."""
    return st.container(horizontal=True, gap="xsmall", wrap=False)


def places_of(places: Iterable[Excerpt], key: str) -> None:
    """The file is named only where it may be in doubt."""
    distinct: dict[tuple[str, str], Excerpt] = {}
    for place in places:
        distinct.setdefault((place.source, place.label), place)
    several = any(services().store.catalog.get(source).files > 1 for source, _ in distinct)
    citation_buttons(distinct.values(), f"rfp-{key}", with_name=several)


def named(requirement: Requirement) -> str:
    return f"{requirement.id} ({requirement.level}): {requirement.statement}"


def paged(items: Sequence[_Item], key: str) -> Iterator[tuple[str, _Item]]:
    """The first items, each with a key of its own, and then a button for more."""
    state = f"rfp-shown-{key}"
    shown = st.session_state.get(state, _AT_FIRST)
    yield from ((f"{key}-{number}", item) for number, item in enumerate(items[:shown]))
    if len(items) > shown:
        st.button(
            f"Show more ({len(items) - shown:,} left)",
            key=f"rfp-more-{key}",
            type="tertiary",
            icon=":material/expand_more:",
            on_click=st.session_state.__setitem__,
            args=(state, shown + _AT_A_TIME),
        )
