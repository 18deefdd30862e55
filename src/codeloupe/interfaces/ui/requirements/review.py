"""The analyst's finding and note on one requirement, which another tab may also be editing."""

import streamlit as st

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.interfaces.ui.components.messages import show_error, showing_errors
from codeloupe.interfaces.ui.components.widgets import plain, row
from codeloupe.interfaces.ui.session import services
from codeloupe.requirements.tracing.matrix import Entry, Matrix
from codeloupe.requirements.tracing.reviews import Finding

COLUMNS = (5, 6)

_UNSAVED = "traced-unsaved-note"


def show_review(matrix: Matrix, entry: Entry, key: str) -> None:
    if entry.changes:
        _changes(matrix, entry)
    left, right = st.columns(COLUMNS, gap="medium", vertical_alignment="bottom")
    finding, note = f"finding-{key}", f"note-{key}"
    _show_stored(finding, entry, entry.finding and str(entry.finding))
    _show_stored(note, entry, entry.note)
    left.segmented_control(
        "Your finding",
        list(map(str, Finding)),
        key=finding,
        on_change=_save_finding,
        args=(matrix, finding),
    )
    right.text_area(
        "Your note",
        key=note,
        on_change=lambda: _save_note(matrix, note, st.session_state[note]),
        height="content",
        placeholder="Your note, saved when you leave the box",
        label_visibility="collapsed",
    )
    if unsaved := st.session_state.get(_UNSAVED, {}).get(note):
        _unsaved_note(matrix, entry, note, unsaved)


def _changes(matrix: Matrix, entry: Entry) -> None:
    def accept() -> None:
        with showing_errors():
            services().tracer.accept_changes(matrix, entry)

    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        st.badge("Look again", color="blue", icon=":material/warning:")
        with st.container():
            plain("\n".join(entry.changes))
        st.button("My decisions still hold", on_click=accept)


def _show_stored(widget: str, entry: Entry, stored: str | None) -> None:
    """A widget keeps its own value, so it must be told when another tab has saved one."""
    if widget not in st.session_state or st.session_state[widget] != stored:
        st.session_state[widget] = stored
    st.session_state[f"seen-{widget}"] = entry


def _save_finding(matrix: Matrix, widget: str) -> None:
    chosen, seen = st.session_state[widget], st.session_state[f"seen-{widget}"]
    with showing_errors():
        _save(matrix, widget, Finding(chosen) if chosen else None, seen.note)


def _save_note(matrix: Matrix, widget: str, note: str) -> None:
    unsaved = st.session_state.setdefault(_UNSAVED, {})
    try:
        _save(matrix, widget, st.session_state[f"seen-{widget}"].finding, note)
    except NotFoundError as refusal:  # there is no row left on which to offer it
        show_error(f"{refusal} You wrote: {note}")
    except CodeloupeError as refusal:
        unsaved[widget] = note
        show_error(str(refusal))
    else:
        unsaved.pop(widget, None)


def _save(matrix: Matrix, widget: str, finding: Finding | None, note: str) -> None:
    # A second click may come before the page is drawn again, and must not conflict with the first.
    seen = f"seen-{widget}"
    st.session_state[seen] = services().tracer.conclude(
        matrix, st.session_state[seen], finding, note
    )
    st.toast("Saved", icon=":material/check:", duration="short")


def _unsaved_note(matrix: Matrix, entry: Entry, widget: str, note: str) -> None:
    with st.container(border=True, gap="xsmall"):
        st.caption("What you wrote is not saved yet")
        plain(note)
        with row():
            both = f"{entry.note}\n{note}"
            st.button("Add it to the note", on_click=_save_note, args=(matrix, widget, both))
            st.button("Replace the note", on_click=_save_note, args=(matrix, widget, note))
            st.button("Discard it", on_click=st.session_state[_UNSAVED].pop, args=(widget, None))
