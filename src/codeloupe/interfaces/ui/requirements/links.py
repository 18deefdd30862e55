"""A requirement's links to code, each to confirm or reject, and the tests that reach them."""

from typing import Literal

import streamlit as st

from codeloupe.interfaces.ui.components.listing import listing
from codeloupe.interfaces.ui.components.messages import showing_errors
from codeloupe.interfaces.ui.components.viewer import citation_buttons
from codeloupe.interfaces.ui.components.widgets import plain, row
from codeloupe.interfaces.ui.session import workbench
from codeloupe.requirements.reviews.model import Choice, Entry, Matrix, ReviewedLink
from codeloupe.requirements.tracing.model import Link

_LINES_AROUND = 1
_LINES_SHOWN = 150
_BADGES: dict[Choice, Literal["green", "violet", "red"]] = {
    Choice.CONFIRMED: "green",
    Choice.ADDED: "violet",
    Choice.REJECTED: "red",
}


def show_links(matrix: Matrix, entry: Entry, key: str) -> None:
    for number, link in enumerate(entry.links):
        with st.container(border=True, gap="xsmall", key=f"traced-link-{number}"):
            _link(matrix, entry, link, f"{number}")
    if entry.linked_code:
        _tests(entry)
    if others := entry.unlinked:
        with st.expander("Nearby code that is not linked", type="compact"):
            for number, place in enumerate(others):
                with row():
                    _heading(place, f"nearby-{number}")
                    st.space("stretch")
                    _button("Link", matrix, entry, place.symbol, Choice.ADDED, f"nearby-{number}")
    _adding(matrix, entry, key)


def _link(matrix: Matrix, entry: Entry, link: ReviewedLink, key: str) -> None:
    with row():
        if link.place:
            _heading(link.place, f"link-{key}")
        else:
            plain(link.symbol, "title")
        if link.choice:
            st.badge(link.choice, color=_BADGES[link.choice])
        if link.changed:
            st.badge("changed" if link.place else "gone", color="orange")
        st.space("stretch")
        if link.choice:
            _button("Undo", matrix, entry, link.symbol, None, key)
        else:
            with st.container(horizontal=True, gap="xsmall", width="content", wrap=False):
                _button("Confirm", matrix, entry, link.symbol, Choice.CONFIRMED, key)
                _button("Reject", matrix, entry, link.symbol, Choice.REJECTED, key)
    if (place := link.place) and link.choice is not Choice.REJECTED:
        shown = place.lines(place.start_line, place.start_line + _LINES_SHOWN)
        marked = range(place.start_line, place.end_line + 1)
        listing(workbench().files.surroundings(shown, _LINES_AROUND), marked)


def _heading(place: Link, key: str) -> None:
    plain(place.name, "title")
    citation_buttons([place], key)


def _button(
    label: str, matrix: Matrix, entry: Entry, symbol: str, choice: Choice | None, key: str
) -> None:
    def decide() -> None:
        with showing_errors():
            workbench().reviews.decide_link(matrix, entry.requirement.id, symbol, choice)

    st.button(label, key=f"{label.lower()}-{key}", on_click=decide)


def _tests(entry: Entry) -> None:
    if not entry.row.tests:
        st.caption("No test was found to reach this code through the call graph.")
        return
    with st.container(gap="xxsmall"):
        st.caption("Tests that reach this code")
        plain("\n".join(entry.row.tests), "muted")


def _adding(matrix: Matrix, entry: Entry, key: str) -> None:
    def add() -> None:
        if (name := st.session_state[f"added-{key}"]).strip():
            with showing_errors():
                workbench().reviews.add_link(matrix, entry.requirement.id, name)

    with (
        st.form(f"add-{key}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        hint = "A symbol's name or id, or a file's path"
        st.text_input("Add a link", placeholder=hint, key=f"added-{key}")
        st.form_submit_button("Add", icon=":material/add_link:", on_click=add)
