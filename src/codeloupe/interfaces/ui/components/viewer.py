"""The one viewer that every citation opens in."""

from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

import streamlit as st

from codeloupe.evidence import Excerpt, Place, Unit
from codeloupe.interfaces.ui.components.listing import listing
from codeloupe.interfaces.ui.components.messages import show_note, showing_errors
from codeloupe.interfaces.ui.components.widgets import literal, plain
from codeloupe.interfaces.ui.session import workbench
from codeloupe.text.markdown import code_span

_MARGINS = {"Nearby lines": 8, "More": 60, "Much more": 1000}


def short_label(place: Place) -> str:
    """The file's name and the position, as Markdown."""
    label = PurePosixPath(place.path).name + place.label.removeprefix(place.path)
    return code_span(" ".join(label.split()))


def citation_buttons(places: Iterable[Excerpt], key: str, with_name: bool = True) -> None:
    for number, place in enumerate(places):
        label = short_label(place) if with_name else code_span(" ".join(place.position.split()))
        if st.button(label, key=f"cite-{key}-{number}", wrap=True):
            open_viewer(place)


def citation_row(places: Sequence[Excerpt], key: str) -> None:
    if places:
        with st.container(horizontal=True, gap="xsmall"):
            citation_buttons(places, key)


@st.dialog("Evidence", width="large")
def open_viewer(place: Excerpt) -> None:
    with st.container(gap=None):
        plain(place.label, "title")
        plain(" · ".join(filter(None, (place.source, place.heading))), "muted")
    with showing_errors():
        _show_place(place)


def _show_place(place: Excerpt) -> None:
    files = workbench().files
    marked = range(place.start_line, place.end_line + 1)
    if not files.is_current(place):
        show_note("This file has changed since, or is gone. Here is the text that was cited.")
        listing(place, marked)
    elif place.unit is Unit.PAGE and place.page:
        image = files.page_image(place)
        page, quotation = st.columns([3, 2], gap="medium")
        page.image(image, width="stretch", alt=literal(place.label))
        with quotation:
            st.caption("The cited text")
            plain(place.text)
    else:
        margin = st.segmented_control(
            "Context", _MARGINS, default="Nearby lines", required=True, label_visibility="collapsed"
        )
        listing(files.surroundings(place, _MARGINS[margin or "Nearby lines"]), marked)
