"""Starting, watching and stopping a run."""

import streamlit as st

from codeloupe.errors import NotFoundError
from codeloupe.evaluation.model import GoldenSet, JobStatus
from codeloupe.ui.messages import show_error, showing_errors
from codeloupe.ui.progress import show_run
from codeloupe.ui.session import has_model, services

_REFRESH_SECONDS = 1.5


def show_start(golden: GoldenSet, sources: list[str], usual: list[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"evaluated-{golden.name}-{usual}"
        scope = st.multiselect("Sources", sources, usual or sources, key=key)
        no_model = not has_model()
        judge = st.toggle(
            "Model judge",
            disabled=no_model,
            help="Choose a model in Settings first."
            if no_model
            else "Also ask a model to grade each answer: one or two more requests a question.",
        )
        start = st.button("Run", type="primary", icon=":material/play_arrow:")
    if start:
        with showing_errors():
            job = services().evaluator.start_set(golden, scope, judge=judge and not no_model)
            st.session_state.update({"evaluation-job": job, "evaluate-view": "Results"})


def show_progress() -> None:
    jobs = services().evaluator.jobs
    for job in jobs.running():
        _progress(job.id)
    try:
        error = jobs.get(st.session_state.get("evaluation-job", "")).error
    except NotFoundError:
        return
    if error:
        show_error(error)
        del st.session_state["evaluation-job"]


@st.fragment(run_every=_REFRESH_SECONDS)
def _progress(job_id: str) -> None:
    jobs = services().evaluator.jobs
    job = jobs.get(job_id)
    if job.status is not JobStatus.PROCESSING:
        st.rerun()
    words = f"{job.golden}: {job.done:,} of {job.total:,} questions"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        show_run(job.done, job.total, words, job.resumes_at)
        st.button("Stop", key=f"stop-{job_id}", on_click=jobs.stop, args=(job_id,))
