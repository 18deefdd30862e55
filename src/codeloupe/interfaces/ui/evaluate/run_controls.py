"""Starting, watching and stopping a run."""

import streamlit as st

from codeloupe.errors import NotFoundError
from codeloupe.evaluation.model import GoldenSet
from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.messages import show_error, showing_errors
from codeloupe.interfaces.ui.components.polling import every
from codeloupe.interfaces.ui.components.progress import show_run
from codeloupe.interfaces.ui.session import has_model, workbench

_REFRESH_SECONDS = 1.5


def show_start(golden: GoldenSet, sources: list[str], usual: list[str]) -> None:
    key = f"evaluated-{golden.name}"
    address.bind_list(key, "sources", sources, usual)
    address.bind_flag("judged", "judge")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        scope = st.multiselect(
            "Sources",
            sources,
            key=key,
            placeholder="Choose the sources that these questions are about",
        )
        no_model = not has_model()
        judge = st.toggle(
            "Model judge",
            key="judged",
            disabled=no_model,
            help="Choose a model in Settings first."
            if no_model
            else "Also ask a model to grade each answer: one or two more requests a question.",
        )
        start = st.button("Run", type="primary", icon=":material/play_arrow:", disabled=not scope)
    if start:
        with showing_errors():
            job = workbench().evaluations.start(golden.name, scope, judge=judge and not no_model)
            st.session_state["evaluation-job"] = job
            address.put("evaluate-view", "Results")


def show_progress() -> None:
    evaluations = workbench().evaluations
    for job in evaluations.running():
        _progress(job.id)
    try:
        error = evaluations.job(st.session_state.get("evaluation-job", "")).error
    except NotFoundError:
        return
    if error:
        show_error(error)
        del st.session_state["evaluation-job"]


@every(_REFRESH_SECONDS)
def _progress(job_id: str) -> None:
    evaluations = workbench().evaluations
    job = next((job for job in evaluations.running() if job.id == job_id), None)
    if job is None:
        st.rerun()
    words = f"{job.golden}: {job.done:,} of {job.total:,} questions"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        show_run(job.done, job.total, words, job.resumes_at)
        st.button("Stop", key=f"stop-{job_id}", on_click=evaluations.stop, args=(job_id,))
