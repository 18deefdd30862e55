"""Sources: add, upload, update and remove."""

import streamlit as st

from codeloupe.ingestion.origins import origin_of_location
from codeloupe.storage.catalog import SourceKind
from codeloupe.ui.messages import show_error, showing_errors
from codeloupe.ui.progress import redraw_on_changes, show_progress
from codeloupe.ui.session import services
from codeloupe.ui.source_card import show_source


def add_location() -> None:
    with st.form("add", border=False):
        where, called = st.columns([3, 1])
        location = where.text_input(
            "Folder, file or git URL",
            placeholder="~/projects/shop   or   https://github.com/pallets/flask#3.1.0",
            help="Put a branch or tag after #. Private repositories use your own git credentials.",
        )
        name = called.text_input("Name", placeholder="optional")
        if st.form_submit_button("Ingest", type="primary"):
            with showing_errors():
                store = services().store
                services().jobs.start(origin_of_location(store, location, name or None, new=True))


def add_uploads() -> None:
    chooser, called = st.columns([3, 1])
    name = called.text_input(
        "Keep them in", "uploads", help="The name of the source to add them to."
    )
    batch = st.session_state.setdefault("upload-batch", 0)
    files = chooser.file_uploader(
        "PDF, Word, PowerPoint, Excel, CSV, code, or a ZIP of them",
        accept_multiple_files=True,
        key=f"upload-{batch}",
    )
    if files:
        problems = services().uploads.add_all(name, ((f.name, f.getvalue()) for f in files))
        st.session_state.update({"upload-batch": batch + 1, "upload-problems": problems})
        st.rerun()
    for problem in st.session_state.pop("upload-problems", ()):
        show_error(problem)


with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Sources", anchor=False)
    st.button("Load the samples", icon=":material/science:", on_click=services().jobs.start_samples)
with st.container(border=True):
    by_location, by_upload = st.tabs(["Folder or git URL", "Upload files"])
    with by_location:
        add_location()
    with by_upload:
        add_uploads()

jobs = services().jobs.latest()
sources = services().ingestor.sources()
if not services().jobs.is_busy():  # it would slow the ingest
    services().changes.look(sources)
changes = services().changes.notices(sources)
for name in sorted(jobs.keys() - {source.name for source in sources}):
    with st.container(border=True):
        show_progress(name)
        if jobs[name].error:
            show_error(f"{name}: {jobs[name].error}")
            st.button(
                "Dismiss", key=f"dismiss-{name}", on_click=services().jobs.dismiss, args=(name,)
            )
for source in sorted(sources, key=lambda source: source.kind is SourceKind.SAMPLE):
    with st.container(border=True, gap="xsmall"), showing_errors():
        show_source(source, jobs.get(source.name), changes.get(source.name, ""))
redraw_on_changes(sources, changes)
if not sources and not jobs:
    st.caption("Nothing is indexed yet. Add a source above, or load the samples.")
