"""What a page shows while nothing is indexed."""

import streamlit as st

from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.page_end import end_page
from codeloupe.interfaces.ui.components.progress import show_progress_of_all
from codeloupe.interfaces.ui.session import workbench
from codeloupe.interfaces.ui.tour import start_tour

_LOADING = "loading-samples"


def _load_samples(with_tour: bool) -> None:
    workbench().ingestion.start_samples()
    address.put(_LOADING, True)
    if with_tour:
        start_tour()


def welcome_unless_ready() -> None:
    """Stop the page at a welcome if there is nothing to work on yet."""
    jobs = workbench().ingestion.jobs()
    if not any(job.is_running for job in jobs.values()):
        address.put(_LOADING, False)
    if not address.bind_flag(_LOADING, "loading") and workbench().ingestion.names():
        return
    st.title("Understand what someone else wrote", anchor=False)
    st.markdown(
        "Point Codeloupe at repositories and documents, then ask. Every statement links to the "
        "lines or the page that it came from. You need no API key."
    )
    samples, own = st.columns(2)
    with samples.container(border=True, height="stretch"):
        st.header("Look around first", anchor=False)
        st.caption("A fictional parcel-locker service, its specification, an RFP and case studies.")
        with st.container(horizontal=True):
            st.button(
                "Take the tour",
                type="primary",
                icon=":material/tour:",
                on_click=_load_samples,
                args=(True,),
            )
            st.button(
                "Load the samples", icon=":material/science:", on_click=_load_samples, args=(False,)
            )
    with own.container(border=True, height="stretch"):
        st.header("Bring your own", anchor=False)
        st.caption("A folder, a git URL, or uploaded PDF, Word, PowerPoint, Excel and ZIP files.")
        if st.button("Add a source", icon=":material/add:"):
            st.switch_page("sources/page.py")
    show_progress_of_all(jobs)
    end_page()
