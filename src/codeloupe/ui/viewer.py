"""The one viewer that every citation opens in."""

from collections.abc import Iterable
from pathlib import PurePosixPath

import streamlit as st

from codeloupe.evidence import Excerpt, Unit
from codeloupe.grounding.sentences import code_span
from codeloupe.ui.listing import listing
from codeloupe.ui.session import services
from codeloupe.ui.widgets import literal, plain, showing_errors

_MARGINS = {"Nearby lines": 8, "More": 60, "Much more": 1000}


def citation_buttons(places: Iterable[Excerpt], key: str, with_name: bool = True) -> None:
    for number, place in enumerate(places):
        name = PurePosixPath(place.path).name
        label = name + place.label.removeprefix(place.path) if with_name else place.position
        if st.button(code_span(" ".join(label.split())), key=f"cite-{key}-{number}"):
            open_viewer(place)


@st.dialog("Evidence", width="large")
def open_viewer(place: Excerpt) -> None:
    with st.container(gap=None):
        plain(place.label, "title")
        plain(" · ".join(filter(None, (place.source, place.heading))), "muted")
    with showing_errors():
        show_place(place)


def show_place(place: Excerpt) -> None:
    browser = services().browser
    marked = range(place.start_line, place.end_line + 1)
    if not browser.still_holds(place):
        st.info("This file has changed since. Here is the text that was cited.")
        listing(place, marked)
    elif place.unit is Unit.PAGE and place.page:
        image = browser.page_image(place.source, place.path, place.page, place.text)
        page, quotation = st.columns([3, 2], gap="medium")
        page.image(image, width="stretch", alt=literal(place.label))
        with quotation:
            st.caption("The cited text")
            plain(place.text)
    else:
        margin = st.segmented_control(
            "Context", _MARGINS, default="Nearby lines", required=True, label_visibility="collapsed"
        )
        listing(browser.surroundings(place, _MARGINS[margin or "Nearby lines"]), marked)
