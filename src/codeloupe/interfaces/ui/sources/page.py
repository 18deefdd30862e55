"""Sources: add, upload, update and remove."""

import streamlit as st

from codeloupe.app.ingestion import SourceKind
from codeloupe.interfaces.ui.components.messages import show_error, showing_errors
from codeloupe.interfaces.ui.components.progress import redraw_on_changes, show_progress
from codeloupe.interfaces.ui.session import workbench
from codeloupe.interfaces.ui.sources.card import show_source
from codeloupe.interfaces.ui.sources.forms import add_location, add_uploads

ingestion = workbench().ingestion
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Sources", anchor=False)
    if st.button("Load the samples", icon=":material/science:"):
        ingestion.start_samples()
with st.container(border=True):
    by_location, by_upload = st.tabs(["Folder or git URL", "Upload files"])
    with by_location:
        add_location()
    with by_upload:
        add_uploads()

jobs = ingestion.jobs()
sources = workbench().sources()
ingestion.check_for_changes(sources)
changes = ingestion.changes(sources).by_source
for name in sorted(jobs.keys() - {source.name for source in sources}):
    with st.container(border=True):
        show_progress(name, jobs[name].is_running)
        if jobs[name].error:
            show_error(f"{name}: {jobs[name].error}")
            st.button("Dismiss", key=f"dismiss-{name}", on_click=ingestion.dismiss, args=(name,))
for source in sorted(sources, key=lambda source: source.kind is SourceKind.SAMPLE):
    with st.container(border=True, gap="xsmall"), showing_errors():
        show_source(source, jobs.get(source.name), changes.get(source.name, ""))
redraw_on_changes(sources, changes)
if not sources and not jobs:
    st.caption("Nothing is indexed yet. Add a source above, or load the samples.")
