"""The analyst's finding and note on one requirement, which another tab may also be editing."""

from functools import partial

import streamlit as st

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.interfaces.ui.components.messages import show_error, showing_errors
from codeloupe.interfaces.ui.components.widgets import plain, row
from codeloupe.interfaces.ui.session import workbench
from codeloupe.requirements.reviews.model import Entry, Finding, Matrix

COLUMNS = (5, 6)

_UNSAVED = "traced-unsaved-note"
_SEEN = "traced-seen"
"""The matrix as this tab last showed or saved it."""


def show_review(matrix: Matrix, entry: Entry, key: str) -> None:
    if entry.changes:
        _changes(matrix, entry)
    left, right = st.columns(COLUMNS, gap="medium", vertical_alignment="bottom")
    finding, note = f"finding-{key}", f"note-{key}"
    st.session_state[_SEEN] = matrix
    _show_stored(finding, entry.finding and str(entry.finding))
    _show_stored(note, entry.note)
    left.segmented_control(
        "Your finding",
        list(map(str, Finding)),
        key=finding,
        on_change=_save_finding,
        args=(entry.requirement.id, finding),
    )
    right.text_area(
        "Your note",
        key=note,
        on_change=lambda: _save_note(entry.requirement.id, note, st.session_state[note]),
        height="content",
        placeholder="Your note, saved when you leave the box",
        label_visibility="collapsed",
    )
    if unsaved := st.session_state.get(_UNSAVED, {}).get(note):
        _unsaved_note(entry, note, unsaved)


def _changes(matrix: Matrix, entry: Entry) -> None:
    def accept() -> None:
        with showing_errors():
            workbench().reviews.accept_changes(matrix, entry.requirement.id)

    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        st.badge("Look again", color="blue", icon=":material/warning:")
        with st.container():
            plain("\n".join(entry.changes))
        st.button("My decisions still hold", on_click=accept)


def _show_stored(widget: str, stored: str | None) -> None:
    """A widget keeps its own value, so it must be told when another tab has saved one."""
    if widget not in st.session_state or st.session_state[widget] != stored:
        st.session_state[widget] = stored


def _save_finding(requirement_id: str, widget: str) -> None:
    seen, chosen = st.session_state[_SEEN], st.session_state[widget]
    with showing_errors():
        _saved(workbench().reviews.set_finding(seen, requirement_id, chosen))


def _save_note(requirement_id: str, widget: str, note: str) -> None:
    seen, unsaved = st.session_state[_SEEN], st.session_state.setdefault(_UNSAVED, {})
    try:
        _saved(workbench().reviews.set_note(seen, requirement_id, note))
    except NotFoundError as refusal:  # there is no row left on which to offer it
        show_error(f"{refusal} You wrote: {note}")
    except CodeloupeError as refusal:
        unsaved[widget] = note
        show_error(str(refusal))
    else:
        unsaved.pop(widget, None)


def _saved(matrix: Matrix) -> None:
    # A second click may come before the page is drawn again, and must not conflict with the first.
    st.session_state[_SEEN] = matrix
    st.toast("Saved", icon=":material/check:", duration="short")


def _unsaved_note(entry: Entry, widget: str, note: str) -> None:
    with st.container(border=True, gap="xsmall"):
        st.caption("What you wrote is not saved yet")
        plain(note)
        with row():
            save = partial(_save_note, entry.requirement.id, widget)
            both = f"{entry.note}\n{note}"
            st.button("Add it to the note", on_click=save, args=(both,))
            st.button("Replace the note", on_click=save, args=(note,))
            st.button("Discard it", on_click=st.session_state[_UNSAVED].pop, args=(widget, None))
