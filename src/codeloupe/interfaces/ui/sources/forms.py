"""Adding a source on the Sources page, and the questions that a name in use raises."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from codeloupe.app.ingestion import NameInUseError
from codeloupe.interfaces.ui.components.messages import show_error, showing_errors
from codeloupe.interfaces.ui.components.widgets import plain
from codeloupe.interfaces.ui.session import workbench
from codeloupe.interfaces.ui.sources.removal import show_losses


class _Upload(NamedTuple):
    source: str
    name: str
    data: bytes


def add_location() -> None:
    with st.form("add", border=False):
        where, called = st.columns([3, 1])
        location = where.text_input(
            "Folder, file or git URL",
            placeholder="~/projects/shop   or   https://github.com/pallets/flask#3.1.0",
            help="Put a branch or tag after #. Private repositories use your own git credentials.",
        )
        name = called.text_input("Name", placeholder="optional")
        submitted = st.form_submit_button("Ingest", type="primary")
    if submitted:
        with showing_errors():
            try:
                workbench().ingestion.start(location, name or None)
            except NameInUseError as refusal:
                _ask_about_the_name(location, refusal)


@st.dialog("This name is in use", width="medium")
def _ask_about_the_name(location: str, refusal: NameInUseError) -> None:
    name, moved = refusal.known.name, False
    plain(f"{name} already holds {refusal.known.origin}.")
    with st.container(border=True):
        plain("To keep both, give the new source another name.")
        if st.button("Choose another name", type="primary"):
            st.rerun()
    if refusal.can_move:
        with st.container(border=True):
            plain(
                "If this is the same project in a new place, its plans and reviews go with it, "
                "and Apply writes to the new place."
            )
            moved = st.button("It has moved")
    with st.container(border=True):
        show_losses(name, f"If this is another project, replacing {name} erases:")
        replace = st.button("Replace and erase")
    if moved or replace:
        with showing_errors():
            workbench().ingestion.start(location, name, moved=moved, replace=replace)
            st.rerun()


def add_uploads() -> None:
    chooser, called = st.columns([3, 1])
    source = called.text_input(
        "Keep them in", "uploads", help="The name of the source to add them to."
    )
    batch = st.session_state.setdefault("upload-batch", 0)
    files = chooser.file_uploader(
        "PDF, Word, PowerPoint, Excel, CSV, code, or a ZIP of them",
        accept_multiple_files=True,
        key=f"upload-{batch}",
    )
    undecided: list[_Upload] = st.session_state.setdefault("upload-undecided", [])
    if files:
        sent = [(file.name, file.getvalue()) for file in files]
        result = workbench().ingestion.upload(source, sent)
        undecided += [_Upload(source, name, data) for name, data in result.conflicts]
        st.session_state.update({"upload-batch": batch + 1, "upload-problems": result.problems})
        st.rerun()
    for problem in st.session_state.pop("upload-problems", ()):
        show_error(problem)
    if undecided:
        _ask_about_uploads(undecided)


def _ask_about_uploads(undecided: Sequence[_Upload]) -> None:
    st.warning(
        "Does the upload replace the file of the same name, or join it? A replaced file is kept, "
        "and **Versions** in Requirements compares the two.",
        icon=":material/difference:",
    )
    for number, upload in enumerate(undecided):
        text = f"{upload.source} already has a different {upload.name}."
        _choices(text, [upload], ("Replace it", "Keep both", "Cancel"), str(number))
    if len(undecided) > 1:
        labels = ("Replace all", "Keep all", "Cancel all")
        _choices(f"All {len(undecided):,} files", list(undecided), labels, "all")


def _choices(text: str, uploads: Sequence[_Upload], labels: Sequence[str], key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        plain(text)
        st.space("stretch")
        for label, replace in zip(labels, (True, False, None), strict=True):
            st.button(label, key=f"upload-{label}-{key}", on_click=_decide, args=(uploads, replace))


def _decide(uploads: Sequence[_Upload], replace: bool | None) -> None:
    """None drops the uploads."""
    undecided = st.session_state["upload-undecided"]
    problems: list[str] = []
    for upload in uploads:
        if upload in undecided:
            undecided.remove(upload)
            if replace is not None:
                files = [(upload.name, upload.data)]
                problems += (
                    workbench().ingestion.upload(upload.source, files, replace=replace).problems
                )
    st.session_state["upload-problems"] = problems
